package pipeline_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var errOdd, errLarge = errors.New("odd"), errors.New("large")

type (
	evenPart struct {
		Even pipeline.Option[int64] `opt:"even"`
	}
	smallPart struct {
		Small pipeline.Option[int64] `opt:"small"`
	}
	deepPart struct{ smallPart }

	sideBySide struct {
		evenPart
		smallPart
	}
	// Go promotes the methods of evenPart, and hides those of smallPart.
	staggered struct {
		evenPart
		deepPart
	}
	twoLevels  struct{ staggered }
	overriding struct {
		evenPart
		smallPart
	}
)

func (o *evenPart) Validate() error {
	if o.Even.Get()%2 != 0 {
		return fmt.Errorf("`even` is %w", errOdd)
	}
	return nil
}

func (o smallPart) Validate() error {
	if o.Small.Get() > 9 {
		return fmt.Errorf("`small` is %w", errLarge)
	}
	return nil
}

func (*evenPart) Warnings() []diag.Diagnostic  { return []diag.Diagnostic{{Message: "even"}} }
func (*smallPart) Warnings() []diag.Diagnostic { return []diag.Diagnostic{{Message: "small"}} }

func (*overriding) Validate() error { return nil }

func bothRulesRun[T any](t *testing.T) {
	d := pipeline.MustDefine[T](pipeline.Info{Name: "p"}, nil)
	_, err := d.Parse("p{even=1 small=10}")
	if got := diagnostics(t, err); len(got) != 2 {
		t.Errorf("Parse gives %v, want both errors", got)
	}
	var warnings []string
	o := must(d.Parse("p", pipeline.OnWarning(func(d diag.Diagnostic) { warnings = append(warnings, d.Message) })))(t)
	if !slices.Equal(warnings, []string{"even", "small"}) {
		t.Errorf("the warnings are %q", warnings)
	}
	if err := json.Unmarshal([]byte(`{"Small": 10}`), &o); err != nil {
		t.Fatal(err)
	}
	_, err = d.Key(&o)
	wantError(t, err, "large")
	_, err = d.Hash(&o)
	wantError(t, err, "large")
}

func TestRulesOfEmbeddedStructsAllRun(t *testing.T) {
	t.Run("side by side", bothRulesRun[sideBySide])
	t.Run("staggered", bothRulesRun[staggered])
	t.Run("two levels", bothRulesRun[twoLevels])
}

func TestOwnValidateReplacesEmbeddedOnes(t *testing.T) {
	must(pipeline.MustDefine[overriding](pipeline.Info{Name: "p"}, nil).Parse("p{even=1 small=10}"))(t)
}

func TestPartlyBoundStructIsOnlyForReading(t *testing.T) {
	type sizes struct {
		Sizes pipeline.ListOption[uint32] `opt:"tile-sizes,optional"`
	}
	d := pipeline.MustBind[sizes](mlir.V22(), "affine-loop-tile")
	o := must(d.Options(parse(t, "affine-loop-tile{tile-sizes=4 separate}").Steps()[0]))(t)
	if got := o.Sizes.Get(); !slices.Equal(got, []uint32{4}) {
		t.Errorf("the sizes are %v", got)
	}
	for _, change := range []func(){func() {}, func() { o.Sizes.Set(8) }, o.Sizes.Clear} {
		change()
		_, keyErr := d.Key(&o)
		_, hashErr := d.Hash(&o)
		_, textErr := d.Text(&o)
		_, buildErr := pipeline.Build(func(b *pipeline.Builder) { b.Add(d.With(&o)) })
		for _, err := range []error{keyErr, hashErr, textErr, buildErr} {
			wantError(t, err, "cannot hold the option `separate`")
		}
	}

	o = must(d.Options(parse(t, "affine-loop-tile{tile-sizes=4}").Steps()[0]))(t)
	if must(d.Key(&o))(t) != keyOf(t, "affine-loop-tile{tile-sizes=4}") {
		t.Error("a struct that holds all of its step has another key")
	}
}

type normalising struct {
	Size pipeline.Option[int64] `opt:"size"`
}

