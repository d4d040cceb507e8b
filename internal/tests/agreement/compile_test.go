package agreement

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// A dump does not show where the items of a list end, nor every quote. These two passes
// of every release show a value in the IR: one keeps the functions that a list names
// public, and the other writes a string into each location.
const telltales = `{"format": 2, "tool": "any", "rules": "%s", "passes": [
	{"name": "symbol-privatize", "options": [{"name": "exclude", "type": "string", "list": true}]},
	{"name": "snapshot-op-locations", "options": [{"name": "filename", "type": "string"}, {"name": "tag", "type": "string"}]}]}`

func telltalesUnder(rules syntax.Rules) *catalog.Catalog {
	return catalog.MustParse(fmt.Sprintf(telltales, rules))
}

var knownRules = []syntax.Rules{syntax.MLIR16, syntax.MLIR19, syntax.MLIR20}

// oddValues returns spellings of a list and of a string: the telling ones, then drawn ones.
func oddValues(count int) (lists, texts []string) {
	lists = []string{`g,f`, `"g, f"`, `{g,f}`, `{g, f}`, ``, `""`, `{}`, `g,"f"`, `{"g,f",h}`, `{{g},{f}}`, `g,`, `(g,f)`}
	texts = []string{`a`, ``, `""`, `{}`, `"a b"`, `{a b}`, `' a '`, `{a},{b}`, `{a(}`, `""a""`, `"a"b"`, `it's`}
	for seed := range count {
		g := newGenerator(upstream(), seed)
		lists = append(lists, g.value(&model.Field{Kind: model.String, List: true}, 0))
		texts = append(texts, g.wrap(g.text(), 2))
	}
	return lists, texts
}

// valueOf returns what we read as the last option of the one pass in a spec.
func valueOf(registry *pipeline.Registry, spec string) (p *pipeline.Pipeline, items []string, err error) {
	p, err = registry.Parse(spec, pipeline.Strict())
	if err != nil {
		return nil, nil, err
	}
	for step := range p.Passes() {
		nodes, _ := model.NodesOf(step)
		last := len(nodes[0].Values) - 1
		for _, item := range nodes[0].Entry.Fields[last].Each(nodes[0].Values[last]) {
			items = append(items, item.Text)
		}
	}
	return p, items, nil
}

func listSpec(value string) string { return "builtin.module(symbol-privatize{exclude=" + value + "})" }

func textSpec(value string) string {
	return "builtin.module(snapshot-op-locations{filename=snapshot.mlir tag=" + value + "})"
}

// TestCompiledValues checks that a pass gets the very value that we read, both from the
// spec and from its canonical text.
func TestCompiledValues(t *testing.T) {
	lists, texts := oddValues(*specs / 50)
	for release, rules := range map[int]syntax.Rules{16: syntax.MLIR16, 19: syntax.MLIR19, 22: syntax.MLIR20} {
		t.Run(fmt.Sprint("mlir-", release), func(t *testing.T) {
			t.Parallel()
			m := newRelease(t, release, telltalesUnder(rules))
			compiled := 0
			for _, list := range lists {
				compiled += m.checkCompiled(t, listSpec(list), m.checkList)
			}
			for _, text := range texts {
				compiled += m.checkCompiled(t, textSpec(text), m.checkText)
			}
			t.Logf("%d of %d values are valid, and were compiled", compiled, len(lists)+len(texts))
			if compiled < len(lists) {
				t.Error("that is too few")
			}
		})
	}
}

// checkCompiled returns 1 if the spec is valid, and else 0.
func (m tool) checkCompiled(t *testing.T, spec string, check func(t *testing.T, spec string, items []string)) int {
	t.Helper()
	p, items, err := valueOf(m.registry, spec)
	if err != nil {
		if !saysItHangs(err) && m.judge(t, spec).accepts() {
			t.Errorf("the tool accepts %q, but we say: %v", spec, err)
		}
		return 0
	}
	check(t, spec, items)
	if text, err := p.Text(); err == nil && text != spec {
		check(t, text, items)
	}
	return 1
}

func (m tool) checkList(t *testing.T, spec string, items []string) {
	t.Helper()
	// The functions are named after what any release might read.
	names := slices.Clone(items)
	for _, rules := range knownRules {
		_, others, _ := valueOf(registryOf(telltalesUnder(rules)), spec)
		names = append(names, others...)
	}
	names = append(names, "")
	slices.Sort(names)
	names = slices.Compact(names)
	var input strings.Builder
	for i, name := range names {
		fmt.Fprintf(&input, "\"func.func\"() ({ \"func.return\"() : () -> () }) {sym_name = %s, function_type = () -> (), test.n%d} : () -> ()\n", literal(name), i)
	}
	lines := strings.Split(m.compile(t, input.String(), spec), "\n")
	for i, name := range names {
		line := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, fmt.Sprintf("{test.n%d}", i)) })
		if line < 0 || strings.Contains(lines[line], "func.func private") == slices.Contains(items, name) {
			t.Errorf("we read %q as %q, but the tool differs on %q", spec, items, name)
		}
	}
}

func (m tool) checkText(t *testing.T, spec string, items []string) {
	t.Helper()
	output, stderr, _ := m.run(t, "module {}", "--pass-pipeline="+spec, "--mlir-print-debuginfo", "--mlir-print-local-scope")
	want := `loc("snapshot.mlir"` // an empty tag is no name
	if len(items) > 0 && items[0] != "" {
		want = " " + strings.ReplaceAll(literal(items[0]), `\5C`, `\\`) + `("snapshot.mlir"`
	}
	if !strings.Contains(output, want) {
		t.Errorf("we read %q as %q, but the tool gives\n%s%s", spec, items, output, stderr)
	}
}

