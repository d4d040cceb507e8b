package mlir_test

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

func source(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(name + ".json")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestLazyRouteAgreesWithValidatedRoute(t *testing.T) {
	for _, name := range mlir.Names() {
		builtIn, ok := mlir.Lookup(name)
		if !ok {
			t.Fatalf("Lookup(%q) finds nothing", name)
		}
		loaded, err := catalog.Load(name + ".json")
		if err != nil {
			t.Fatal(err)
		}
		lazy, full := catalogfile.Of(builtIn), catalogfile.Of(loaded)
		if builtIn.ToolVersion() != loaded.ToolVersion() || !reflect.DeepEqual(lazy.Dialects(), full.Dialects()) || !reflect.DeepEqual(lazy.Names(), full.Names()) {
			t.Fatalf("%s: the routes differ in version, dialects or names", name)
		}
		if lazy.Program() != full.Program() || len(slices.Sorted(maps.Keys(full.FlagKinds()))) < 1000 || !reflect.DeepEqual(slices.Sorted(maps.Keys(lazy.FlagKinds())), slices.Sorted(maps.Keys(full.FlagKinds()))) {
			t.Errorf("%s: the routes differ in program or flags", name)
		}
		for _, pass := range full.Names() {
			got, want := *lazy.Lookup(pass), *full.Lookup(pass)
			if got.Home != model.Table(lazy) || want.Home != model.Table(full) {
				t.Errorf("%s: %s is not at home in its catalog", name, pass)
			}
			// The rest of a schema is derived from its fields, some of it on first use.
			got.Schema, want.Schema = &model.Schema{Declared: got.Declared}, &model.Schema{Declared: want.Declared}
			if got.Home, want.Home = nil, nil; !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %s is %+v when lazy and %+v when validated", name, pass, got, want)
			}
		}
		if lazy.Contents().Encode(false) != source(t, name) {
			t.Errorf("%s.json has help sentences or was edited; run go generate", name)
		}
	}
	if _, ok := mlir.Lookup("mlir-1"); ok {
		t.Error("Lookup finds mlir-1")
	}
}

func TestConcurrentFirstUseGivesOneEntry(t *testing.T) {
	table := catalogfile.Index(source(t, "mlir-22"))
	var group sync.WaitGroup
	var seen [8]*model.Entry
	for i := range seen {
		group.Add(1)
		go func() {
			defer group.Done()
			seen[i] = table.Lookup("canonicalize")
		}()
	}
	group.Wait()
	for _, e := range seen {
		if e == nil || e != seen[0] {
			t.Fatalf("look-ups gave %v", seen)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	text := source(b, "mlir-22")
	for range b.N {
		catalogfile.Index(text)
	}
}

func BenchmarkIndexAndFirstLookup(b *testing.B) {
	text := source(b, "mlir-22")
	for range b.N {
		catalogfile.Index(text).Lookup("canonicalize")
	}
}

func BenchmarkValidate(b *testing.B) {
	text := source(b, "mlir-22")
	for range b.N {
		catalog.MustParse(text)
	}
}
