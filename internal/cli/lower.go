package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/safefile"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/cli/show"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/tools/prove"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// lowering is one run of `pipeopt lower`.
type lowering struct {
	*app
	to     []string
	json   bool
	budget time.Duration
}

const toUsage = "--to takes dialects, as in --to llvm,nvvm"

func areDialects(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !syntax.IsName(name) || strings.Contains(name, ".") })
}

func (a *app) lowerCommand() *cobra.Command {
	c := &lowering{app: a}
	cmd := &cobra.Command{
		Use:   "lower [flags] -- PROGRAM ARG...",
		Short: "Find a pipeline that lowers the input",
		Long: `Search for passes that take the input of an MLIR tool to the wanted dialects, and print
them as one line. The command need have no passes; those that it has are kept where they can be.

A result for llvm must translate and call no missing function, and one for emitc must
compile. It exits with 1 if no pipeline is found, and prints the one that got furthest.`,
		Example: `  pipeopt lower -- mlir-opt model.mlir
  pipeopt lower --to emitc -- mlir-opt in.mlir --canonicalize
  mlir-opt in.mlir -p "$(pipeopt lower -- mlir-opt in.mlir)"`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&c.to, "to", []string{"llvm"}, "the `DIALECTS` to end in")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.DurationVar(&c.budget, "budget", 0, "end the search after this `TIME`, with the best so far; also --timeout")
	commands.AlsoNamed(cmd, "budget", "timeout")
	return cmd
}

func (c *lowering) run(cmd *cobra.Command, args []string) error {
	switch {
	case c.budget < 0:
		return console.UsageError(cmd, "--budget cannot be negative")
	case !areDialects(c.to):
		return console.UsageError(cmd, toUsage)
	}
	return c.withJob(cmd, args, job.Options{MayLackPasses: true}, c.lower)
}

func (c *lowering) lower(ctx context.Context, j *job.Job) error {
	compiler, err := instrument.Compiler(ctx, j)
	if err != nil {
		return err
	}
	if err := checkDialects(ctx, j, c.to); err != nil {
		return err
	}
	limited := ctx
	if c.budget > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.budget)
		defer cancel()
	}
	line := console.NewStatusLine(c.Stderr)
	target := targetOf(j, c.to)
	target.Progress = line.Show
	result, err := lower.Search(limited, j.Case(compiler, 0), target)
	line.Show("")
	if ctx.Err() != nil && result != nil {
		c.Stderr.Printf("Interrupted. This is the best so far.\n")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		c.Stderr.Printf("The time is up.\n")
		if err = nil; result == nil {
			err = console.Exit(console.ExitInvalid)
		}
	}
	if result == nil {
		return err
	}
	if c.json {
		err = cmp.Or(err, console.WriteJSON(c.Stdout, loweredJSONOf(result, c.to)))
	} else {
		c.Stdout.Result(result.Pipeline.String() + "\n")
	}
	show.Lowered(c.Stderr, result, c.to)
	if err == nil && !result.Lowered() {
		return console.Exit(console.ExitInvalid)
	}
	return err
}

// checkDialects spares a search for a misspelt target. Any other name may be that of an unregistered dialect.
func checkDialects(ctx context.Context, j *job.Job, to []string) error {
	help, err := j.Help(ctx)
	if err != nil {
		return err
	}
	known := help.Dialects()
	for _, name := range to {
		if meant := suggest.Nearest(name, known); meant != "" && !slices.Contains(known, name) && !j.Has("allow-unregistered-dialect") {
			return report.Fail(report.BadValue, "did you mean "+printable.Quote(meant)+"?", "the tool has no dialect %s", printable.Quote(name))
		}
	}
	return nil
}

func targetOf(j *job.Job, to []string) lower.Config {
	return lower.Config{To: to, Prove: prove.For(j, to), SaveScript: saveScript}
}

// saveScript keeps a script where it outlasts the command, under a name that goes by its text.
func saveScript(name, text string) (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	path := filepath.Join(dir, "pipeopt", "scripts", name+"-"+content.Bytes([]byte(text))[:8]+".mlir")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, safefile.Write(path, []byte(text))
}

// loweredJSON is the output of `lower --json`.
type loweredJSON struct {
	To        []string          `json:"to"`
	Lowered   bool              `json:"lowered"`
	Pipeline  string            `json:"pipeline"`
	Passes    []loweredPassJSON `json:"passes"`
	Dropped   []string          `json:"dropped,omitempty"`
	Left      trial.Counts      `json:"left"`
	Problem   string            `json:"problem,omitempty"`
	Needs     []string          `json:"needs,omitempty"`
	Unchecked []string          `json:"unchecked,omitempty"`
}

type loweredPassJSON struct {
	Name  string `json:"name"`
	Text  string `json:"text"`
	Added bool   `json:"added"`
	Why   string `json:"why"`
}

func loweredJSONOf(r *lower.Result, to []string) loweredJSON {
	out := loweredJSON{
		To: to, Lowered: r.Lowered(), Pipeline: r.Pipeline.String(), Passes: []loweredPassJSON{},
		Left: r.Left, Problem: r.Problem, Needs: r.Needs, Unchecked: r.Unchecked,
	}
	for _, pass := range r.Passes {
		out.Passes = append(out.Passes, loweredPassJSON{pass.Pass.Name, pass.String(), pass.Added, pass.Why})
	}
	for _, step := range r.Dropped {
		out.Dropped = append(out.Dropped, step.String())
	}
	return out
}
