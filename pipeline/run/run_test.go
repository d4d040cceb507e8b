package run_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

// The IR's operations have only a name, and its passes only say where they ran.
type (
	module   string
	function string
	loop     string

	repeatOptions struct {
		Body pipeline.Option[*pipeline.Pipeline] `opt:"body" default:"fold"`
	}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func plain(name, anchor string) *pipeline.Definition[struct{}] {
	return pipeline.MustDefine[struct{}](pipeline.Info{Name: name, Anchor: anchor}, nil)
}

var (
	inline, fold, unroll = plain("inline", "module"), plain("fold", "func"), plain("unroll", "")
	verify, fail, absent = plain("verify", ""), plain("fail", ""), plain("absent", "")

	twice = pipeline.MustDefine[repeatOptions](pipeline.Info{Name: "twice", Using: fold}, nil)
	usual = pipeline.MustDefine(pipeline.Info{Name: "usual"}, func(b *pipeline.Builder, _ *struct{}) {
		b.Add(inline)
		b.Nest("func").Add(fold, fail)
	})
	upsideDown = pipeline.MustDefine(pipeline.Info{Name: "upside-down"}, func(b *pipeline.Builder, _ *struct{}) {
		b.Nest("func").Nest("module").Add(inline)
	})

	errBroken = errors.New("broken")
)

type compiler struct {
	*run.Runner[module]
	registry *pipeline.Registry
	ran      []string
}

func record[IR ~string](c *compiler, def *pipeline.Definition[struct{}]) run.Declaration {
	return run.Simple(def, func(ir IR) { c.ran = append(c.ran, def.Info().Name+":"+string(ir)) })
}

func newCompiler(more ...run.Declaration) *compiler {
	c := &compiler{}
	c.Runner = must(run.New[module]("module", append(more,
		run.Nest("loop", func(f function) []loop { return []loop{loop(f + "1")} }),
		run.Nest("func", func(module) []function { return []function{"f", "g"} }),
		record[module](c, inline), record[function](c, fold), record[loop](c, unroll),
		record[module](c, verify), record[function](c, verify),
		run.Pass(fail, func(context.Context, function, *struct{}) error { return errBroken }),
		run.Pass(twice, func(ctx context.Context, f function, o *repeatOptions) error {
			if err := run.Subpipeline(ctx, o.Body.Get(), f); err != nil {
				return err
			}
			return run.Subpipeline(ctx, o.Body.Get(), f)
		}),
	)...))
	c.registry = must(pipeline.NewRegistry(c, usual, upsideDown, absent))
	return c
}

// outcome returns what ran, and then the stage, code and column of each error.
func (c *compiler) outcome(spec string, hooks ...run.Hooks) string {
	c.ran = nil
	stage := "parse"
	p, err := c.registry.Parse(spec)
	if err == nil {
		stage = "run"
		err = c.Run(context.Background(), p, "m", hooks...)
	}
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		for _, d := range invalid.Diagnostics {
			c.ran = append(c.ran, fmt.Sprintf("%s!%s@%d", stage, d.Code, d.Start.Column))
		}
	} else if err != nil {
		c.ran = append(c.ran, err.Error())
	}
	return strings.Join(c.ran, " ")
}

func TestRun(t *testing.T) {
	c := newCompiler()
	for spec, want := range map[string]string{
		"module(inline,func(fold,loop(unroll)))": "inline:m fold:f unroll:f1 fold:g unroll:g1",
		"verify,func(verify)":                    "verify:m verify:f verify:g",
		"any(inline)":                            "inline:m",
		"func(twice)":                            "fold:f fold:f fold:g fold:g",
		"func(twice{body=loop(unroll)})":         "unroll:f1 unroll:f1 unroll:g1 unroll:g1",

		"func(module(inline))":     "parse!wrong-anchor@6",
		"module(module(inline))":   "parse!wrong-anchor@8",
		"loop(unroll)":             "parse!wrong-anchor@1",
		"fold,func(inline)":        "parse!wrong-anchor@1 parse!wrong-anchor@11",
		"func(loop(verify))":       "parse!wrong-anchor@11",
		"fnuc(fold)":               "parse!bad-anchor@1",
		"func(twice{body=inline})": "parse!wrong-anchor@17",
		"inline,upside-down":       "parse!wrong-anchor@8",

		"inline,absent":                   "run!no-implementation@8",
		"inline,func(twice{body=absent})": "run!no-implementation@24",
		"func(fold,fail,verify)":          "fold:f run!pass-failed@11",
		"func(twice{body=fail})":          "run!pass-failed@17",
		"verify,usual":                    "verify:m inline:m fold:f run!pass-failed@8",
	} {
		if got := c.outcome(spec); got != want {
			t.Errorf("%s\n got %s\nwant %s", spec, got, want)
		}
	}
}

