package hints

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var rounds = flag.Int("rounds", 40, "the mistakes to plant of each kind")

// planter writes passes of mlir-22 with mistakes in them.
type planter struct {
	*rand.Rand
	registry *pipeline.Registry
	passes   []pipeline.Info
}

// pass is a valid pass with one option picked, and its anchor.
type pass struct {
	pipeline.Info
	option, other pipeline.OptionInfo
}

// pick returns a pass that has an option which fits, and another that is a switch if
// two is set.
func (p planter) pick(two bool, fits func(pipeline.OptionInfo) bool) pass {
	for {
		info := p.passes[p.IntN(len(p.passes))]
		options := p.registry.Options(info.Name)
		if len(options) == 0 {
			continue
		}
		picked := pass{info, options[p.IntN(len(options))], options[p.IntN(len(options))]}
		if fits(picked.option) && (!two || isBool(picked.other) && picked.other.Name != picked.option.Name) {
			return picked
		}
	}
}

func (p planter) any() pass { return p.pick(false, func(pipeline.OptionInfo) bool { return true }) }

func (p planter) on(anchor string) pass {
	for {
		if picked := p.any(); picked.Anchor == anchor {
			return picked
		}
	}
}

// misspell swaps two neighbours, which no other name is as near to.
func (p planter) misspell(name string) string {
	letters := []byte(name)
	for range 20 {
		i := 1 + p.IntN(len(letters)-2)
		if letters[i] != letters[i+1] {
			letters[i], letters[i+1] = letters[i+1], letters[i]
			break
		}
	}
	return string(letters)
}

func isBool(o pipeline.OptionInfo) bool { return o.Type == "bool" }

func isInteger(o pipeline.OptionInfo) bool {
	return strings.HasPrefix(o.Type, "int") || strings.HasPrefix(o.Type, "uint")
}

func isIntegers(o pipeline.OptionInfo) bool {
	return strings.HasPrefix(o.Type, "list<int") || strings.HasPrefix(o.Type, "list<uint")
}

// with returns the pass under its anchor, with text after its name.
func (p pass) with(format string, args ...any) string {
	text := p.Name + fmt.Sprintf(format, args...)
	if p.Anchor != "" && p.Anchor != "builtin.module" {
		return p.Anchor + "(" + text + ")"
	}
	return "any(" + text + ")"
}

// mistakes make an element with one kind of mistake, by the code that it raises.
var mistakes = []struct {
	kind, code string
	plant      func(planter) string
}{
	{"misspelt pass", "unknown-pass", func(p planter) string { s := p.any(); s.Name = p.misspell(s.Name); return s.with("") }},
	{"misspelt pass that needs nesting", "unknown-pass", func(p planter) string { return p.misspell(p.on("func.func").Name) }},
	{"flag form", "unknown-pass", func(p planter) string { s := p.pick(false, isInteger); return s.with("=%s=4", s.option.Name) }},
	{"no brackets", "syntax", func(p planter) string { s := p.pick(false, isInteger); return s.with(" %s=4", s.option.Name) }},
	{"missing comma", "syntax", func(p planter) string { return p.any().with("") + "\n" + p.any().with("") }},
	{"doubled comma", "syntax", func(p planter) string { return p.any().with(",,cse") }},
	{"wrong bracket", "unclosed-bracket", func(p planter) string { return strings.TrimSuffix(p.any().with(""), ")") + "}" }},
	{"missing bracket", "unclosed-bracket", func(p planter) string { return strings.TrimSuffix(p.any().with(""), ")") }},
	{"extra bracket", "unclosed-bracket", func(p planter) string { return p.any().with("") + ")" }},
	{"trailing comma", "not-mlir", func(p planter) string { return p.any().with(",") }},
	{"comment", "not-mlir", func(p planter) string { return p.any().with(" // why\n") }},
	{"angle brackets", "not-mlir", func(p planter) string {
		s := p.pick(true, isInteger)
		return s.with("<%s=4;%s>", s.option.Name, s.other.Name)
	}},
	{"newline between options", "not-mlir", func(p planter) string {
		s := p.pick(true, isInteger)
		return s.with("{%s=4\n%s}", s.option.Name, s.other.Name)
	}},
	{"misspelt option", "unknown-option", func(p planter) string {
		s := p.pick(false, func(o pipeline.OptionInfo) bool { return isInteger(o) && len(o.Name) > 4 })
		return s.with("{%s=4}", p.misspell(s.option.Name))
	}},
	{"colon", "unknown-option", func(p planter) string { s := p.pick(false, isInteger); return s.with("{%s:4}", s.option.Name) }},
	{"negation", "unknown-option", func(p planter) string { s := p.pick(false, isBool); return s.with("{no-%s}", s.option.Name) }},
	{"comma after a switch", "unknown-option", func(p planter) string {
		s := p.pick(true, isInteger)
		return s.with("{%s,%s=4}", s.other.Name, s.option.Name)
	}},
	{"commas after values", "spacing", func(p planter) string {
		s := p.pick(true, isInteger)
		return s.with("{%s=4,%s=false;%[1]s=4}", s.option.Name, s.other.Name)
	}},
	{"comma at the end", "spacing", func(p planter) string { s := p.pick(false, isInteger); return s.with("{%s=4,}", s.option.Name) }},
	{"spaces around =", "spacing", func(p planter) string { s := p.pick(false, isInteger); return s.with("{%s = 4}", s.option.Name) }},
	{"tab before =", "spacing", func(p planter) string { s := p.pick(false, isInteger); return s.with("{%s\t=4}", s.option.Name) }},
	{"space in a list", "spacing", func(p planter) string { s := p.pick(false, isIntegers); return s.with("{%s=4, 4}", s.option.Name) }},
	{"brackets and space", "spacing", func(p planter) string { s := p.pick(false, isIntegers); return s.with("{%s=[4, 4]}", s.option.Name) }},
	{"brackets", "bad-value", func(p planter) string { s := p.pick(false, isIntegers); return s.with("{%s=[4,4]}", s.option.Name) }},
	{"misspelt word", "bad-value", func(p planter) string {
		s := p.pick(false, func(o pipeline.OptionInfo) bool { return o.Type == "enum" && len(o.Default) > 4 })
		return s.with("{%s=%s}", s.option.Name, p.misspell(s.option.Default))
	}},
	{"held pipeline with no anchor", "bad-value", func(p planter) string { return "inline{op-pipelines=" + p.on("").Name + "}" }},
	{"no nesting", "wrong-anchor", func(p planter) string { return p.on("func.func").Name }},
	{"anchor that does not exist", "wrong-anchor", func(p planter) string { return "builtin.func(" + p.on("func.func").Name + ")" }},
	{"misspelt anchor", "unknown-anchor", func(p planter) string { return p.misspell("func.func") + "(cse)" }},
	{"anchor with no dialect", "unknown-anchor", func(planter) string { return "func(cse)" }},
	{"interface pass on a module", "unschedulable", func(planter) string { return "affine-loop-unroll" }},
	{"octal", "octal", func(p planter) string { s := p.pick(false, isInteger); return s.with("{%s=010}", s.option.Name) }},
	{"comma in a string", "comma-in-value", func(planter) string { return "nvvm-attach-target{chip=sm_80,O=3,fast}" }},
	{"space before =", "empty-key", func(p planter) string { s := p.pick(false, isBool); return s.with("{%s =0}", s.option.Name) }},
	{"misspelt pass in a string", "pipeline-string", func(p planter) string { return "inline{default-pipeline=" + p.misspell("canonicalize") + "}" }},
}

