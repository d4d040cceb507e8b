package resolve_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func resolver(table model.Table, text string, config resolve.Config) *resolve.Resolver {
	return resolve.New(syntax.GrammarOf(pipeline.Registry{}), table, &report.List{Source: text}, config)
}

func codesOf(err error) string {
	var invalid *diag.Error
	if !errors.As(err, &invalid) {
		return ""
	}
	var codes []string
	for _, d := range invalid.Diagnostics {
		codes = append(codes, d.Code)
	}
	return strings.Join(codes, " ")
}

// One text has another meaning in each language, and a table without a catalog is read as MLIR.
func TestTheTableSelectsTheLanguage(t *testing.T) {
	for _, c := range []struct {
		table    model.Table
		language model.LanguageName
		want     string
	}{
		{model.TableOf(mlir.V22()), model.MLIR, "sroa,sccp"},
		{model.TableOf(llvm.V22()), model.LLVM, "function(sroa,sccp)"},
		{model.Declared{}, model.MLIR, "sroa,sccp"},
	} {
		r := resolver(c.table, "sroa, sccp", resolve.Config{AllowUnknown: true})
		nodes, err := r.Conclude(r.Spec())
		got, _ := resolve.Text(nodes)
		if language := resolve.LanguageOf(c.table).Name(); err != nil || got != c.want || language != c.language {
			t.Errorf("%s gives %s, %v; want %s", language, got, err, c.want)
		}
	}
}

// pipelineOf declares a pipeline that adds the named entries of a table.
func pipelineOf(name string, table model.Table, adds ...string) *model.Entry {
	build := func([]model.Value) ([]*model.Node, error) {
		var nodes []*model.Node
		for _, added := range adds {
			entry := table.Lookup(added)
			nodes = append(nodes, &model.Node{Name: added, Entry: entry, Values: entry.Defaults, At: report.Nowhere})
		}
		return nodes, nil
	}
	return &model.Entry{Schema: &model.Schema{}, Name: name, Pipeline: true, Build: build}
}

func TestExpansion(t *testing.T) {
	declared := model.Declared{"of-llvm": model.TableOf(llvm.V22()).Lookup("dce"), "of-mlir": model.TableOf(mlir.V22()).Lookup("cse")}
	for name, adds := range map[string][]string{
		"twice": {"of-mlir", "of-mlir"}, "loop-a": {"loop-b"}, "loop-b": {"loop-a"},
		"mixed": {"of-mlir", "of-llvm"}, "mixed-deeper": {"of-llvm", "twice"},
	} {
		declared[name] = pipelineOf(name, declared, adds...)
	}
	// Each of these adds the one before twice, so the last stands for 2^30 passes.
	declared["p0"] = declared["twice"]
	for i := 1; i < 30; i++ {
		name, before := fmt.Sprint("p", i), fmt.Sprint("p", i-1)
		declared[name] = pipelineOf(name, declared, before, before)
	}
	for text, want := range map[string]string{
		"twice": "", "loop-a": "cycle", "mixed": "unknown-pass", "mixed-deeper": "unknown-pass unknown-pass", "p29": "limit",
	} {
		r := resolver(declared, text, resolve.Config{})
		nodes, err := r.Conclude(r.Spec())
		if got := codesOf(err); got != want || err == nil && len(resolve.Flatten(nodes)) != 2 {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestEveryMistakeIsReported(t *testing.T) {
	r := resolver(model.TableOf(mlir.V22()), "builtin.module(csx,canonicalize{top-down=2 x},affine-loop-tile)", resolve.Config{})
	_, err := r.Conclude(r.Spec())
	if got := codesOf(err); got != "unknown-pass bad-value unknown-option wrong-anchor" {
		t.Error(got)
	}
}

// A value for an unknown pass cannot add options or passes of its own.
func TestSetKeepsAValueInItsPlace(t *testing.T) {
	node := &model.Node{Name: "mine", Groups: "{a=1 b=2 a=3}"}
	for value, want := range map[string]string{"4": "{a=4 b=2}", "x y": `{a="x y" b=2}`, "},evil{": ""} {
		r := resolver(model.Declared{}, value, resolve.Config{})
		changed := r.Set(node, "a", nil)
		if err := r.Finish(); (err != nil) != (want == "") || err == nil && changed.Groups != want {
			t.Errorf("%s: got %+v, %v", value, changed, err)
		}
	}
}
