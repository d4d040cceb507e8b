package cached

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/tools/store"
	"github.com/pipeopt/pipeopt/internal/tools/watch"
)

// An attempt is one run of the tool, with what was seen of it.
type attempt struct {
	stdout, stderr tap
	ending         process.Ending
	watched        bool
	audit
	file *os.File // the output, once it has been opened for storing
}

func (a *attempt) discard() {
	a.stdout.discard()
	a.stderr.discard()
	if a.file != nil {
		a.file.Close()
	}
}

// compile runs the tool, and stores its result if that is sound. With an entry, it
// compares the result with that.
func (r *run) compile(entry *store.Entry) (process.Ending, error) {
	a := &attempt{audit: audit{job: r.job}, stdout: tap{to: r.streams.stdout}, stderr: tap{to: r.streams.stderr}}
	defer a.discard()
	command, err := r.tapped(a)
	if err != nil {
		return r.uncached(refuse(UnusableOutput, "no pseudo-terminal can stand in for the terminal: %v", err))
	}
	err = r.start(a, command)

	if passErr := errors.Join(a.stdout.passErr, a.stderr.passErr); passErr != nil {
		return r.afterLostOutput(a, passErr)
	}
	if a.ending == (process.Ending{}) { // as for a script without "#!", which a shell would run
		return r.uncached(refuse(UnknownTool, "%v", err))
	}
	if !a.ending.OK() {
		r.failed(a, entry)
		return a.ending, nil
	}

	fresh, refusal := r.collect(a)
	if entry != nil && fresh.file != nil {
		return r.verify(entry, fresh, a, refusal), nil
	}
	if refusal != nil {
		r.note(refusal)
		return a.ending, nil
	}
	r.Store.Count(store.Miss)
	r.Store.Put(context.Background(), r.nameFor(fresh, a), fresh.sections()...)
	return a.ending, nil
}

// tapped returns the command with its streams led through the attempt's taps.
func (r *run) tapped(a *attempt) (process.Command, error) {
	stdout, err := a.stdout.open()
	if err != nil || r.streams.merged {
		return r.command(stdout, stdout), err
	}
	stderr, err := a.stderr.open()
	return r.command(stdout, stderr), err
}

func (r *run) start(a *attempt, command process.Command) (err error) {
	defer signals.SurviveClosedPipes()()
	defer a.stdout.finish()
	defer a.stderr.finish()
	start := func() {
		var ran process.Result
		ran, err = process.Transparent(command)
		a.ending = ran.Ending
	}
	if r.isVouched {
		start()
		return err
	}
	a.watched = watch.Children(start, func(access watch.Access) {
		if a.observe(access); a.refusal != nil && r.OnlyCached {
			os.Exit(notCached.Status) // the tool waits for an answer, so the access is never made
		}
	})
	return err
}

// afterLostOutput ends a run whose output could not be passed on as the tool alone
// would have ended it.
func (r *run) afterLostOutput(a *attempt, err error) (process.Ending, error) {
	ending, closed := process.EndingOfClosedPipe(err)
	if !closed {
		r.streams.stdoutDone, r.streams.stderrDone = a.stdout.passed, a.stderr.passed
		return r.uncached(refuse(UnusableOutput, "%v", err))
	}
	r.Store.Count(store.Failure)
	if a.ending.OK() { // it had written all to the tap's pipe
		return ending, nil
	}
	return a.ending, nil
}

func (r *run) failed(a *attempt, entry *store.Entry) {
	r.Store.Count(store.Failure)
	// The tools remove an unfinished output when they are interrupted. But a signal to
	// the process group reaches the tool twice, and the second can end it before that.
	if a.ending.Interrupted() && r.output != nil && r.output.written() != nil {
		_ = os.Remove(r.output.path) // as the tool would, in silence
	}
	if entry != nil && !a.ending.Interrupted() {
		r.differs(entry, "it holds a success, but the tool "+a.ending.String())
	}
}

// collect returns the result of a successful run, which is zero if it cannot be had,
// and any reason not to store it.
func (r *run) collect(a *attempt) (result, *Refusal) {
	if err := errors.Join(a.stdout.keepErr, a.stderr.keepErr); err != nil {
		return result{}, refuse(UnusableOutput, "what the tool printed cannot be kept: %v", err)
	}
	if refusal := r.recheck(); refusal != nil {
		return result{}, cmp.Or(a.refusal, refusal)
	}
	fresh := result{
		file:     store.Bytes(nil),
		captured: captured{a.stdout.kept.Section(), a.stderr.kept.Section(), r.streams.merged},
	}
	if r.output != nil {
		info := r.output.written()
		if info == nil {
			return result{}, cmp.Or(a.refusal, refuse(UnusableOutput, "the tool did not write %s", quote(r.output.path)))
		}
		var err error
		if a.file, err = os.Open(r.output.path); err != nil {
			return result{}, refuse(UnusableOutput, "%v", err)
		}
		fresh.file = io.NewSectionReader(steadyFile{a.file, info}, 0, info.Size())
	}
	switch {
	case r.isVouched:
		return fresh, r.doubtVouched(fresh.captured)
	case a.refusal == nil && !a.watched:
		return fresh, refuse(Unwatched, "the tool cannot be watched here, so what it reads is not known; --tool-id vouches for it")
	}
	return fresh, a.refusal
}

// verify compares a fresh result with the stored one, and replaces that if it differs.
func (r *run) verify(entry *store.Entry, fresh result, a *attempt, refusal *Refusal) process.Ending {
	differences := fresh.differences(resultOf(entry))
	if len(differences) == 0 {
		r.Store.Count(entry.Event())
		r.explain("hit %s, verified", r.key)
		return success
	}
	r.Store.Count(store.Miss)
	r.differs(entry, strings.Join(differences, " and "))
	if refusal == nil {
		r.Store.Put(context.Background(), r.nameFor(fresh, a), fresh.sections()...)
	}
	return process.Ending{How: process.Exited, Status: statusDiffers}
}

func (r *run) differs(entry *store.Entry, what string) {
	r.Store.Count(store.Difference)
	r.Store.Remove(entry.Name)
	r.say("verify: the stored result for %s differs from this run's: %s", r.key, what)
}
