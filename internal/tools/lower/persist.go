package lower

import (
	"context"
	"fmt"
	"slices"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// The bounds of a search that finds nothing.
const (
	mostLessons  = 12 // times that every pass is tried
	mostSetbacks = 3  // lessons in a row that lead no further
)

// ending is an attempt with where it has led.
type ending struct {
	attempt
	way
}

// persist varies an attempt that has failed. It leaves out each rule in turn, and learns new
// ones where the furthest of those variants got stuck.
func (s *search) persist(ctx context.Context, a attempt) (bool, error) {
	var open []ending
	for lessons, setbacks := 0, 0; ; lessons++ {
		before := s.best
		endings, done, err := s.vary(ctx, a)
		if done || err != nil {
			return done, err
		}
		if setbacks++; isFurther(s.best, before) || lessons == 0 {
			setbacks = 0
		}
		open = slices.DeleteFunc(append(endings, open...), func(e ending) bool { return s.stuckAt(e.way) == nil })
		if len(open) == 0 || lessons == mostLessons || setbacks == mostSetbacks {
			return false, nil
		}
		furthest := open[0]
		for _, e := range open {
			if isFurther(e.way, furthest.way) {
				furthest = e
			}
		}
		if err := s.learnAt(ctx, s.stuckAt(furthest.way), furthest.end().left); err != nil {
			return false, err
		}
		a = furthest.attempt
	}
}

// vary tries an attempt, and then the same without each rule that it has taken.
func (s *search) vary(ctx context.Context, a attempt) (endings []ending, done bool, err error) {
	w, done, err := s.try(ctx, a)
	endings = []ending{{a, w}}
	for i := len(w.moves) - 1; i >= 0 && !done && err == nil; i-- {
		if r := w.moves[i].rule; r != nil && s.hasRival(r, w.before(i)) {
			other := ending{attempt: a}
			other.banned = append(slices.Clip(a.banned), r)
			other.way, done, err = s.try(ctx, other.attempt)
			endings = append(endings, other)
		}
	}
	return endings, done, err
}

// hasRival reports whether a search could do without a rule at a state. That takes another
// rule for the same work, unless the rule is a mere guess or is not for particular operations.
func (s *search) hasRival(r *rule, at *state) bool {
	if r.lowers == anyOp || r.sign != "" || r.learnt && r.to != "" {
		return true
	}
	ops := slices.DeleteFunc(at.left.LargestFirst(), func(op string) bool { return !r.names(op) })
	return slices.ContainsFunc(s.rules, func(other *rule) bool {
		return other != r && (!other.learnt || other.to == "") && slices.ContainsFunc(ops, other.names)
	})
}

// stuckAt returns the state of a way at which to try every pass, or nil if that has been done.
// That is where a rule of the table first failed, or where an operation first came that stays
// to the end and that no rule is for, or else the end.
func (s *search) stuckAt(w way) *state {
	hasFailed := func(at *state) bool {
		return slices.ContainsFunc(s.rules, func(r *rule) bool {
			to, tried := at.after[r.step().String()]
			return tried && to == nil && !r.learnt
		})
	}
	isForeign := func(op string) bool {
		return w.end().left[op] > 0 && !slices.ContainsFunc(s.rules, func(r *rule) bool { return !r.learnt && r.names(op) })
	}
	hasForeign := func(at *state) bool { return slices.ContainsFunc(at.left.LargestFirst(), isForeign) }
	// What comes before the last rule that was learnt has been looked into.
	start := 0
	for i, m := range w.moves {
		if m.rule != nil && m.rule.learnt && m.rule.to == "" {
			start = i + 1
		}
	}
	for _, isStuck := range []func(*state) bool{hasFailed, hasForeign, func(at *state) bool { return at == w.end() }} {
		for i := start; i <= len(w.moves); i++ {
			if at := w.before(i); isStuck(at) {
				if !at.learnt && len(at.left) > 0 {
					return at
				}
				break
			}
		}
	}
	return nil
}

// learnAt tries every pass on a state, and makes rules of those that remove what is left in the end.
func (s *search) learnAt(ctx context.Context, at *state, left trial.Counts) error {
	at.learnt = true
	c := s.subject
	c.Input = at.ir
	lesson, err := Learn(ctx, c, at.ops, at.left, func(done, total int) {
		s.Progress(fmt.Sprintf("%d operations left; trying every pass, %d of %d", at.left.Total(), done, total))
	})
	if err != nil && !trial.IsRefusal(err) {
		return err
	}
	if err == nil {
		s.adopt(lesson.rulesFor(left, s.To))
	}
	return nil
}

// adopt puts rules after those learnt earlier, and before the table's. One rule stands for each
// pass, so that a ban holds for all that it lowers.
func (s *search) adopt(rules []*rule) {
	for _, r := range rules {
		if at := slices.IndexFunc(s.learnt, func(known *rule) bool { return known.pass == r.pass }); at >= 0 {
			s.learnt[at].lowers += " " + r.lowers
		} else if !slices.ContainsFunc(s.rules, func(known *rule) bool { return known.pass == r.pass && known.names(r.lowers) }) {
			s.rules = slices.Insert(s.rules, len(s.learnt), r)
			s.learnt = append(s.learnt, r)
		}
	}
}

// rulesFor returns a rule for each of the best passes that remove all of an operation.
func (l *Lesson) rulesFor(left trial.Counts, to []string) []*rule {
	const choices = 2 // so that there is another if the first leads nowhere
	var rules []*rule
	made := map[string]bool{} // the dialects that lowering another one brings
	for choice := range choices {
		for _, op := range left.LargestFirst() {
			ranked := slices.DeleteFunc(l.Rank(op, to), func(step passtree.Step) bool {
				e := l.effects[step.Pass.Name]
				return e.ops[op] > 0 || e.folded[op] == 0 || routeOf(op, l.ops, e.ops, to) == detour
			})
			if choice >= len(ranked) {
				continue
			}
			r := &rule{pass: ranked[choice].Pass.Name, lowers: op, learnt: true}
			if anchors := ranked[choice].Anchors; anchors != nil {
				r.anchor = anchors[0].Name
			}
			rules = append(rules, r)
			for dialect := range l.effects[r.pass].ops.Beyond(l.ops).ByDialect() {
				made[dialect] = made[dialect] || dialect != trial.DialectOf(op)
			}
		}
	}
	isLower := func(r *rule) bool { return made[trial.DialectOf(r.lowers)] }
	higher := slices.DeleteFunc(slices.Clone(rules), isLower)
	return append(higher, slices.DeleteFunc(rules, func(r *rule) bool { return !isLower(r) })...)
}
