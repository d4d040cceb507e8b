package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/bugreport"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/tools/shrink"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// report shrinks the IR, and saves the best that there is when that ends or is interrupted.
func (c *reduction) report(ctx context.Context, t target, result *reduce.Result, folder *bugreport.Folder) error {
	j := t.link.Job
	start := reduce.Small{Pipeline: result.Pipeline, Input: result.Input()}
	var kept trial.File
	cut, err := result.Cut(ctx, func(ir trial.IR) (trial.IR, error) {
		kept = trial.File(j.NewFile())
		return kept, trial.Write(ir, kept.Path())
	})
	switch {
	case err == nil:
		start = reduce.Small{Pipeline: result.Pipeline.Without(0, cut), Input: kept}
	case ctx.Err() == nil:
		return fmt.Errorf("nothing is saved: %w", err)
	}
	small, err := c.shrink(ctx, j, result, start)
	c.line.Show("")
	var cannot *reduce.CannotShrink
	if errors.As(err, &cannot) {
		c.Stderr.Printf("The IR is not shrunk: %s.\n", printable.Line(cannot.Reason))
	} else if err != nil && ctx.Err() == nil {
		return err
	}

	failure := bugreport.Failure{
		Sentence: result.Failure, Before: start.Input, Small: small.Input, Test: c.test, ShowsIn: result.ShowsIn,
		Pipe: append([][]string{j.Words(&small.Pipeline, folder.Input())}, t.link.Tail...),
	}
	if limit, hangs := result.Hangs(); hangs {
		failure.Hangs = limit
	}
	if t.results != nil {
		pipes, libraries, err := t.results.Commands(context.WithoutCancel(ctx), small.Pipeline, small.Input, folder.Input())
		if err != nil {
			return err
		}
		failure.Reference, failure.Pipe, failure.Libraries, failure.Caveat = pipes[0], pipes[1], libraries, t.results.Caveat()
		failure.Addresses, failure.IgnoresStatus = t.results.Addresses(), t.results.IgnoresStatus()
	}
	saved, err := folder.Save(ctx, failure)
	if err != nil {
		return err
	}
	c.explainFolder(folder, result, cut, failure, saved, ctx.Err() != nil)
	return ctx.Err()
}

func (c *reduction) shrink(ctx context.Context, j *job.Job, result *reduce.Result, start reduce.Small) (reduce.Small, error) {
	plain, shrinker := trial.Compiler(j), reduce.Shrinker(shrink.MLIR)
	var err error
	if j.Family() == cmdline.Opt {
		shrinker, err = shrink.LLVM(j)
	} else {
		plain = instrument.Surveyor(j)
	}
	if err != nil {
		return start, err
	}
	// The shrinker only reads and prints IR, which takes the bare tool.
	withTool := func(ctx context.Context, subject trial.Case, adopt reduce.Adopt) error {
		subject.Compiler = plain
		return shrinker(ctx, subject, adopt)
	}
	return result.ShrinkIR(ctx, start, withTool, func(lines int) {
		c.line.Show(fmt.Sprintf("%s of IR left after %s", console.Count(lines, "line", "lines"), console.Count(j.Starts(), "run", "runs")))
	})
}

func (c *reduction) explainFolder(folder *bugreport.Folder, result *reduce.Result, cut int, failure bugreport.Failure, saved bugreport.Saved, interrupted bool) {
	what := "the input"
	if steps := result.Pipeline.Steps(); 0 <= cut && cut < len(steps) {
		what = "the IR before " + steps[cut].Pass.Name
	}
	if cut < result.Guilty {
		what += ", as the failure does not survive a later cut"
	}
	lines := func(ir trial.IR) string {
		text, _ := trial.Read(ir) // it has just been saved
		return console.Count(bytes.Count(bytes.TrimSpace(text), []byte("\n"))+1, "line", "lines")
	}
	c.Stderr.Printf("%s holds %s, in %s. %s has %s, and %s is the report to paste.\n", printable.Line(folder.Before), printable.Line(what),
		lines(failure.Before), printable.Line(folder.Reduced), lines(failure.Small), printable.Line(folder.Report))
	switch {
	case interrupted:
		c.Stderr.Printf("Interrupted, so the IR is only the smallest so far, and %s was not checked:\n", printable.Line(folder.Script))
	case saved.Confirmed && c.match != "":
		c.Stderr.Printf("%s was run in another folder, and prints a match there too:\n", printable.Line(folder.Script))
	case saved.Confirmed:
		c.Stderr.Printf("%s was run in another folder, and fails there too:\n", printable.Line(folder.Script))
	default:
		c.Stderr.Printf("%s was not seen to fail in that way in another folder; it may need a file that the command does not name:\n", printable.Line(folder.Script))
	}
	c.Stderr.Quote(saved.Command)
	if failure.Caveat != "" {
		c.Stderr.Printf("%s\n", failure.Caveat)
	}
}
