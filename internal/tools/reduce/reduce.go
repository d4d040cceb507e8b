// Package reduce finds the smallest pipeline that fails as a user's command does.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"runtime"
	"time"

	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// Config says what counts as the failure. By default it is that the tool ends in the
// same way, and with the same first error.
type Config struct {
	Test    string         // a shell command that judges the tool's output
	Match   *regexp.Regexp // must match what the tool prints or, with a Test, what that prints
	Timeout time.Duration  // for each run; a run that reaches it hangs
	Workers int            // 0 for one on each processor
	SaveDir string         // where to save a reproducer, if anywhere

	Progress func(runs, passes int)
}

// Result is the smallest pipeline that was seen to fail.
type Result struct {
	Pipeline job.Pipeline
	Failure  string // how it fails, as "the tool died of SIGSEGV"
	Guilty   int    // the index of the pass to blame; -1 if there is none, or it is not known
	Saved    *Saved
}

// NoFailure is the error for a command that cannot be reduced.
type NoFailure struct {
	Reason, Hint string
	Messages     string // what the tool or the test said, if that explains it
}

func (e *NoFailure) Error() string { return e.Reason }

// How often a failure must show before it is believed: at the start, and again for
// the result, which a lucky trial may have led to.
const (
	firstRuns = 3
	lastRuns  = 2
)

// A smaller pipeline can hang where the user's did not. Without a limit of the
// user's, a trial may take this many times as long as the first run, but no less
// than minTimeout.
const (
	timeoutFactor = 20
	minTimeout    = 10 * time.Second
)

type reducer struct {
	Config
	job     *job.Job
	timeout time.Duration
	first   outcome
}

// Reduce shrinks the job's pipeline. Once the failure is established, the result
// is not nil even beside an error, such as that of ctx, and holds the best so far.
func Reduce(ctx context.Context, j *job.Job, config Config) (*Result, error) {
	r := &reducer{Config: config, job: j, timeout: config.Timeout}
	r.Workers = cmp.Or(r.Workers, runtime.GOMAXPROCS(0))
	if err := r.prepareSaving(); err != nil {
		return nil, err
	}
	r.progress(j.Pipeline)
	if err := r.establish(ctx); err != nil {
		return nil, err
	}

	s := &shrinker{
		judge: r.judge, expand: j.Expand, workers: r.Workers,
		best: j.Pipeline, verdicts: map[string]verdict{j.Pipeline.String(): bad},
	}
	s.changed = func() { r.progress(s.best) }
	err := s.shrink(ctx)
	result := &Result{Pipeline: s.best, Failure: r.describe(), Guilty: -1}
	if err != nil {
		return result, err
	}
	if err := r.confirm(ctx, job.Run{Pipeline: &s.best}, lastRuns); err != nil {
		if isNoFailure(err) {
			return nil, err
		}
		return result, err
	}
	result.Guilty = s.guilty()
	if r.SaveDir != "" {
		result.Saved, err = r.save(ctx, s.best, result.Guilty)
	}
	return result, err
}

func isNoFailure(err error) bool {
	var none *NoFailure
	return errors.As(err, &none)
}

func (r *reducer) progress(best job.Pipeline) {
	if r.Progress != nil {
		r.Progress(r.job.Starts(), len(best.Steps()))
	}
}

func (r *reducer) judge(ctx context.Context, p job.Pipeline) (verdict, error) {
	o, err := r.observe(ctx, job.Run{Pipeline: &p})
	if err != nil {
		return unclear, err
	}
	return r.compare(o), nil
}

// establish runs the user's command, and makes sure that it fails every time.
func (r *reducer) establish(ctx context.Context) error {
	var err error
	if r.first, err = r.observe(ctx, job.Run{}); err != nil {
		return err
	}
	r.timeout = cmp.Or(r.timeout, max(timeoutFactor*r.first.elapsed, minTimeout))
	if r.fails(r.first) {
		// This also shows that the pipeline as text means what the user's flags do.
		return r.confirm(ctx, job.Run{Pipeline: &r.job.Pipeline}, firstRuns-1)
	}
	for range firstRuns - 1 {
		o, err := r.observe(ctx, job.Run{})
		if err != nil {
			return err
		}
		if r.fails(o) {
			return r.flaky()
		}
	}
	return r.doesNotFail()
}

// confirm makes sure that a run fails in the same way each time.
func (r *reducer) confirm(ctx context.Context, run job.Run, times int) error {
	return job.Each(times, r.Workers, func(int) error {
		o, err := r.observe(ctx, run)
		if err == nil && r.compare(o) != bad {
			return r.flaky()
		}
		return err
	})
}

func (r *reducer) flaky() error {
	hint := "make it fail every time, or say with --match what the failures share"
	switch {
	case r.first.tool.How == process.Hung || r.first.test.How == process.Hung:
		hint = "give a --timeout well above the time of a good run"
	case !r.job.IsLLVM():
		hint += "; --mlir-disable-threading may help"
	}
	return &NoFailure{Reason: "the command fails only sometimes, or not always in the same way", Hint: hint}
}

func (r *reducer) doesNotFail() error {
	first := r.first
	switch {
	case r.Test != "" && !first.tool.OK():
		return &NoFailure{
			Reason: "the test has nothing to judge, as the tool " + first.tool.String(),
			Hint:   "leave out --test to reduce that failure", Messages: first.messages,
		}
	case first.test.Status == cannotTell:
		return &NoFailure{
			Reason: "the test cannot tell for the whole pipeline: it " + first.test.String(),
			Hint:   "it must fail for the whole pipeline, with another status", Messages: first.messages,
		}
	case first.test.OK():
		return &NoFailure{Reason: "the command does not fail: the test passes", Hint: "the test must end with a status other than 0 for a wrong result"}
	case r.Match != nil:
		return &NoFailure{Reason: "the command does not fail in that way: nothing that it prints matches --match", Messages: first.messages}
	}
	return &NoFailure{Reason: "the command does not fail", Hint: "for a wrong result give --test or --match, and for a slow pass --timeout"}
}
