package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/examples/minicc/ir"
	"github.com/pipeopt/pipeopt/pipeline/cli"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// program returns a random module. Its few names and constants give each pass work.
func program(r *rand.Rand) string {
	var text strings.Builder
	functions := []string{"f", "g", "h", "main"}
	for i, function := range functions {
		fmt.Fprintf(&text, "func %s(a, b) {\n", function)
		names := []string{"a", "b"}
		value := func() string {
			if r.IntN(3) == 0 {
				return pick(r, "0", "1", "2", "8", "-3", "64", "-9223372036854775808")
			}
			return pick(r, names...)
		}
		for n := range r.IntN(12) {
			expression := pick(r, "add", "sub", "mul", "mul", "shl", "less") + " " + value() + " " + value()
			switch kind := r.IntN(8); {
			case kind == 0:
				expression = "select " + value() + " " + value() + " " + value()
			case kind == 1:
				expression = "print " + value()
			case kind == 2 && i > 0:
				expression = "call " + pick(r, functions[:i]...) + " " + value() + " " + value()
			}
			names = append(names, fmt.Sprint("v", n))
			fmt.Fprintf(&text, "v%d = %s\n", n, expression)
		}
		fmt.Fprintf(&text, "ret %s\n}\n", names[len(names)-1])
	}
	return text.String()
}

// behaviour returns what main prints and returns for several arguments.
func behaviour(m *ir.Module) []int64 {
	var seen []int64
	for _, args := range [][]int64{{0, 0}, {1, -1}, {7, 3}, {-5, 1 << 62}} {
		result := m.Eval(m.Func("main"), args, func(n int64) { seen = append(seen, n) })
		seen = append(seen, result)
	}
	return seen
}

func TestOptimisedProgramsComputeTheSame(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var before string
	changes := map[string]int{}
	watch := run.Hooks{
		Before: func(_ context.Context, e run.Event) error {
			before = fmt.Sprint(e.IR)
			return nil
		},
		After: func(_ context.Context, e run.Event) error {
			if changed := fmt.Sprint(e.IR) != before; changed != e.Changed {
				t.Errorf("%s says that changed is %v, of\n%s", e.Step.Name(), e.Changed, before)
			} else if changed {
				changes[e.Step.Name()]++
			}
			return nil
		},
	}
	for range 300 {
		source := program(r)
		want := behaviour(must(ir.Parse(source)))
		var shuffled []string
		for range 6 {
			shuffled = append(shuffled, pick(r, "fold", "cse", "dce", "shifts", "inline", "inline{max-size=99}", "prune"))
		}
		for _, spec := range []string{"default{level=1}", "default{level=2}", strings.Join(shuffled, ",")} {
			module := must(ir.Parse(source))
			if err := runner.Run(context.Background(), must(registry.Parse(spec)), module, watch); err != nil {
				t.Fatal(err)
			}
			// Reading the output again shows that every name is still defined, and only once.
			again, err := ir.Parse(module.String())
			if err != nil || !slices.Equal(behaviour(again), want) {
				t.Fatalf("%s turns\n%s\ninto\n%s\n%v", spec, source, module, err)
			}
		}
	}
	if len(changes) != 6 {
		t.Errorf("some passes never changed anything: %v", changes)
	}
}

func TestCommandLine(t *testing.T) {
	const area = " testdata/area.mini"
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"-O0" + area, 0, "unused = sub first 1"},
		{"-O1" + area, 0, "first = call area w 8"},
		{"-O2" + area, 0, "func main(w) {\n  a = shl w 3\n  shown = print a\n  sum = add a a\n  ret sum\n}\n"},
		{"-O3" + area, 1, "takes one of 0, 1, 2"},
		{"--passes=dce --print-after-all" + area, 0, "// after dce on func `main`\nfunc main(w)"},
		{"--passes=repeat{body=inline,fold,dce} --time-passes" + area, 0, "repeat\n                      rounds: 2\n"},
		{"--passes=fold,dce --time-passes" + area, 0, "2  dce\n"},
		{"--passes=func(module(inline))" + area, 1, "a `func` holds no `module`"},
		{"--passes=fold,prune{keep=start}" + area, 1, "--passes:1:6: error: `prune` failed: there is no function \"start\""},
		{"canon fold,dce,inline", 0, "func(fold,dce),inline\n"},
		{"parse func(prune)", 1, "`prune` does not run on `func`"},
		{"describe default", 0, "one of 0, 1, 2"},
	} {
		var out strings.Builder
		cmd := newCommand()
		cmd.SetArgs(strings.Fields(c.line))
		cmd.SetOut(&out)
		cmd.SetErr(&out)
		if status := cli.Execute(cmd); status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("minicc %s: status %d, want %d and %q in\n%s", c.line, status, c.status, c.want, &out)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(program(rand.New(rand.NewPCG(3, 4))))
	f.Fuzz(func(t *testing.T, text string) {
		module, err := ir.Parse(text)
		if err != nil {
			return
		}
		if again, err := ir.Parse(module.String()); err != nil || again.String() != module.String() {
			t.Errorf("%q does not read back: %v", text, err)
		}
	})
}

func TestCompletionOffersOnlyAnchorsThatFit(t *testing.T) {
	for typed, want := range map[string]string{"": "func( module(", "module(": "module(func(", "func(": ""} {
		var out strings.Builder
		cmd := newCommand()
		cmd.SetArgs([]string{"__reply", "fish", "minicc --passes '" + typed})
		cmd.SetOut(&out)
		cli.Execute(cmd)
		anchors := slices.DeleteFunc(strings.Fields(out.String()), func(word string) bool { return !strings.HasSuffix(word, "(") })
		if got := strings.Join(anchors, " "); got != want || !strings.Contains(out.String(), typed+"fold") {
			t.Errorf("after %q it offers\n%s", typed, &out)
		}
	}
}

func TestTuningFindsWhatToInline(t *testing.T) {
	var said strings.Builder
	root := newCommand()
	root.SetOut(io.Discard)
	root.SetErr(&said)
	root.SetArgs([]string{"--passes", "inline{max-size=0},prune,func(fold,dce)", "--vary", "inline:max-size=0..16", "testdata/area.mini"})
	if err := root.Execute(); err != nil || !strings.Contains(said.String(), "times as much") {
		t.Errorf("%v\n%s", err, &said)
	}
}
