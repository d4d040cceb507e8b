package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/cli/show"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/store"
	search "github.com/pipeopt/pipeopt/internal/tools/tune"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/tune"
)

// tuning is one run of `pipeopt tune`.
type tuning struct {
	*app
	vary                 []string
	measure, timed, html string
	json                 bool
	timeout              time.Duration
	config               search.Config
	where                storeFlags
}

func (a *app) tuneCommand() *cobra.Command {
	c := &tuning{app: a}
	cmd := &cobra.Command{
		Use:   "tune --vary WHAT... {--measure COMMAND | --time COMMAND} [flags] -- PROGRAM ARG...",
		Short: "Find the passes and options that give the best result",
		Long: `Compile with other passes and options, measure each output, and print the best pipeline as
one line. If none is clearly better than your own, that is printed.

COMMAND runs in a shell, with the tool's output on standard input. Lower is better, and a
status other than 0 rules the candidate out. WHAT is one of:

  PASS                   with and without it; PASS#2 is only its second occurrence
  PASS:OPTION            every value of a boolean, an enum or a declared range
  PASS:OPTION=VALUES     1..16, or doubling as 1..128*2, or 2|4|8; commas part a list's items`,
		Example: `  pipeopt tune --vary 'affine-loop-tile:tile-sizes=1..64*2,1..64*2' --time mlir-runner -- mlir-opt in.mlir -p "$PIPELINE"
  pipeopt tune --vary licm --vary gvn:pre --measure 'llc | wc -c' -- opt in.ll -passes="$PASSES"`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&c.vary, "vary", nil, "vary `WHAT`; repeatable")
	flags.StringVar(&c.measure, "measure", "", "the score is the number on the last line that this `COMMAND` prints")
	flags.StringVar(&c.timed, "time", "", "the score is the seconds that this `COMMAND` takes")
	flags.IntVar(&c.config.Trials, "trials", 0, "compile at most `N` candidates (default 40, or 10000 with --budget)")
	flags.DurationVar(&c.config.Budget, "budget", 0, "end the search after this `TIME`, with the best so far")
	flags.Uint64Var(&c.config.Seed, "seed", 0, "make the random choices from `N`")
	flags.DurationVar(&c.timeout, "timeout", 0, "count a compile or a measurement as hung after this `TIME`")
	flags.IntVarP(&c.config.Workers, "jobs", "j", 0, "run at most `N` compiles at once (default one for each processor)")
	flags.BoolVar(&c.json, "json", false, "print JSON, with every trial")
	flags.StringVar(&c.html, "html", "", "write a page with a plot to `FILE`")
	commands.FlagsTake(cmd, commands.Files, "html")
	c.where.bindLocal(cmd)
	c.where.bindRemote(cmd)
	return cmd
}

func (c *tuning) run(cmd *cobra.Command, args []string) error {
	switch {
	case len(c.vary) == 0:
		return console.UsageError(cmd, "say what to vary, as in --vary cse")
	case (c.measure == "") == (c.timed == ""):
		return console.UsageError(cmd, "give one of --measure and --time, with a command")
	case cmd.Flag("trials").Changed && (c.config.Trials < 1 || c.config.Trials > search.MaxTrials):
		return console.UsageError(cmd, "--trials takes 1 to %d", search.MaxTrials)
	case c.timeout < 0 || c.config.Budget < 0 || c.config.Workers < 0:
		return console.UsageError(cmd, "--timeout, --budget and --jobs cannot be negative")
	case c.html == "-":
		return console.UsageError(cmd, "--html takes a file, as standard output has the pipeline")
	}
	launcher, err := c.launcher(cmd)
	if err != nil {
		return err
	}
	return c.withJob(cmd, args, job.Options{}, func(ctx context.Context, j *job.Job) error {
		j.Guard(job.PathsInShell(c.measure + c.timed)...)
		space, err := c.spaceOf(ctx, j, args[0])
		if err == nil {
			err = errors.Join(job.CheckSyntax(ctx, c.measure+c.timed), j.Protect(c.html))
		}
		if err != nil {
			return err
		}
		c.config.Measure = func(ctx context.Context, output trial.IR) (float64, trial.Outcome, error) {
			return c.score(ctx, j, output)
		}
		line := console.NewStatusLine(c.Stderr)
		c.config.Progress = func(r *search.Result) { line.Show(progressOf(r)) }
		result, err := search.Search(ctx, j.Case(j.Through(launcher), c.timeout), search.SpaceOf(space), c.config)
		line.Show("")
		if none := (*search.NoBaseline)(nil); errors.As(err, &none) {
			c.showFailure(none.Reason, none.Messages, "")
			return console.Exit(console.ExitInvalid)
		}
		if result == nil || err != nil && ctx.Err() == nil {
			return err
		}
		return cmp.Or(c.report(j, result), err)
	})
}

