//go:build unix

package probe_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/pipeline"
)

// A downstream tool names only a snapshot, and may have no pass with options.
func TestRulesAreLearntWhateverTheVersionSays(t *testing.T) {
	want := map[int]syntax.Rules{16: syntax.MLIR16, 19: syntax.MLIR19, 20: syntax.MLIR20}
	for release, rules := range want {
		for _, keep := range [][]string{{"cse"}, {"canonicalize", "inline"}} {
			t.Run(fmt.Sprint(release, keep), func(t *testing.T) {
				cases := "--version) echo LLVM version 19.0.0git; exit;;"
				im := importOf(t, variant{release: release, keep: keep, cases: cases}.program(t), probe.Config{})
				im.wantProblems()
				if im.ValueRules() != rules {
					t.Errorf("the rules are %s, want %s", im.ValueRules(), rules)
				}
			})
		}
	}
}

func TestToolBetweenTwoReleasesHasUnknownRules(t *testing.T) {
	// Release 22, but for the empty list, which 19 gets to refuse.
	cases := `*"op-pipelines=}"*) exec '` + testenv.MLIROpt(t, 19) + `' "$@";;`
	im := importOf(t, variant{keep: []string{"inline"}, cases: cases}.program(t), probe.Config{})
	im.wantProblems("it reads values as no release does")
	if im.ValueRules() != syntax.UnknownRules {
		t.Errorf("the rules are %s", im.ValueRules())
	}
}

func TestPassThatCrashesTheDumpKeepsItsTypes(t *testing.T) {
	im := importOf(t, variant{release: 20, keep: []string{"convert-vector-to-llvm", "sparsifier"}}.program(t), probe.Config{})
	if f := im.Lookup("convert-vector-to-llvm").Lookup("enable-amx"); f.Type() != "bool" {
		t.Errorf("enable-amx has the type %s", f.Type())
	}
	im.wantUnknown("convert-vector-to-llvm", "vector-transform-options")
	if e := im.Lookup("sparsifier"); e.NoFlagForm || e.Anchor != "builtin.module" {
		t.Errorf("sparsifier is\n%s", encoded(e))
	}
}

func TestNameThatFillsItsColumn(t *testing.T) {
	const help = `
    Passes:
      --a-very-long-first-name-   Comes first - and has a dash
        --one           - An option
      --short           -   Fits
      --fills-the-column-   Touches the dash
        --two=<int>     - Another
      --runs-past-the-column-and-has-no-help-
    Pass Pipelines:
      --a-long-pipeline-name-   A pipeline
  --own                 - The tool's own flag
`
	want := "[{a-very-long-first-name false [one]} {short false []} {fills-the-column false [two]} " +
		"{runs-past-the-column-and-has-no-help false []} {a-long-pipeline-name true []}]"
	if got := fmt.Sprint(probe.ListedPasses(help)); got != want {
		t.Errorf("the passes are %s", got)
	}
}

func TestPassThatOnlyTheSecondListShowsIsReported(t *testing.T) {
	cases := `--list-passes) printf 'Passes:\n  --cse  -   a\n  --lost-pass-   b\n'; exit;;`
	im := importOf(t, variant{keep: []string{"cse"}, cases: cases}.program(t), probe.Config{})
	im.wantProblems("lacks 1 of the passes in its `--list-passes`, such as `lost-pass`")
}

func TestImportOfFirOpt(t *testing.T) {
	testenv.Lengthy(t)
	tool := testenv.Tool(t, "fir-opt-22")
	im := importOf(t, tool, probe.Config{})
	if strings.Contains(im.problems, "--list-passes") || im.ValueRules() != syntax.MLIR20 || !slices.Contains(im.Dialects(), "fir") {
		t.Errorf("the rules are %s, the dialects %v and the warnings:\n%s", im.ValueRules(), im.Dialects(), im.problems)
	}
	flags := map[string]cmdline.Kind{
		"o": cmdline.Valued, "p": cmdline.Valued, "output-split-marker": cmdline.Valued, "split-input-file": cmdline.Switch,
		"W": cmdline.Switch, "print-ref": cmdline.Switch, "gpsize": cmdline.Prefix, // not even --help-hidden shows the last two
	}
	for name, kind := range flags {
		if got := im.FlagKinds()[name]; got != kind {
			t.Errorf("the flag %s is of kind %d, want %d", name, got, kind)
		}
	}

	// The tool takes the canonical text of every pass, with every default written out.
	var elements []string
	for _, name := range im.Names() {
		var options []string
		for _, f := range im.Lookup(name).Fields {
			if f.ToolDefault.Present && f.Kind != model.String && !f.List {
				options = append(options, f.Name+"="+f.ToolDefault.Text)
			}
		}
		elements = append(elements, name+"{"+strings.Join(options, " ")+"}")
	}
	registry, err := pipeline.NewRegistry(im.Handle())
	if err != nil {
		t.Fatal(err)
	}
	p, err := registry.Parse("builtin.module(zz.zz(any(" + strings.Join(elements, ",") + ")))")
	if err != nil {
		t.Fatal(err)
	}
	text, err := p.Text()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(tool, "--pass-pipeline="+text)
	command.Dir = t.TempDir()
	if output, err := command.CombinedOutput(); err != nil || im.Lookup("fir-to-llvm-ir") == nil {
		t.Errorf("%d passes give %v:\n%s", len(elements), err, output)
	}
}
