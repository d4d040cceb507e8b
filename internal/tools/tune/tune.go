// Package tune searches a space of pipelines for the one whose output measures lowest.
package tune

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// The trials that are made if no limit is given, and the most that can be asked for.
const (
	DefaultTrials = 40
	MaxTrials     = 10_000
)

const (
	// More candidates at once would be chosen without knowing each other's results.
	mostBlindBatch = 4
	// A search ends after so many candidates in a row that are invalid or have a known key.
	mostFreeInARow = 1000
	// After so many, the model is stuck among them, and chance does better.
	mostFreeLearnt = 20
)

// Config says how to search.
type Config struct {
	// Measure scores an output. An outcome that is not OK rules the candidate out.
	Measure func(ctx context.Context, output trial.IR) (float64, trial.Outcome, error)

	Trials  int           // the most candidates to compile; 0 for DefaultTrials or, with a budget, MaxTrials
	Budget  time.Duration // after which no candidate is started; 0 for none
	Seed    uint64
	Workers int // that compile at once; 0 for one for each processor

	Progress func(*Result) // may be nil
}

// NoBaseline says why there is nothing to compare candidates with.
type NoBaseline struct{ Reason, Messages string }

func (e *NoBaseline) Error() string { return e.Reason }

type search struct {
	Config
	subject      trial.Case
	measureLimit time.Duration
	result       *Result
	byKey        map[string]*Trial
	byOutput     map[string]*Trial
	leaders      []*Trial // the best so far, whose outputs are kept
}

// Search measures the user's own pipeline, and then candidates from the space. The error is a
// *NoBaseline if the user's own fails. If ctx ends after that, the result so far comes with its error.
func Search(ctx context.Context, subject trial.Case, space Space, config Config) (*Result, error) {
	if config.Budget > 0 {
		config.Trials = cmp.Or(config.Trials, MaxTrials)
	}
	config.Trials = cmp.Or(config.Trials, DefaultTrials)
	config.Workers = cmp.Or(config.Workers, runtime.GOMAXPROCS(0))
	s := &search{
		Config: config, subject: subject, measureLimit: subject.Limit,
		result: &Result{Space: space}, byKey: map[string]*Trial{}, byOutput: map[string]*Trial{},
	}
	started := time.Now()
	if err := s.tryOwn(ctx); err != nil {
		return nil, err
	}
	err := s.explore(ctx, func() bool { return s.Budget > 0 && time.Since(started) >= s.Budget })
	if err == nil {
		err = s.holdFinal(ctx)
	}
	return s.result, err
}

// tryOwn makes the control run, and sets the time limits by it.
func (s *search) tryOwn(ctx context.Context) error {
	own := &Trial{Candidate: s.result.Space.Own}
	asTyped, err := s.subject.Control(ctx)
	if err != nil {
		return err
	}
	if !asTyped.OK() {
		return &NoBaseline{Reason: "the pipeline fails before it is varied: " + asTyped.Ending.Sentence(), Messages: asTyped.Messages}
	}
	s.subject.Limit = cmp.Or(s.subject.Limit, trial.LimitAfter(asTyped.Elapsed))
	asRead, err := s.subject.With(own.Passes).Try(ctx)
	if err != nil {
		return err
	}
	if !asRead.OK() {
		return &NoBaseline{Reason: "the pipeline works as it is typed, but not in its canonical text " + own.Text, Messages: asRead.Messages}
	}
	if err := s.checkReading(ctx, asTyped, asRead); err != nil {
		return err
	}
	if err := s.score(ctx, own, asTyped); err != nil {
		return err
	}
	if own.Fate != Measured {
		return &NoBaseline{Reason: "your own pipeline cannot be measured: " + own.Problem, Messages: own.Messages}
	}
	s.measureLimit = cmp.Or(s.measureLimit, trial.LimitAfter(own.took))
	s.byKey[own.Key] = own
	s.record(own)
	return nil
}

// checkReading makes sure that the canonical text, which all candidates come from, does what the
// typed command does. That cannot be seen if the command's own output varies.
func (s *search) checkReading(ctx context.Context, asTyped, asRead trial.Outcome) error {
	defer asRead.Discard()
	same, err := sameOutput(asTyped, asRead)
	if same || err != nil {
		return err
	}
	again, err := s.subject.Control(ctx)
	if err != nil || !again.OK() {
		return err
	}
	defer again.Discard()
	if steady, err := sameOutput(asTyped, again); !steady || err != nil {
		return err
	}
	return &NoBaseline{Reason: "the pipeline gives another output as it is typed than in its canonical text " + s.result.Space.Own.Text}
}

func sameOutput(a, b trial.Outcome) (bool, error) {
	first, firstErr := digestOf(a.IR)
	second, secondErr := digestOf(b.IR)
	return first == second, cmp.Or(firstErr, secondErr)
}