// findings returns the errors and warnings of text that is bound for the tool.
func findings(registry *pipeline.Registry, text string) []diag.Diagnostic {
	var found []diag.Diagnostic
	_, err := registry.Parse(text, pipeline.Strict(), pipeline.OnWarning(func(d diag.Diagnostic) { found = append(found, d) }))
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		found = append(found, invalid.Diagnostics...)
	}
	return found
}

// follow makes the one edit that the diagnostic with that code proposes. Nothing may
// be left to say of the result, not even that its passes never run.
func follow(t *testing.T, registry *pipeline.Registry, text, code string) string {
	t.Helper()
	found := findings(registry, text)
	at := slices.IndexFunc(found, func(d diag.Diagnostic) bool { return d.Code == code })
	if at < 0 {
		t.Fatalf("%q gives %v, want the code %s", text, found, code)
	}
	edit := found[at].Edit
	if edit.IsZero() {
		edit = found[at].Guess
	}
	mended := syntax.Apply(text, edit)
	if left := findings(registry, mended); left != nil {
		t.Fatalf("%q has the hint %q, but %q gives %v", text, found[at].Hint, mended, left)
	}
	return mended
}

func TestFollowingEachHint(t *testing.T) {
	registry, err := passes.NewRegistry(mlir.V22())
	if err != nil {
		t.Fatal(err)
	}
	source := planter{registry: registry}
	for info := range registry.All() {
		// Test passes and pipelines check their options in code of their own, and the
		// last one crashes the tool's dump.
		_, err := pipeline.Bind[struct{}](mlir.V22(), info.Name)
		if err == nil && !info.Opaque && !strings.HasPrefix(info.Name, "test-") && info.Name != "llvm-use-default-visibility" {
			source.passes = append(source.passes, info)
		}
	}
	for i, mistake := range mistakes {
		t.Run(mistake.kind, func(t *testing.T) {
			t.Parallel()
			p := source
			p.Rand = rand.New(rand.NewPCG(1, uint64(i)))
			var mended []string
			for range *rounds {
				mended = append(mended, follow(t, registry, "builtin.module("+mistake.plant(p)+")", mistake.code))
			}
			accept(t, mended)
		})
	}
	t.Run("no outer anchor", func(t *testing.T) {
		accept(t, []string{follow(t, registry, "cse,func.func(sccp)", "not-mlir")})
	})
}

// accept has the tool build the pipelines, all in one start, under an operation
// that the input lacks.
func accept(t *testing.T, pipelines []string) {
	t.Helper()
	if testing.Short() {
		return
	}
	result, err := process.Run(context.Background(), process.Command{
		Path: testenv.Tool(t, "mlir-opt-22"), Dir: t.TempDir(), Stdin: strings.NewReader(""), Timeout: time.Minute,
		Args: []string{"--pass-pipeline=builtin.module(zz.zz(" + strings.Join(pipelines, ",") + "))"},
	})
	if err != nil || !result.OK() {
		t.Errorf("mlir-opt refuses one of\n%s\n%v %.500s", strings.Join(pipelines, "\n"), err, result.Stderr)
	}
}
