package trial_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/tools/trace"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// editor is a compiler with no process and no further ability. Its IR is a word, and
// its passes edit that.
type editor struct{}

func (editor) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	text, err := trial.Read(in)
	word := string(text)
	for _, step := range p.Steps() {
		switch step.Pass.Name {
		case "upper":
			word = strings.ToUpper(word)
		case "double":
			word += word
		case "hang":
			<-ctx.Done()
			return trial.Outcome{Messages: "thinking"}, ctx.Err()
		case "fussy":
			if len(word) > 2 {
				return trial.Outcome{Ending: trial.Ending{How: trial.Failed, Words: "gave up"}, Messages: "error: too long"}, nil
			}
		}
	}
	return trial.Outcome{IR: trial.Text(word), Ending: trial.Ending{How: trial.Succeeded}}, err
}

func caseOf(passes ...string) trial.Case {
	c := trial.Case{Compiler: editor{}, Input: trial.Text("ab")}
	for _, name := range passes {
		c.Pipeline.Nodes = append(c.Pipeline.Nodes, passtree.Node{Name: name})
	}
	return c
}

func TestTheLimitIsAnOutcomeAndAnInterruptIsAnError(t *testing.T) {
	c := caseOf("hang")
	c.Limit = time.Millisecond
	if outcome, err := c.Try(context.Background()); err != nil || outcome.Ending != trial.TimedOut || outcome.Messages != "thinking" {
		t.Errorf("got %+v, %v", outcome, err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := c.Try(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnyCompilerCanBeTraced(t *testing.T) {
	report, err := trace.Run(context.Background(), caseOf("upper", "upper", "double", "fussy", "upper"), trace.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, pass := range report.Passes {
		ir, _ := trial.Read(pass.After.IR)
		got = append(got, fmt.Sprintf("%s %s", pass.Status(), ir))
	}
	if want := []string{"changed AB", "no change AB", "changed ABAB", "failed ABAB"}; !slices.Equal(got, want) || report.Notes != nil {
		t.Errorf("got %q %s", got, report.Notes)
	}
}

func TestAnyCompilerCanBeReduced(t *testing.T) {
	ctx := context.Background()
	result, err := reduce.Reduce(ctx, caseOf("upper", "fussy", "double", "upper", "fussy", "upper"), reduce.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var kept trial.IR
	cut, err := result.Cut(ctx, func(ir trial.IR) (trial.IR, error) {
		kept = ir
		return ir, nil
	})
	if result.Pipeline.String() != "double,fussy" || result.Guilty != 1 || cut != 1 || kept != trial.Text("abab") || err != nil {
		t.Errorf("got %s, cut at %d on %s, %v", result.Pipeline, cut, kept, err)
	}
}

func TestComplaintsLoseTheirPlaces(t *testing.T) {
	for messages, want := range map[string]string{
		"a.mlir:3:5: error: failed to legalize 'x.y'\n  x.y\n":                        "failed to legalize 'x.y'",
		"<unknown>:0: error: Parser:1:162: error: 'csx' does not refer to a pass\r\n": "'csx' does not refer to a pass",
		"a:1:1: error: first\nopt: A.cpp:9: int f(): Assertion `p' failed.\n":         "Assertion `p' failed.",
		"LLVM ERROR: bad %12 at 0x7f3a\n":                                             "LLVM ERROR: bad %12 at 0x7f3a",
		"/usr/bin/opt-22: unknown pass name 'x'\n":                                    "unknown pass name 'x'",
	} {
		if got := trial.Complaints(messages); len(got) == 0 || got[0] != want {
			t.Errorf("%q: got %q", messages, got)
		}
	}
}
