// Package results makes a compiler whose failure is that passes change what a program does.
package results

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"regexp"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Config says how programs are run and compared.
type Config struct {
	Entry     string
	Tolerance float64
	Target    lower.Config  // for MLIR
	Limit     time.Duration // for a run of the program; 0 means one that goes by the first
}

// Compiler runs a program without the passes and with them. If it cannot tell, as for a
// program that does not run or does not do the same each time, its outcome is trial.Abstained.
type Compiler struct {
	*job.Job
	Config
	runner *runner

	guards      []guard  // those that the user's program passes
	undefined   int      // how many undefined values it spells out
	strayStatus bool     // see runnable
	baselines   sync.Map // from the hash of a program to its baseline
}

// Wrong is the ending of a trial whose program behaves differently.
var Wrong = trial.Ending{How: trial.Failed, Who: "the program", Words: "gives another result with the passes than without"}

// Unsuited is the error for a program whose results cannot be compared.
type Unsuited struct{ Reason, Messages string }

func (e *Unsuited) Error() string { return "the results cannot be compared: " + e.Reason }

var errUnsteady = &Unsuited{Reason: "two runs without the passes differ, so the program may print a time, or memory that it never wrote"}

// New makes sure that the job's program runs, and does the same each time.
func New(ctx context.Context, j *job.Job, config Config) (*Compiler, error) {
	c := &Compiler{Job: j, Config: config}
	var err error
	if c.runner, err = newRunner(ctx, j, config.Entry, config.Target); err != nil {
		return nil, err
	}
	first, err := c.measure(ctx, j.Input())
	if errors.Is(err, errUnsteady) {
		c.runner.addresses = regexp.MustCompile(anyAddress)
		first, err = c.measure(ctx, j.Input())
	}
	if err != nil {
		return nil, err
	}
	c.undefined, c.strayStatus = first.undefined, first.program.strayStatus
	c.Limit = cmp.Or(c.Limit, trial.LimitForProgram(first.elapsed))
	for _, g := range c.allGuards() {
		if passes, err := g.passes(ctx, first); err != nil {
			return nil, err
		} else if passes {
			c.guards = append(c.guards, g)
		}
	}
	return c, nil
}

// baseline is what a program does without the passes.
type baseline struct {
	Behaviour
	source    trial.IR
	program   *runnable
	elapsed   time.Duration
	undefined int
}

var undefinedValue = lazy.Regexp(`\b(?:undef|poison)\b`)

// measure runs a program twice. Its error is an *Unsuited if the program is at fault.
func (c *Compiler) measure(ctx context.Context, in trial.IR) (*baseline, error) {
	printed, err := c.Print(ctx, c.Pipeline.First(0), in)
	if err != nil || !printed.OK() {
		return nil, cmp.Or[error](err, &Unsuited{"the tool cannot read the input", printed.Messages})
	}
	text, err := trial.Read(printed.IR)
	if printed.Discard(); err != nil {
		return nil, err
	}
	b := &baseline{source: trial.Text(text), undefined: len(undefinedValue().FindAll(text, -1))}
	var whyNot string
	if b.program, whyNot, err = c.runner.prepare(ctx, b.source); b.program == nil {
		return nil, cmp.Or[error](err, &Unsuited{Reason: whyNot})
	}
	var outcome trial.Outcome
	if b.Behaviour, outcome, err = c.runner.run(ctx, b.program, plainly, c.Limit); err != nil {
		return nil, err
	}
	if b.elapsed = outcome.Elapsed; runnerFailed(outcome) || !outcome.OK() && outcome.Ending.How != trial.Failed {
		return nil, &Unsuited{"without the passes, the program " + outcome.Ending.String(), outcome.Messages}
	}
	again, _, err := c.runner.run(ctx, b.program, otherMemory, c.Limit)
	if err == nil && Difference(b.Behaviour, again, c.Tolerance) != "" {
		err = errUnsteady
	}
	return b, err
}

