package run_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

// op is an IR with one type for every kind of operation. Its passes work on a number.
type op struct {
	kind, name string
	value      int
	callee     *op
	inside     []*op
}

func (o *op) String() string {
	text := fmt.Sprint(o.name, "=", o.value)
	if o.inside != nil {
		text += fmt.Sprint(o.inside)
	}
	return text
}

func holding(kind string) func(*op) []*op {
	return func(o *op) []*op {
		return slices.DeleteFunc(slices.Clone(o.inside), func(inner *op) bool { return inner.kind != kind })
	}
}

// file returns a file with a function for each value, named f0 and so on.
func file(values ...int) *op {
	root := &op{kind: "file", name: "top"}
	for i, value := range values {
		root.inside = append(root.inside, &op{kind: "func", name: fmt.Sprint("f", i), value: value})
	}
	return root
}

type eachOptions struct {
	Body pipeline.Option[*pipeline.Pipeline] `opt:"body,required,anchor=func"`
}

var (
	halve  = plain("halve", "")
	probe  = plain("probe", "")
	each   = pipeline.MustDefine[eachOptions](pipeline.Info{Name: "each", Anchor: "file"}, nil)
	repeat = pipeline.MustDefine[run.FixedPointOptions](pipeline.Info{Name: "repeat"}, nil)
)

type tree struct{ *run.Runner[*op] }

// newTree returns a runner whose pass `probe` is the given function.
func newTree(probing func(context.Context, *op) (bool, error), more ...run.Declaration) tree {
	return tree{must(run.New[*op]("file", append(more,
		run.NestIn("file", "func", holding("func")), run.NestIn("func", "loop", holding("loop")), run.NestIn("loop", "loop", holding("loop")),
		run.Describe(func(o *op) string { return o.name }, nil), run.FixedPoint(repeat),
		run.SimpleChanging(halve, func(o *op) bool {
			even := o.value%2 == 0 && o.value != 0
			if even {
				o.value /= 2
			}
			return even
		}),
		run.Changing(probe, func(ctx context.Context, o *op, _ *struct{}) (bool, error) { return probing(ctx, o) }),
		run.Changing(each, func(ctx context.Context, o *op, options *eachOptions) (bool, error) {
			for _, f := range o.inside {
				if err := run.Subpipeline(ctx, options.Body.Get(), f); err != nil {
					return false, err
				}
			}
			return false, nil
		}),
	)...))}
}

func (r tree) run(spec string, ir *op, hooks ...run.Hooks) error {
	p, err := must(pipeline.NewRegistry(r)).Parse(spec)
	if err != nil {
		return err
	}
	return r.Run(context.Background(), p, ir, hooks...)
}

func expectText(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v\nwant %s", got, want)
	}
}

func TestOneTypeForEveryOperation(t *testing.T) {
	for spec, want := range map[string]string{
		"func(halve)":                                     "top=8[f0=4[a=8[b=8]]]",
		"func(loop(loop(halve)))":                         "top=8[f0=8[a=8[b=4]]]",
		"each{body=halve,loop(halve)}":                    "top=8[f0=4[a=4[b=8]]]",
		"func(repeat{body=halve})":                        "top=8[f0=1[a=8[b=8]]]",
		"func(repeat{body=func(halve) max=2})":            "top=8[f0=2[a=8[b=8]]]",
		"repeat{body=each{body=halve}}":                   "top=8[f0=1[a=8[b=8]]]",
		"func(repeat{body=halve max=3 must-converge})":    "round 3 of its body still changed the IR",
		"func(loop(repeat{body=any(loop(halve)) max=1}))": "top=8[f0=8[a=8[b=4]]]",
		"func(loop(repeat{body=loop(halve)}))":            "could mean the `loop` at hand or those inside it",
		"func(each{body=halve})":                          "`each` does not run on `func`",
		"each{body=each{body=halve}}":                     "`each` does not run on `func`",
		"loop(halve)":                                     "a `file` holds no `loop`",
	} {
		ir := file(8)
		ir.value = 8
		ir.inside[0].inside = []*op{{kind: "loop", name: "a", value: 8, inside: []*op{{kind: "loop", name: "b", value: 8}}}}
		if err := newTree(nil).run(spec, ir); err != nil {
			expectText(t, err, want)
		} else {
			expectText(t, ir, want)
		}
	}
}

