package accel_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/passes/accel"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

type Options struct {
	Rounds pipeline.Option[int] `opt:"rounds" default:"1" min:"1" max:"8"`
}

func Example() {
	info := accel.Info{Name: "Toy", Version: accel.Version{Major: 2}, Dialects: []string{"toy"}, Libraries: []string{"toyrt"}}
	offload := pipeline.MustDefine[struct{}](pipeline.Info{Name: "toy-offload", Version: info.ID()}, nil)
	info.Passes = []accel.Pass{offload}
	toy, err := accel.New(info, pipeline.MustDefine(pipeline.Info{Name: "toy", Version: info.ID()},
		func(b *pipeline.Builder, o *Options) {
			for range o.Rounds.Get() {
				b.Add(offload)
			}
		}))
	if err != nil {
		log.Fatal(err)
	}
	registry, err := pipeline.NewRegistry(mlir.V22(), toy)
	if err != nil {
		log.Fatal(err)
	}

	p, err := registry.Parse("toy{rounds=2}")
	if err != nil {
		log.Fatal(err)
	}
	key, err := p.Key()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(key.Text())
	// Output:
	// pipeopt-key 1
	// pipeline toy version "Toy-0x20000"
	//   option rounds = 2
	//   pass toy-offload version "Toy-0x20000"
	//   pass toy-offload version "Toy-0x20000"
}

func define(name, version string) *pipeline.Definition[Options] {
	return pipeline.MustDefine[Options](pipeline.Info{Name: name, Version: version, Opaque: true}, nil)
}

func TestNewRefuses(t *testing.T) {
	const id = "A-0x0"
	for want, c := range map[string]struct {
		info accel.Info
		def  *pipeline.Definition[Options]
	}{
		"needs a name":            {accel.Info{}, define("a", id)},
		"and a pipeline":          {accel.Info{Name: "A"}, nil},
		`"a" must end in "A-0x0"`: {accel.Info{Name: "A"}, define("a", "1")},
		`"b" must end in "A-0x0"`: {accel.Info{Name: "A", Passes: []accel.Pass{define("b", id+"1")}}, define("a", id)},
		"registered twice":        {accel.Info{Name: "A", Passes: []accel.Pass{define("a", id)}}, define("a", id)},
	} {
		if _, err := accel.New(c.info, c.def); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestInfoIsCopied(t *testing.T) {
	given := accel.Info{Name: "A", Libraries: []string{"rt"}, Alignment: map[string]int{"e": 8}}
	a, err := accel.New(given, define("a", given.ID()))
	if err != nil {
		t.Fatal(err)
	}
	for _, info := range []accel.Info{given, a.Info()} {
		info.Libraries[0], info.Alignment["e"] = "other", 1
	}
	if info := a.Info(); info.Libraries[0] != "rt" || info.Alignment["e"] != 8 {
		t.Errorf("the accelerator has changed: %v", info)
	}
}