// Under unknown rules, texts that share a key must mean the same to every release.
func TestUnknownRulesGiveOneKeyOnlyToOneMeaning(t *testing.T) {
	unknown := registryOf(telltalesUnder(syntax.UnknownRules))
	var known []*pipeline.Registry
	for _, rules := range knownRules {
		known = append(known, registryOf(telltalesUnder(rules)))
	}
	lists, texts := oddValues(3000)
	var all []string
	for i := range lists {
		all = append(all, listSpec(lists[i]), textSpec(texts[i]), listSpec(lists[i]+" exclude="+lists[i/2]))
	}
	meanings := map[string]string{}
	for _, spec := range all {
		p, _, err := valueOf(unknown, spec)
		if err != nil {
			continue
		}
		spellings := []string{spec}
		if text, err := p.Text(); err == nil {
			spellings = append(spellings, text)
		}
		key := must(p.Key())(t).Text()
		for _, spelling := range spellings {
			meaning := ""
			for _, registry := range known {
				_, items, err := valueOf(registry, spelling)
				meaning += fmt.Sprintf("%q %t ", items, err == nil)
			}
			if other, seen := meanings[key]; seen && other != meaning {
				t.Errorf("%q means %s, and shares its key with a text that means %s", spelling, meaning, other)
			}
			meanings[key] = meaning
		}
	}
	if len(meanings) < 100 {
		t.Errorf("only %d keys were compared", len(meanings))
	}
}

func TestOldReleasesHangOnAnOpenBracket(t *testing.T) {
	for release, list := range map[int]string{16: "a(,b", 19: "{a},{b}"} {
		t.Run(fmt.Sprint("mlir-", release), func(t *testing.T) {
			t.Parallel()
			m := newRelease(t, release, telltalesUnder(syntax.RulesOfVersion(fmt.Sprintf("LLVM version %d.1.0", release))))
			if _, err := m.registry.Parse(listSpec(list)); !saysItHangs(err) {
				t.Errorf("we say: %v", err)
			}
			if result := m.start(t, time.Second, "", "--pass-pipeline="+listSpec(list)); result.How != process.Hung {
				t.Errorf("the tool %s", result.Ending)
			}
		})
	}
}

func TestRelease16TakesNoSpaceAfterABracket(t *testing.T) {
	for release, accepted := range map[int]bool{16: false, 17: true} {
		t.Run(fmt.Sprint("mlir-", release), func(t *testing.T) {
			text := fmt.Sprintf(`{"format": 1, "tool": "LLVM version %d.0.6", "passes": [{"name": "cse"}]}`, release)
			m := newRelease(t, release, catalog.MustParse(text))
			for _, spec := range []string{"builtin.module(any(cse) ,cse)", "builtin.module(cse{}\n)", "builtin.module(cse) "} {
				if m.agree(t, spec) != accepted {
					t.Errorf("the verdict on %q has changed", spec)
				}
			}
		})
	}
}

// What is built in Go has a text only if the release reads that back.
func TestBuiltValuesFollowTheRules(t *testing.T) {
	type options struct {
		Exclude pipeline.ListOption[string] `opt:"exclude,optional"`
	}
	const none = "no text"
	for _, c := range []struct {
		items []string
		want  [4]string // under the rules of 16, 19 and 20, and unknown ones
	}{
		{[]string{"a", "b"}, [4]string{"a,b", "a,b", "a,b", "a,b"}},
		{[]string{"a", " b"}, [4]string{none, "{a, b}", none, none}},
		{[]string{"a,b"}, [4]string{none, none, `{"a,b"}`, none}},
		{[]string{""}, [4]string{"", "", `{""}`, none}},
		{[]string{}, [4]string{none, none, "{}", none}},
	} {
		for i, rules := range slices.Concat(knownRules, []syntax.Rules{syntax.UnknownRules}) {
			pass := pipeline.MustBind[options](telltalesUnder(rules), "symbol-privatize")
			given := pass.New()
			given.Exclude.Set(c.items...)
			got := none
			if text, err := pass.Text(&given); err == nil {
				got = strings.TrimSuffix(strings.TrimPrefix(text, "symbol-privatize{exclude="), "}")
			}
			if got != c.want[i] {
				t.Errorf("under %s, %q is written %s, want %s", rules, c.items, got, c.want[i])
			}
		}
	}
}

func TestRelease19(t *testing.T) {
	m := newRelease(t, 19, mlir.V19())
	const input = "func.func @f() { return }\ngpu.module @g {}"
	a, b := listSpec("g,f"), listSpec(`"g, f"`)
	keyOf := func(spec string) pipeline.Key { return must(must(m.registry.Parse(spec))(t).Key())(t) }
	if m.compile(t, input, a) == m.compile(t, input, b) || keyOf(a) == keyOf(b) {
		t.Errorf("%s and %s must differ in output and in key", a, b)
	}
	for _, spec := range []string{"builtin.module(nvvm-attach-target{features=})", "builtin.module(inline{default-pipeline=})"} {
		if text := must(must(m.registry.Parse(spec))(t).Text())(t); m.compile(t, input, text) != m.compile(t, input, spec) {
			t.Errorf("%s compiles differently from %s", text, spec)
		}
	}
	if m.agree(t, "builtin.module(func.func(affine-loop-tile{tile-sizes=}))") {
		t.Error("release 19 takes an empty list")
	}
}