func (s *search) explore(ctx context.Context, timeIsUp func() bool) error {
	space := s.result.Space
	chooser := newChooser(space, s.Seed)
	// With a budget, even a small space is tried in the most promising order.
	learn := s.Budget > 0 || space.Size() > uint64(s.Trials)
	batchSize := s.Workers
	if learn {
		batchSize = min(batchSize, mostBlindBatch)
	}
	for free := 0; !timeIsUp(); {
		var batch []*Trial
		fresh := 0
		for fresh < min(batchSize, s.Trials-s.result.Compiled) && free < mostFreeInARow && ctx.Err() == nil && !timeIsUp() {
			chosen := chooser.next(learn && free < mostFreeLearnt)
			if chosen == nil {
				break
			}
			t := s.propose(chosen)
			batch = append(batch, t)
			if free++; t.needsCompile() {
				fresh, free = fresh+1, 0
			}
		}
		if err := s.try(ctx, batch, timeIsUp); err != nil || len(batch) == 0 {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}

// propose returns the trial of a point, with its fate if that costs nothing.
func (s *search) propose(chosen *observation) *Trial {
	t := &Trial{Values: s.result.Space.values(chosen.point), observation: chosen}
	var err error
	if t.Candidate, err = s.result.Space.Build(t.Values); err != nil {
		t.Fate, t.Problem, chosen.score = Invalid, err.Error(), math.Inf(1)
	} else if t.SameAs = s.byKey[t.Key]; t.SameAs != nil {
		t.Fate = SameKey
	} else {
		s.byKey[t.Key] = t
	}
	return t
}

func (t *Trial) needsCompile() bool { return t.Fate == "" }

// try compiles a batch in parallel, and only then measures it, so that a measurement runs alone.
func (s *search) try(ctx context.Context, batch []*Trial, timeIsUp func() bool) error {
	outcomes := make([]trial.Outcome, len(batch))
	err := parallel.Each(len(batch), s.Workers, func(i int) (err error) {
		if batch[i].needsCompile() {
			outcomes[i], err = s.subject.With(batch[i].Passes).Try(ctx)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, t := range batch {
		if t.needsCompile() {
			if timeIsUp() {
				break
			}
			if err := s.score(ctx, t, outcomes[i]); err != nil {
				return err
			}
			s.result.Compiled++
		}
		t.observation.score = t.Score()
		s.record(t)
	}
	return nil
}

// score gives a compiled candidate its fate.
func (s *search) score(ctx context.Context, t *Trial, compiled trial.Outcome) error {
	if !compiled.OK() {
		t.Fate = map[trial.How]Fate{trial.Failed: Failed, trial.Crashed: Crashed, trial.Hung: Hung}[compiled.Ending.How]
		t.Problem, t.Messages = compiled.Ending.Sentence(), trial.Shorten(compiled.Messages)
		compiled.Discard()
		return nil
	}
	digest, err := digestOf(compiled.IR)
	if err != nil {
		return err
	}
	if t.SameAs = s.byOutput[digest]; t.SameAs != nil {
		t.Fate = SameOutput
		compiled.Discard()
		return nil
	}
	t.Fate, t.compiled, s.byOutput[digest] = Measured, compiled, t
	t.first, err = s.measure(ctx, t)
	return err
}

// measure rules the candidate out if its measurement fails.
func (s *search) measure(ctx context.Context, t *Trial) (score float64, err error) {
	outcome, err := trial.Within(ctx, s.measureLimit, func(ctx context.Context) (outcome trial.Outcome, err error) {
		score, outcome, err = s.Measure(ctx, t.compiled.IR)
		return outcome, err
	})
	if outcome.OK() && (math.IsNaN(score) || math.IsInf(score, 0)) {
		outcome.Ending = trial.Ending{How: trial.Failed, Words: "gave no finite number"}
	}
	if t.took = outcome.Elapsed; err == nil && !outcome.OK() {
		t.Fate, t.Problem, t.Messages = Unmeasured, "the measurement "+outcome.Ending.Words, trial.Shorten(outcome.Messages)
		if outcome.Ending.How == trial.Hung {
			t.Fate = Hung
		}
	}
	return score, err
}

func (s *search) record(t *Trial) {
	t.Number = len(s.result.Trials)
	s.result.Trials = append(s.result.Trials, t)
	if t.Fate == Measured || t.Fate == Unmeasured {
		s.freeOutputs(t)
	}
	s.report()
}

func (s *search) report() {
	if s.Progress != nil {
		s.Progress(s.result)
	}
}

// freeOutputs keeps only those that the final may need.
func (s *search) freeOutputs(latest *Trial) {
	s.leaders = append(s.leaders, latest)
	slices.SortStableFunc(s.leaders, func(a, b *Trial) int { return cmp.Compare(a.Score(), b.Score()) })
	if len(s.leaders) <= finalists {
		return
	}
	if last := s.leaders[finalists]; last != s.result.Own() {
		last.compiled.Discard()
		last.compiled = trial.Outcome{}
	}
	s.leaders = s.leaders[:finalists]
}

func digestOf(ir trial.IR) (string, error) {
	if ir == nil {
		return "", errors.New("the compiler gave no output")
	}
	text, err := ir.Open()
	if err != nil {
		return "", err
	}
	defer text.Close()
	return content.Reader(text)
}
