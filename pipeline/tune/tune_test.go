package tune_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/debug"
	"github.com/pipeopt/pipeopt/pipeline/run"
	"github.com/pipeopt/pipeopt/pipeline/tune"
)

type tileOptions struct {
	Size  pipeline.Option[int]     `opt:"size" default:"1" min:"1" max:"12"`
	Pad   pipeline.Option[bool]    `opt:"pad"`
	Order pipeline.ListOption[int] `opt:"order"`
}

func (o *tileOptions) Validate() error {
	if o.Pad.Get() && o.Size.Get()%2 == 1 {
		return errors.New("only an even size can be padded")
	}
	return nil
}

// kernel is this compiler's IR.
type kernel struct{ text string }

var tile = pipeline.MustDefine[tileOptions](pipeline.Info{Name: "tile", Version: "1"}, nil)

func compiler() debug.Compiler[*kernel] {
	runner, err := run.New[*kernel]("kernel", run.Changing(tile, func(_ context.Context, k *kernel, o *tileOptions) (bool, error) {
		k.text += strings.Repeat("x", 1+(o.Size.Get()-8)*(o.Size.Get()-8))
		return true, nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	return debug.Compiler[*kernel]{
		Runner: runner,
		Read:   func(text string) (*kernel, error) { return &kernel{text}, nil },
		Write:  func(k *kernel) string { return k.text },
	}
}

func config() tune.Config[*kernel] {
	return tune.Config[*kernel]{Measure: func(_ context.Context, k *kernel) (float64, error) { return float64(len(k.text)), nil }}
}

func parse(text string) *pipeline.Pipeline {
	registry, err := pipeline.NewRegistry(tile)
	if err != nil {
		log.Fatal(err)
	}
	p, err := registry.Parse(text)
	if err != nil {
		log.Fatal(err)
	}
	return p
}

func ExampleSearch() {
	space, err := tune.NewSpace(parse("tile"), "tile:size") // its range is declared
	if err != nil {
		log.Fatal(err)
	}
	result, err := tune.Search(context.Background(), compiler(), space, "", config())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Best, result.Score, result.BaselineScore)
	// Output: tile{size=8} 1 50
}

func TestSpaces(t *testing.T) {
	for _, c := range []struct{ own, vary, best, tally string }{
		{"tile", "tile:size tile:pad", "size=8", "all 24 candidates: 7 measured, 1 with an earlier one's key, 10 with an earlier one's output, 6 invalid"},
		{"tile,tile", "tile#2:size=2..12*2", "tile,tile{size=8}", "all 3"},
		{"tile,tile", "tile:size=7|8|8", "tile{size=8},tile{size=8}", "all 2"},
		{"tile{size=8},tile", "tile#2 tile#2:order=1|2,1..3", "tile{size=8}", "all 12 candidates: 1 measured"},
	} {
		space, err := tune.NewSpace(parse(c.own), strings.Fields(c.vary)...)
		if err != nil {
			t.Fatal(err)
		}
		result, err := tune.Search(context.Background(), compiler(), space, "", config())
		if err != nil || !strings.Contains(result.Best.String(), c.best) || !strings.Contains(result.String(), c.tally) {
			t.Errorf("%s: %v, %v\n%s", c.vary, err, result.Best, result)
		}
	}
}

func TestMistakes(t *testing.T) {
	for vary, want := range map[string]string{
		"tiel":                              "did you mean `tile`",
		"tile:sise":                         "did you mean `size`",
		"tile:size=1..13":                   "12",
		"tile:size=4..2":                    "the range is empty",
		"tile:size=0..8*2":                  "does not grow",
		"tile:size=1||2":                    "a value is empty",
		"tile:size=1..99999999999999999999": "too wide",
		"tile:size=1,2":                     "1,2",
		"tile:order":                        "length of a list",
		"tile#2":                            "no place",
		"tile=2":                            "names no option",
		"tile:size tile#1:size":             "varied twice",
	} {
		if _, err := tune.NewSpace(parse("tile"), strings.Fields(vary)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", vary, err, want)
		}
	}
}

// A text is either refused, or gives a space in which a search succeeds.
func FuzzVary(f *testing.F) {
	for _, text := range []string{"tile#2", "tile:pad", "tile:size=1..8*2", "tile#1:order=-3..3,4|8", "tile:size= 2 | 0x4"} {
		f.Add(text)
	}
	p, brief := parse("tile,tile{size=2}"), config()
	brief.Trials = 3
	f.Fuzz(func(t *testing.T, text string) {
		space, err := tune.NewSpace(p, text)
		if err != nil {
			return
		}
		if result, err := tune.Search(context.Background(), compiler(), space, "", brief); err != nil || result.Score > result.BaselineScore {
			t.Errorf("%+v, %v", result, err)
		}
	})
}