func TestFailureNamesTheOperationAndCarriesItsPipeline(t *testing.T) {
	r := newTree(func(_ context.Context, o *op) (bool, error) {
		if o.value == 3 {
			panic(errBroken)
		}
		return false, nil
	})
	for _, c := range []struct {
		spec   string
		values []int
		want   string
	}{
		{"file(halve,func(halve,probe,halve),halve)", []int{6, 1}, "func `f0` file(halve,func(halve,probe))"},
		{"func(halve,probe,halve),halve", []int{1, 6}, "func `f1` func(halve,probe,halve)"},
		{"repeat{body=func(halve,probe)},halve", []int{1, 12}, "func `f1` repeat{body=func(halve,probe)}"},
	} {
		err := r.run(c.spec, file(c.values...))
		var failure *run.Failure
		if !errors.As(err, &failure) || !errors.Is(err, errBroken) {
			t.Fatalf("%s: got %v", c.spec, err)
		}
		expectText(t, err, "`probe` failed on "+failure.Where+": panic: broken")
		expectText(t, failure.Where+" "+failure.Pipeline.String(), c.want)
		expectText(t, string(failure.Stack), "tree_test.go")
		if again := r.Run(context.Background(), failure.Pipeline, file(c.values...)); !errors.Is(again, errBroken) {
			t.Errorf("%s does not reproduce it: %v", failure.Pipeline, again)
		}
	}
	c := newCompiler()
	expectText(t, c.Run(context.Background(), must(c.registry.Parse("func(fail)")), "m"), "`fail` failed on func 1 of 2: broken")
}

func TestVerifierNamesThePass(t *testing.T) {
	notThree := func(o *op) error {
		if o.value == 3 {
			return errBroken
		}
		return nil
	}
	r := newTree(func(_ context.Context, o *op) (bool, error) {
		o.inside[0].value = 3
		return true, nil
	}, run.Verify(notThree))
	expectText(t, r.run("func(halve,halve)", file(2, 12)), "1:12: error: `halve` broke the IR on func `f1`: broken [broken-ir]")
	expectText(t, r.run("probe,func(halve)", file(2)), "`probe` broke the IR on func `f0`")
	expectText(t, r.run("func(halve)", file(3)), "not valid before any pass runs on func `f0`")

	// Only the module has a verifier.
	for want, more := range map[string][]run.Declaration{"`fold` broke the IR on func 1 of 2": nil, "the passes under `func` broke": {run.Parallel("func")}} {
		var folded atomic.Bool
		r := must(run.New[module]("module", append(more, run.Nest("func", func(module) []function { return []function{"f", "g"} }),
			run.Simple(fold, func(function) { folded.Store(true) }),
			run.Verify(func(module) error { return map[bool]error{true: errBroken}[folded.Load()] }))...))
		expectText(t, r.Run(context.Background(), must(must(pipeline.NewRegistry(r)).Parse("func(fold)")), "m"), want)
	}
}

func TestFlags(t *testing.T) {
	r := newTree(func(ctx context.Context, o *op) (bool, error) {
		run.Count(ctx, "seen", o.value)
		return false, nil
	}, run.Parallel("func"))
	var out strings.Builder
	flags := run.Flags{Output: &out}
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Bind(set)
	if err := set.Parse([]string{"--passes=func(halve,probe)", "--print-after-change", "--time-passes"}); err != nil {
		t.Fatal(err)
	}
	if err := r.Run(context.Background(), must(flags.Parse(must(pipeline.NewRegistry(r)))), file(4, 3, 8), flags.Hooks()); err != nil {
		t.Fatal(err)
	}
	expectText(t, &out, "// after halve on func `f0`\nf0=2\n// after halve on func `f2`\nf2=4\n        ms")
	expectText(t, &out, "3  probe\n                      seen: 9\n")
}

func TestNestedTimeCountsOnce(t *testing.T) {
	r := newTree(func(context.Context, *op) (bool, error) {
		time.Sleep(time.Millisecond)
		return false, nil
	})
	var own, whole time.Duration
	err := r.run("repeat{body=repeat{body=probe}}", file(), run.Hooks{After: func(_ context.Context, e run.Event) error {
		own += e.SelfTime
		whole = e.Elapsed
		return nil
	}})
	if err != nil || own > whole || own < time.Millisecond {
		t.Errorf("the passes' own times sum to %v, of %v (%v)", own, whole, err)
	}
}
