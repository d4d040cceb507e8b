package pipeline_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/pipeline"
)

type gridOptions struct {
	Rows  pipeline.Option[int32]         `opt:"rows" default:"8" min:"1"`
	Cols  pipeline.Option[uint32]        `opt:"cols" default:"8" max:"64"`
	Scale pipeline.ListOption[float64]   `opt:"scale,nokey" min:"0.5"`
	Wait  pipeline.Option[time.Duration] `opt:"wait" max:"1s"`
	Table pipeline.Option[string]        `opt:"table,optional,file"`
}

func (o *gridOptions) Validate() error {
	if int(o.Rows.Get())*int(o.Cols.Get()) != 64 {
		return errors.New("the product must be 64")
	}
	return nil
}

func gridRegistry(t *testing.T) *pipeline.Registry {
	t.Helper()
	leaf := pipeline.MustDefine[gridOptions](pipeline.Info{Name: "leaf"}, nil)
	grid := pipeline.MustDefine(pipeline.Info{Name: "grid"}, func(b *pipeline.Builder, o *gridOptions) { b.Add(leaf.With(o)) })
	registry, err := pipeline.NewRegistry(grid)
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

func TestRulesSeeTheFinishedEdit(t *testing.T) {
	p, _ := gridRegistry(t).Parse("grid")
	step := p.Steps()[0]
	half, err := step.Set("rows", "4")
	if _, textErr := half.Text(); err == nil || textErr == nil {
		t.Error("half of the edit is valid")
	}
	chained, _ := half.Set("cols", "16")
	atOnce, _ := step.SetAll(map[string]string{"rows": "4", "cols": "16"})
	for _, edited := range []pipeline.Step{chained, atOnce} {
		if text, err := edited.Steps()[0].Text(); err != nil || text != "leaf{cols=16 rows=4}" {
			t.Errorf("it expands to %s (%v)", text, err)
		}
	}
	for _, values := range []map[string]string{{"rows": "4", "cols": "4"}, {"cols": "x", "rows": "8"}, {"colz": "8", "rows": "8"}} {
		if _, err := step.SetAll(values); err == nil {
			t.Errorf("%v is taken", values)
		}
	}
}

func TestOptionInfoHasTypedRangesAndMarks(t *testing.T) {
	o := gridRegistry(t).Options("grid")
	got := fmt.Sprint(*o[0].Ints, *o[1].Uints, *o[2].Floats, *o[3].Ints, o[4].Ints, o[2].NoKey, o[4].File, o[0].NoKey, o[0].File)
	if want := "{1 2147483647} {0 64} {0.5 +Inf} {-9223372036854775808 1000000000} <nil> true true false false"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestBytesPartIsLikeAFile(t *testing.T) {
	data := []byte("abc")
	part := pipeline.BytesPart("in", data)
	clear(data)
	got, _ := new(pipeline.Pipeline).Key(part)
	if want, err := new(pipeline.Pipeline).Key(pipeline.ReaderPart("in", strings.NewReader("abc"))); err != nil || got != want {
		t.Errorf("got %s", got.Text())
	}
}