func TestImplicitNesting(t *testing.T) {
	c := newCompiler(run.ImplicitNesting())
	for spec, want := range map[string]string{
		"fold,unroll,unroll,fold,inline,fold": "func(fold,loop(unroll,unroll),fold),inline,func(fold)",
		"module(loop(unroll),verify)":         "module(func(loop(unroll)),verify)",
		"func(fold),fold":                     "func(fold),func(fold)",
		"twice{body=unroll}":                  "func(twice{body=loop(unroll)})",
	} {
		p := must(c.registry.Parse(spec))
		if p.String() != want || must(p.Key()) != must(must(c.registry.Parse(want)).Key()) {
			t.Errorf("%s is %s, want %s with its key", spec, p, want)
		}
	}
	if got := c.outcome("func(inline)"); got != "parse!wrong-anchor@6" {
		t.Errorf("no anchor leads outwards, but got %s", got)
	}
}

func TestEditsAreHeldToTheNesting(t *testing.T) {
	c := newCompiler()
	_, err := must(c.registry.Parse("func(fold)")).Rewrite(func(s pipeline.Step) []pipeline.Element {
		if s.Name() == "fold" {
			return []pipeline.Element{s, unroll}
		}
		return []pipeline.Element{s}
	})
	if err == nil || !strings.Contains(err.Error(), "nest it: `loop(unroll)`") {
		t.Errorf("got %v", err)
	}
}

func TestPipelineFromElsewhereIsCheckedFirst(t *testing.T) {
	c := newCompiler()
	namesake := plain("verify", "")
	for want, element := range map[string]pipeline.Element{"has no implementation": namesake, "does not run on `module`": fold} {
		p := must(pipeline.Build(func(b *pipeline.Builder) { b.Add(inline, element) }))
		if err := c.Run(context.Background(), p, "m"); err == nil || !strings.Contains(err.Error(), want) || c.ran != nil {
			t.Errorf("%s ran %v, with the error %v", p, c.ran, err)
		}
	}
}

func TestErrorOfAPassIsWrapped(t *testing.T) {
	c := newCompiler()
	if err := c.Run(context.Background(), must(c.registry.Parse("func(twice{body=fail})")), "m"); !errors.Is(err, errBroken) {
		t.Errorf("got %v", err)
	}
}

func TestHooks(t *testing.T) {
	c := newCompiler()
	note := func(mark string) func(context.Context, run.Event) error {
		return func(_ context.Context, e run.Event) error {
			c.ran = append(c.ran, fmt.Sprintf("%s(%s,%s,%v,%d,%v)", mark, e.Step.Name(), e.Operation, e.IR, e.Depth, e.Err))
			return nil
		}
	}
	got := c.outcome("func(twice{body=fail})", run.Hooks{Before: note("before"), After: note("after")})
	want := "before(twice,func,f,0,<nil>) before(fail,func,f,1,<nil>) after(fail,func,f,1,broken) after(twice,"
	if !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
	stop := func(context.Context, run.Event) error { return errors.New("stop") }
	if got := c.outcome("inline,verify", run.Hooks{After: stop}); got != "inline:m stop" {
		t.Errorf("got %s", got)
	}
	if got := c.outcome("inline", run.Hooks{Before: stop}); got != "stop" {
		t.Errorf("got %s", got)
	}
}

func TestTimerCountsRuns(t *testing.T) {
	var timer run.Timer
	newCompiler().outcome("inline,func(twice)", timer.Hooks())
	if want := regexp.MustCompile(`(?s)1  inline\n.* 4  fold\n.* 2  twice\n.*total\n$`); !want.MatchString(timer.String()) {
		t.Error(timer.String())
	}
}

func TestEndedContextStopsTheRun(t *testing.T) {
	c := newCompiler()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	err := c.Run(ctx, must(c.registry.Parse("inline,verify")), "m", run.Hooks{After: func(context.Context, run.Event) error {
		cancel()
		return nil
	}})
	if !errors.Is(err, context.Canceled) || len(c.ran) != 1 {
		t.Errorf("%v ran, with the error %v", c.ran, err)
	}
}

func TestBadDeclarations(t *testing.T) {
	functions := run.Nest("func", func(module) []function { return nil })
	for want, declarations := range map[string][]run.Declaration{
		"is empty":                   {{}},
		"declare it with Nest":       {run.Simple(verify, func(function) {})},
		"has the anchor `func`":      {run.Simple(fold, func(module) {})},
		"has two functions":          {run.Simple(verify, func(module) {}), run.Simple(verify, func(module) {})},
		"registered twice":           {functions, run.Simple(verify, func(module) {}), run.Simple(plain("verify", ""), func(function) {})},
		"has a builder":              {run.Simple(usual, func(module) {})},
		"is nil":                     {run.Simple[module](verify, nil)},
		"does not come from Define":  {run.Simple(nil, func(module) {})},
		"nested in `module` twice":   {functions, functions},
		"which is no operation":      {run.Nest("loop", func(function) []loop { return nil })},
		"name the parent of `inner`": {run.Nest("inner", func(module) []module { return nil })},
	} {
		if _, err := run.New[module]("module", declarations...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