// runnerFailed reports whether a program was not run. A status is a result for lli, but with a
// message it is the runner's own.
func runnerFailed(o trial.Outcome) bool { return o.Ending.How == trial.Failed && o.Messages != "" }

// Addresses returns the pattern of what is left out of a result, for Go and for sed -E.
func (c *Compiler) Addresses() string { return c.runner.addresses.String() }

// IgnoresNumbers reports whether that is every long hexadecimal number.
func (c *Compiler) IgnoresNumbers() bool { return c.Addresses() == anyAddress }

// IgnoresStatus reports whether the exit status of the user's program is no part of its result.
func (c *Compiler) IgnoresStatus() bool { return c.strayStatus }

// baselineOf returns nil for a program that must not be judged.
func (c *Compiler) baselineOf(ctx context.Context, in trial.IR) (*baseline, error) {
	text, err := trial.Read(in)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(text)
	if known, ok := c.baselines.Load(key); ok {
		return known.(*baseline), nil
	}
	b, err := c.measure(ctx, in)
	if unsuited := (*Unsuited)(nil); errors.As(err, &unsuited) {
		b, err = nil, nil
	}
	if err == nil {
		c.baselines.Store(key, b)
	}
	return b, err
}

// Try implements trial.Compiler.
func (c *Compiler) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	cannotTell := trial.Outcome{Ending: trial.Abstained}
	started := time.Now()
	want, err := c.baselineOf(ctx, in)
	// llvm-reduce can change what the entry returns, and with it what a result consists of.
	if err != nil || want == nil || want.undefined > c.undefined || want.program.strayStatus != c.strayStatus {
		return cannotTell, err
	}
	program, outcome, err := c.compile(ctx, p, in)
	if program == nil {
		cannotTell.Messages = outcome.Messages
		return cannotTell, err
	}
	got, ran, err := c.runner.run(ctx, program, plainly, c.Limit)
	if runnerFailed(ran) {
		cannotTell.Messages = "after the passes, the program cannot be run\n" + ran.Messages
		return cannotTell, err
	}
	outcome = trial.Outcome{Ending: trial.Success, Messages: Difference(want.Behaviour, got, c.Tolerance), Elapsed: time.Since(started)}
	if err != nil || outcome.Messages == "" {
		return outcome, err
	}
	for _, g := range c.guards {
		if passes, err := g.passes(ctx, want); err != nil || !passes {
			return cannotTell, err
		}
	}
	outcome.Ending = Wrong
	return outcome, nil
}

// compile returns the program after the passes, or else nil and an outcome that says why not.
func (c *Compiler) compile(ctx context.Context, p passtree.Pipeline, in trial.IR) (*runnable, trial.Outcome, error) {
	outcome, err := c.Print(ctx, p, in)
	if err != nil || !outcome.OK() {
		outcome.Messages = outcome.Ending.Sentence() + "\n" + outcome.Messages
		return nil, outcome, err
	}
	program, whyNot, err := c.runner.prepare(ctx, outcome.IR)
	outcome.Messages = "after the passes, " + whyNot
	return program, outcome, err
}

// AsTyped implements trial.Controlled.
func (c *Compiler) AsTyped(ctx context.Context) (trial.Outcome, error) {
	return c.Try(ctx, c.Pipeline, c.Input())
}

// Commands returns two pipes that run the input, without the passes and with them. The first
// command of each has the word input in the place of its file.
func (c *Compiler) Commands(ctx context.Context, p passtree.Pipeline, in trial.IR, input trial.File) (pipes [2][][]string, libraries []string, err error) {
	for i, passes := range []passtree.Pipeline{p.First(0), p} {
		program, outcome, err := c.compile(ctx, passes, in)
		if program == nil {
			return pipes, nil, cmp.Or(err, errors.New(outcome.Messages))
		}
		pipes[i] = [][]string{c.Words(&passes, input)}
		if len(program.lowering.Nodes) > 0 {
			pipes[i] = append(pipes[i], c.Words(&program.lowering, "-"))
		}
		pipes[i] = append(pipes[i], append(program.command, plainly.level))
	}
	return pipes, c.runner.runtime, nil
}
