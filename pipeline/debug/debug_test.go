package debug_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/debug"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

func TestReduceToAWrongResult(t *testing.T) {
	compiler, passes := calculator("sum(add,double,add{n=-20},add)")
	small, err := debug.Reduce(context.Background(), compiler, passes, "3", func(_ context.Context, _ string, s *sum) (bool, error) { return s.value < 0, nil })
	if err != nil || small.Pipeline.String() != "sum(add{n=-20})" || small.Guilty != "sum(add{n=-20})" {
		t.Errorf("got %+v (%v)", small, err)
	}
}

func TestNoVerdictWithoutAFailure(t *testing.T) {
	compiler, passes := calculator("add,invert")
	for input, want := range map[string]string{"3": "does not fail", "three": "the input cannot be read"} {
		if _, err := debug.Reduce(context.Background(), compiler, passes, input, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", input, err)
		}
	}
	if _, err := debug.Trace(context.Background(), debug.Compiler[*sum]{}, passes, "3"); err == nil {
		t.Error("an empty compiler traces")
	}
}

func TestReportAsTableAndPage(t *testing.T) {
	compiler, passes := calculator("double,add{n=-6},invert")
	compiler.CountOps = func(s *sum) map[string]int { return map[string]int{"unit": s.value} }
	report, err := debug.Trace(context.Background(), compiler, passes, "3")
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := report.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"unit +3", "Pass 3 of 3, invert, failed", "divide by zero"} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("the table lacks %q:\n%s", want, report)
		}
	}
	if !strings.Contains(page.String(), "divide by zero") {
		t.Error("the page lacks the panic")
	}
}

func TestReduceShrinksTheBodyOfAPass(t *testing.T) {
	compiler, passes := calculator("repeat{body=double,invert,add,double}")
	small, err := debug.Reduce(context.Background(), compiler, passes, "0", nil)
	if err != nil || small.Pipeline.String() != "repeat{body=invert}" {
		t.Errorf("got %+v (%v)", small, err)
	}
}

func TestReduceShrinksTheInputToo(t *testing.T) {
	compiler, passes := calculator("add,double,double")
	compiler.Shrink = func(input string) iter.Seq[string] {
		n, _ := strconv.Atoi(input)
		return slices.Values([]string{"unreadable", strconv.Itoa(n / 2), strconv.Itoa(n - 1)})
	}
	small, err := debug.Reduce(context.Background(), compiler, passes, "90", func(_ context.Context, _ string, s *sum) (bool, error) { return s.value > 100, nil })
	if err != nil || small.Pipeline.String() != "double" || small.Input != "51" || small.Guilty != "double" {
		t.Errorf("got %+v (%v)", small, err)
	}
}

func TestWrongGetsTheShrunkInputAndMayPanic(t *testing.T) {
	compiler, passes := calculator("add{n=0},double")
	compiler.Shrink = func(input string) iter.Seq[string] {
		n, _ := strconv.Atoi(input)
		return slices.Values([]string{strconv.Itoa(n / 2)})
	}
	small, err := debug.Reduce(context.Background(), compiler, passes, "64", func(_ context.Context, input string, s *sum) (bool, error) {
		if len(input) < 2 {
			panic("too small to judge")
		}
		return strconv.Itoa(s.value) != input, nil
	})
	if err != nil || small.Pipeline.String() != "double" || small.Input != "16" {
		t.Errorf("got %+v (%v)", small, err)
	}
}

func TestAnInvalidInputIsExplained(t *testing.T) {
	idle := pipeline.MustDefine[struct{}](pipeline.Info{Name: "idle"}, nil)
	compiler, _ := calculator("add")
	var err error
	compiler.Runner, err = run.New[*sum]("sum", run.Simple(idle, func(*sum) {}), run.Verify(func(*sum) error { return errors.New("it is odd") }))
	passes, buildErr := pipeline.Build(func(b *pipeline.Builder) { b.Add(idle) })
	if err != nil || buildErr != nil {
		t.Fatal(err, buildErr)
	}
	if _, err := debug.Trace(context.Background(), compiler, passes, "1"); err == nil || !strings.Contains(err.Error(), "it is odd") {
		t.Errorf("Trace: %v", err)
	}
	if small, err := debug.Reduce(context.Background(), compiler, passes, "1", nil); err != nil || !strings.Contains(small.Failure, "it is odd") {
		t.Errorf("Reduce: %+v, %v", small, err)
	}
}