func (o *normalising) Validate() error {
	o.Size.Set(o.Size.Get() + 1)
	return nil
}

func TestKeyingNeverChangesTheOptions(t *testing.T) {
	type outer struct {
		One  pipeline.Option[normalising]     `opt:"one"`
		Many pipeline.ListOption[normalising] `opt:"many" default:"{size=1}"`
	}
	t.Run("quick route", keyingChangesNothing[normalising])
	t.Run("nested", keyingChangesNothing[outer])
}

func keyingChangesNothing[T any](t *testing.T) {
	d := pipeline.MustDefine[T](pipeline.Info{Name: "p"}, nil)
	o := d.New()
	before := fmt.Sprint(o)
	key, hash := must(d.Key(&o))(t), must(d.Hash(&o))(t)
	var wait sync.WaitGroup
	for range 4 {
		wait.Add(1)
		go func() {
			defer wait.Done()
			if again, err := d.Hash(&o); again != hash || err != nil {
				t.Errorf("another Hash gives %x, %v", again, err)
			}
		}()
	}
	wait.Wait()
	if must(d.Key(&o))(t) != key || fmt.Sprint(o) != before {
		t.Errorf("the options %s became %v", before, o)
	}
}

type problems []string

func (p problems) Error() string { return strings.Join(p, ", ") }

type failsWithSlice struct{}

func (failsWithSlice) Validate() error { return problems{"a", "b"} }

func TestErrorOfValidateIsWrapped(t *testing.T) {
	d := pipeline.MustDefine[sideBySide](pipeline.Info{Name: "p"}, nil)
	o := d.New()
	o.Even.Set(1)
	_, parseErr := d.Parse("p{even=1}")
	_, specErr := mustRegistry(d).Parse("any(p{even=1})")
	_, keyErr := d.Key(&o)
	_, hashErr := d.Hash(&o)
	_, buildErr := pipeline.Build(func(b *pipeline.Builder) { b.Add(d.With(&o)) })
	loaded := d.New()
	_, loadErr := config.Load(d, &loaded, config.JSON([]byte(`{"even": 1}`)))
	for _, err := range []error{parseErr, specErr, keyErr, hashErr, buildErr, loadErr} {
		if !errors.Is(err, errOdd) || errors.Is(err, errLarge) {
			t.Errorf("%v does not wrap exactly the error of Validate", err)
		}
	}

	_, err := pipeline.MustDefine[failsWithSlice](pipeline.Info{Name: "p"}, nil).Parse("p")
	var found problems
	if !errors.As(err, &found) {
		t.Errorf("%v does not wrap the list", err)
	}
	first := diagnostics(t, err)[0]
	if seen := map[diag.Diagnostic]bool{first: true}; !seen[first] {
		t.Error("the diagnostic is not equal to itself")
	}
}

// TestLimitsOfHash holds the two limits that the doc of Hash states, and that Key has neither.
func TestLimitsOfHash(t *testing.T) {
	type options struct {
		Path  pipeline.Option[string] `opt:"path"`
		Extra pipeline.Option[bool]   `opt:"extra,nokey"`
	}
	d := pipeline.MustDefine(pipeline.Info{Name: "p"}, func(b *pipeline.Builder, o *options) {
		inner := link.New()
		inner.Library.Set(o.Path.Get())
		b.Add(link.With(&inner))
		if o.Extra.Get() {
			b.Add(cse)
		}
	})
	o := d.New()
	o.Path.Set(filepath.Join(t.TempDir(), "library"))
	keys, hashes := map[pipeline.Key]bool{}, map[uint64]bool{}
	for i, content := range []string{"a", "b", "b"} {
		if err := os.WriteFile(o.Path.Get(), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		o.Extra.Set(i == 2)
		keys[must(d.Key(&o))(t)] = true
		hashes[must(d.Hash(&o))(t)] = true
	}
	if len(keys) != 3 || len(hashes) != 1 {
		t.Errorf("there are %d keys and %d hashes", len(keys), len(hashes))
	}
}