// launcher returns the start of a `pipeopt run` with the same cache and catalog.
func (c *tuning) launcher(cmd *cobra.Command) ([]string, error) {
	if _, err := c.where.open(func(error) {}); err != nil && !errors.Is(err, store.ErrNoFolder) {
		return nil, err
	}
	self, err := os.Executable()
	words := []string{self, "run", "--" + onlyCachedFlag}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains([]string{"cache-dir", "max-size", "remote", "remote-read-only", "catalog"}, flag.Name) {
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return append(words, "--"), err
}

func (c *tuning) spaceOf(ctx context.Context, j *job.Job, program string) (*tune.Space, error) {
	selected, err := c.Selected()
	if err != nil {
		return nil, err
	}
	fit := c.Shelf.For(release.Program{Name: program, Version: func() string { return j.Version(ctx) }}, nil)
	if selected != nil || !fit.Own {
		fit = c.Shelf.For(release.Program{Name: program}, selected)
	}
	registry, err := pipeline.NewRegistry(model.HoldTable(fit.Passes()))
	if err != nil {
		return nil, err
	}
	own, err := registry.Parse(j.Pipeline.String(), pipeline.AllowUnknown()) // the tool has taken the names
	if err != nil {
		return nil, err
	}
	return tune.NewSpace(own, c.vary...)
}

func (c *tuning) score(ctx context.Context, j *job.Job, output trial.IR) (float64, trial.Outcome, error) {
	outcome, err := j.Pipe(ctx, c.measure+c.timed, output)
	if err != nil || !outcome.OK() || c.timed != "" {
		return outcome.Elapsed.Seconds(), outcome, err
	}
	printed, err := trial.Read(outcome.IR)
	text := strings.TrimSpace(string(printed))
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	var numbers []float64
	for _, word := range strings.Fields(lastLine) {
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) != 1 {
		outcome.Ending = trial.Ending{How: trial.Failed, Words: "must print one number on its last line, which is " + printable.Quote(lastLine)}
		return 0, outcome, err
	}
	return numbers[0], outcome, err
}

func progressOf(r *search.Result) string {
	if r.Round > 0 {
		return fmt.Sprintf("measuring the leaders again, round %d of %d", r.Round, search.Rounds)
	}
	return fmt.Sprintf("%s; the best so far measures %s, and yours %s",
		console.Count(r.Compiled, "trial", "trials"), search.Number(r.Best().Score()), search.Number(r.Own().Score()))
}

func (c *tuning) report(j *job.Job, r *search.Result) (err error) {
	reduceCommand := ""
	crashes := r.With(search.Crashed)
	if len(crashes) > 0 {
		reduceCommand = c.Program + " reduce -o bug -- " + j.CommandLine(&crashes[0].Passes, "")
	}
	if c.json {
		err = console.WriteJSON(c.Stdout, tunedJSONOf(r, reduceCommand))
	} else {
		c.Stdout.Result(r.Best().Text + "\n")
	}
	show.Tuned(c.Stderr, r)
	for _, fate := range []search.Fate{search.Invalid, search.Failed, search.Crashed, search.Hung, search.Unmeasured} {
		if out := r.With(fate); len(out) > 0 {
			c.Stderr.Printf("Trial %d, with %s, is ruled out: %s\n", out[0].Number, printable.Line(r.Describe(out[0])), printable.Line(out[0].Problem))
		}
	}
	if len(crashes) > 0 {
		c.Stderr.Printf("This makes a bug report of the first crash:\n  %s\n", printable.Line(reduceCommand))
	}
	if c.html == "" || err != nil {
		return err
	}
	return c.writePage(c.html, func(w io.Writer) error { return r.WriteHTML(w, j.CommandLine(nil, "")) })
}
