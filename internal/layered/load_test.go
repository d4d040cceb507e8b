package layered_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/layered"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

type options struct {
	Size  pipeline.Option[int]        `opt:"size" default:"8" min:"1"`
	Fast  pipeline.Option[bool]       `opt:"fast"`
	Names pipeline.ListOption[string] `opt:"names"`
}

var (
	grammar = syntax.GrammarOf(pipeline.Registry{})
	entry   = model.TableOf(pipeline.MustDefine[options](pipeline.Info{Name: "tile"}, nil)).Lookup("tile")
)

func TestAHigherLayerWinsInAnyOrder(t *testing.T) {
	t.Setenv("TILE_SIZE", "2")
	sources := []layered.Source{
		layered.LLVM{}.Flags([]string{"--names=a", "--names=b", "input"}),
		layered.Env("TILE_"),
		layered.JSON([]byte(`{"size": 1, "fast": true, "names": ["lost"]}`)),
	}
	for range 2 {
		found, err := layered.Load(grammar, entry, entry.Defaults, sources)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := resolve.Text(found.Nodes)
		for _, origin := range found.Origins {
			got += " " + origin.Layer.String()
		}
		if want := "tile{fast=true names=a,b size=2} config flag env"; got != want || fmt.Sprint(found.Args) != "[input]" {
			t.Errorf("got %s and %s, want %s", got, found.Args, want)
		}
		slices.Reverse(sources)
	}
}

func TestTheMistakesOfAllSourcesAreReported(t *testing.T) {
	_, err := layered.Load(grammar, entry, entry.Defaults, []layered.Source{layered.Spec("size=0"), layered.JSON([]byte(`{"fats": true}`))})
	var invalid *diag.Error
	if !errors.As(err, &invalid) || len(invalid.Diagnostics) != 2 ||
		invalid.Diagnostics[0].Code != report.UnknownOption || invalid.Diagnostics[1].Code != report.OutOfRange {
		t.Errorf("got %v", err)
	}
}

func TestARequestGivesOnlyWhatIsAllowed(t *testing.T) {
	service, err := layered.NewService(grammar, entry, []*model.Field{entry.Lookup("size")}, []layered.Source{layered.Spec("fast")})
	if err != nil {
		t.Fatal(err)
	}
	for request, want := range map[string]string{`{"size": 4}`: "tile{fast=true size=4}", `{}`: "tile{fast=true}", `{"fast": false}`: ""} {
		found, err := service.Request([]byte(request))
		if got, _ := resolve.Text(found.Nodes); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %s, %v", request, got, err)
		}
	}
}
