package config_test

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

type tile struct {
	Width  pipeline.Option[int] `opt:"width" default:"4"`
	Height pipeline.Option[int] `opt:"height" default:"4"`
}

func (t *tile) Validate() error {
	if t.Width.Get() < t.Height.Get() {
		return errors.New("`height` is above `width`")
	}
	return nil
}

// everything has an option of each type.
type everything struct {
	Fast    pipeline.Option[bool]               `opt:"fast" oldname:"quick" help:"Go fast"`
	Log     pipeline.Option[bool]               `opt:"log_all,nokey" default:"true" group:"debug"`
	Count   pipeline.Option[int32]              `opt:"count" default:"1" alias:"n"`
	Percent pipeline.Option[uint8]              `opt:"percent" max:"100"`
	Big     pipeline.Option[uint64]             `opt:"big"`
	Ratio   pipeline.Option[float64]            `opt:"ratio"`
	Name    pipeline.Option[string]             `opt:"name"`
	Limit   pipeline.Option[int]                `opt:"size-limit,optional"`
	Level   pipeline.Option[string]             `opt:"level" default:"O0" enum:"O0,O1,O2"`
	Wait    pipeline.Option[time.Duration]      `opt:"wait"`
	Address pipeline.Option[netip.Addr]         `opt:"address"`
	Extra   pipeline.Option[map[string]string]  `opt:"extra"`
	Sizes   pipeline.ListOption[int]            `opt:"sizes"`
	Words   pipeline.ListOption[string]         `opt:"words,optional"`
	Tile    pipeline.Option[tile]               `opt:"tile"`
	Tiles   pipeline.ListOption[tile]           `opt:"tiles"`
	Then    pipeline.Option[*pipeline.Pipeline] `opt:"then"`
}

var (
	all   = pipeline.MustDefine[everything](pipeline.Info{Name: "all", Aliases: []string{"every"}}, nil)
	known = must(pipeline.NewRegistry(
		pipeline.MustDefine[struct{}](pipeline.Info{Name: "cse"}, nil), pipeline.MustDefine[tile](pipeline.Info{Name: "split"}, nil)))
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// load checks what holds for every load: an error is a *diag.Error whose places are
// whole, and leaves the options alone.
func load(t *testing.T, sources ...config.Source) (everything, config.Result, []diag.Diagnostic) {
	t.Helper()
	options := all.New()
	result, err := config.Load(all, &options, append(sources, config.Using(known))...)
	invalid := &diag.Error{}
	if err != nil && !errors.As(err, &invalid) {
		t.Fatalf("the error is no *diag.Error: %v", err)
	}
	if err != nil && !reflect.DeepEqual(options, all.New()) {
		t.Fatalf("the options were changed despite %v", err)
	}
	for _, d := range slices.Concat(invalid.Diagnostics, result.Warnings) {
		if d.Code == "" || d.Message == "" || d.File == "" && d.Code != "too-many" || d.End.Offset < d.Start.Offset ||
			d.Start.Column > len(d.Source)+2 {
			t.Fatalf("malformed diagnostic %#v", d)
		}
	}
	return options, result, invalid.Diagnostics
}

// outcome sums a load up: the options that differ from their defaults, or the errors,
// and then the warnings and the other arguments.
func outcome(t *testing.T, sources ...config.Source) string {
	t.Helper()
	options, result, problems := load(t, sources...)
	var words []string
	if problems == nil {
		text, err := all.Text(&options)
		if err != nil {
			text = "unprintable"
		}
		words = append(words, strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "all"), "{"), "}"))
	}
	for _, d := range problems {
		words = append(words, fmt.Sprintf("!%s@%s:%d:%d", d.Code, d.File, d.Start.Line, d.Start.Column))
	}
	for _, d := range result.Warnings {
		words = append(words, "?"+d.Code)
	}
	if result.Args != nil {
		words = append(words, fmt.Sprint(result.Args))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// table checks the outcome of each input.
func table(t *testing.T, source func(input string) config.Source, cases map[string]string) {
	t.Helper()
	for input, want := range cases {
		if got := outcome(t, source(input)); got != want {
			t.Errorf("%q\n got %s\nwant %s", input, got, want)
		}
	}
}

// inScratch moves the test to a new folder that holds the files.
func inScratch(t *testing.T, files map[string]string) {
	t.Helper()
	inFolder(t, t.TempDir(), files)
}

func inFolder(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	before := must(os.Getwd())
	if err := os.Chdir(folder); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := os.Chdir(before); err != nil {
			t.Error(err)
		}
	})
	for name, text := range files {
		write(t, name, text)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// argv splits at `|`, so that an argument may hold spaces.
func argv(line string) []string { return strings.Split(line, "|") }

func gflags(line string) config.Source { return config.GFlags("bin/tool", argv(line)) }

func fromJSON(text string) config.Source { return config.JSON([]byte(text)) }
