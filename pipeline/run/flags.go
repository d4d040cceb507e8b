package run

import (
	"context"
	"flag"
	"io"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Flags are the usual flags of a driver, for package flag. The zero value is ready, and
// the fields may also be set without any flag.
type Flags struct {
	Passes           string // set it before Bind for a default
	PrintAfterAll    bool
	PrintAfterChange bool
	TimePasses       bool

	Output io.Writer // for warnings, IR and times; nil for standard error
}

// Bind defines --passes, --print-after-all, --print-after-change and --time-passes.
func (f *Flags) Bind(set *flag.FlagSet) {
	if set == nil {
		return
	}
	set.StringVar(&f.Passes, "passes", f.Passes, "run the passes of this `SPEC`")
	set.BoolVar(&f.PrintAfterAll, "print-after-all", f.PrintAfterAll, "show the IR after each pass")
	set.BoolVar(&f.PrintAfterChange, "print-after-change", f.PrintAfterChange, "show the IR after each pass that changed it")
	set.BoolVar(&f.TimePasses, "time-passes", f.TimePasses, "show the time and the statistics of each pass")
}

// Parse returns the pipeline of --passes, and prints its warnings. That of no text is nil,
// which runs nothing.
func (f *Flags) Parse(registry *pipeline.Registry) (*pipeline.Pipeline, error) {
	if f.Passes == "" {
		return nil, nil
	}
	warn := func(d diag.Diagnostic) { d.Print(f.output()) }
	return registry.Parse(f.Passes, pipeline.Filename("--passes"), pipeline.OnWarning(warn))
}

// Hooks returns the hooks for one run, which print what the flags ask for. Printing IR turns
// [Incremental] off.
func (f *Flags) Hooks() Hooks {
	prints := f.PrintAfterAll || f.PrintAfterChange
	h := Hooks{Concurrent: true, NoIncremental: prints}
	var timer Timer
	if f.TimePasses {
		h.reused = timer.addReuse
		h.end = func() error { return f.write(timer.String()) }
	}
	h.After = func(ctx context.Context, e Event) error {
		var err error
		if f.TimePasses {
			err = timer.add(ctx, e)
		}
		// The IR of a pass that failed may be in no state to be printed.
		if err != nil || e.Err != nil || !f.PrintAfterAll && (!f.PrintAfterChange || !e.changedItself) {
			return err
		}
		text := "// after " + e.Step.Name() + e.at.on() + "\n" + strings.TrimSuffix(e.at.text(), "\n") + "\n"
		return inOrder(ctx, func() error { return f.write(text) })
	}
	return h
}

func (f *Flags) output() io.Writer {
	if f.Output == nil {
		return os.Stderr
	}
	return f.Output
}

func (f *Flags) write(text string) error {
	_, err := io.WriteString(f.output(), text)
	return err
}
