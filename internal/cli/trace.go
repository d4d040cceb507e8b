package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/cli/show"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/chain"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/trace"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// tracing is one run of `pipeopt trace`.
type tracing struct {
	*app
	config        trace.Config
	timeout       time.Duration
	json          bool
	dumpDir, html string
}

func (a *app) traceCommand() *cobra.Command {
	c := &tracing{app: a}
	cmd := &cobra.Command{
		Use:   "trace [flags] {-- PROGRAM ARG... | -c PIPE | TEST}",
		Short: "Show what each pass does to the IR",
		Long: `Run a command, a reproducer, a pipe or a lit test, and show for each pass its time, whether
it ran, whether it changed the IR, and the operations that came and went. The tool is opt,
or one built on mlir-opt. The command's own output file is not written.

It exits with 1 if the tool fails, or if --to finds an operation that is left.`,
		Example: `  pipeopt trace -- mlir-opt in.mlir --lower-affine --canonicalize
  pipeopt trace --to llvm -- mlir-opt in.mlir --pass-pipeline="$PIPELINE"
  pipeopt trace --html trace.html -- opt -O2 in.ll`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.StringSliceVar(&c.config.Target.To, "to", nil, "explain each operation that is left outside these `DIALECTS`, and find passes that lower it")
	flags.StringVar(&c.dumpDir, "dump-dir", "", "write the IR after each pass to `DIR`")
	flags.StringVar(&c.html, "html", "", "write a page that shows the IR before and after each pass to `FILE`")
	flags.DurationVar(&c.timeout, "timeout", 0, "count a run as hung after this `TIME`, such as 10s")
	bindPipe(cmd)
	commands.FlagsTake(cmd, commands.Files, "dump-dir", "html")
	return cmd
}

func (c *tracing) run(cmd *cobra.Command, args []string) error {
	switch {
	case c.timeout < 0:
		return console.UsageError(cmd, "--timeout cannot be negative")
	case cmd.Flag("to").Changed && !areDialects(c.config.Target.To):
		return console.UsageError(cmd, toUsage)
	case c.html == "-":
		return console.UsageError(cmd, "--html takes a file, as standard output has the table")
	}
	pipes, isPipe, err := pipesOf(cmd, args)
	if err != nil {
		return err
	}
	if isPipe {
		return c.withChain(cmd, pipes, c.timeout, job.Options{}, func(ctx context.Context, whole *chain.Chain) error {
			return c.trace(ctx, whole.Links, whole.CommandLine(whole.Case(0).Pipeline), whole.Failure)
		})
	}
	return c.withJob(cmd, args, job.Options{MayLackPasses: c.config.Target.To != nil}, func(ctx context.Context, j *job.Job) error {
		return c.trace(ctx, []chain.Link{{Job: j}}, j.CommandLine(nil, ""), trial.Outcome{})
	})
}

// record traces each tool in turn. --to is about the last one of MLIR.
func (c *tracing) record(ctx context.Context, links []chain.Link) (whole *trace.Report, err error) {
	judged := len(links) - 1
	for judged > 0 && links[judged].Family() == cmdline.Opt {
		judged--
	}
	for i, link := range links {
		compiler, err := instrument.Compiler(ctx, link.Job)
		if err != nil {
			return nil, err
		}
		config := trace.Config{Progress: c.config.Progress}
		if i == judged && c.config.Target.To != nil {
			if err := checkDialects(ctx, link.Job, c.config.Target.To); err != nil {
				return nil, err
			}
			config.Target = targetOf(link.Job, c.config.Target.To)
		}
		report, err := trace.Run(ctx, link.Case(compiler, c.timeout), config)
		if err != nil {
			return nil, err
		}
		whole = whole.Then(report, cmdline.BaseName(link.Words(nil, "")[0]))
	}
	return whole, nil
}

// trace shows the passes of some tools. end is how their pipe has ended, if they are in one.
func (c *tracing) trace(ctx context.Context, links []chain.Link, command string, end trial.Outcome) error {
	j := links[0].Job
	if err := j.Protect(c.html); err != nil {
		return err
	}
	line := console.NewStatusLine(c.Stderr)
	doing := "starting"
	c.config.Progress = func(p trace.Progress) {
		doing = p.Doing
		if p.Total > 0 {
			doing += fmt.Sprintf(" %d of %d", p.Done, p.Total)
		}
		if p.Pass != "" {
			doing += ", " + printable.Quote(p.Pass)
		}
		line.Show(doing)
	}
	report, err := c.record(ctx, links)
	line.Show("")
	if ctx.Err() != nil {
		c.showFailure("interrupted at: "+doing, "", "with --timeout, a pass that hangs is shown as one that fails")
	}
	if err != nil {
		return err
	}
	report.Command = command
	if end.Ending.Who != "" && !end.OK() && report.Failure == nil {
		report.Failure, report.Messages = &trace.Failure{Ending: end.Ending}, end.Messages
	}

	if c.json {
		err = console.WriteJSON(c.Stdout, traceJSONOf(report))
	} else {
		show.Trace(c.Stdout, report)
	}
	if err != nil {
		return err
	}
	if len(c.config.Target.To) > 0 && report.Lowering == nil {
		c.Stderr.Printf("--to has nothing to judge, as the tool failed.\n")
	}
	if c.dumpDir != "" || c.html != "" {
		line.Show("writing files")
		err = c.writeFiles(ctx, j, report)
		line.Show("")
	}
	somethingLeft := report.Lowering != nil && !report.Lowering.Holds()
	if err == nil && (report.Failure != nil || somethingLeft) {
		return console.Exit(console.ExitInvalid)
	}
	return err
}

func (c *tracing) writeFiles(ctx context.Context, j *job.Job, report *trace.Report) error {
	if c.dumpDir != "" {
		if err := report.Dump(ctx, c.dumpDir, j.Extension(), j.Protect); err != nil {
			return err
		}
	}
	if c.html == "" {
		return nil
	}
	return c.writePage(c.html, func(w io.Writer) error { return report.WriteHTML(ctx, w) })
}
