package pipeline_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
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
