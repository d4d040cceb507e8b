package lower

import (
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

func (r *rule) step() passtree.Step {
	step := passtree.Step{Pass: passtree.Node{Name: r.pass}}
	if r.options != "" {
		step.Pass.Groups = []passtree.Group{{Options: strings.Fields(r.options)}}
	}
	if r.anchor != "" {
		step.Anchors = []passtree.Node{passtree.Nest(r.anchor)}
	}
	return step
}

// names reports whether the rule is for an operation by its name, and not just for any.
func (r *rule) names(op string) bool {
	for _, pattern := range strings.Fields(r.lowers) {
		if matched, _ := path.Match(pattern, op); matched && pattern != anyOp { // the patterns are well formed
			return true
		}
	}
	return false
}

// suits reports whether the rule may lower something that is left in a state.
func (r *rule) suits(s *state) bool {
	return (r.sign == "" || s.signs[r.sign]) && (r.lowers == anyOp || slices.ContainsFunc(s.left.LargestFirst(), r.names))
}

// rulesFor returns those of upstream's rules that a tool can follow towards a target.
func rulesFor(passes []trial.Listed, to []string) []*rule {
	var rules []*rule
	for i := range upstreamRules {
		r := &upstreamRules[i]
		if (r.to == "" || slices.Contains(to, r.to)) && !slices.Contains(to, r.spares) && slices.ContainsFunc(passes, r.isOf) {
			rules = append(rules, r)
		}
	}
	// A project's last step is commonly named after its dialect and the target, as fir-to-llvm-ir is.
	var named []*rule
	for _, pass := range passes {
		words := wordsOf(pass.Name)
		at := slices.Index(words, "to")
		if at > 0 && at+1 < len(words) && slices.Contains(to, words[at+1]) && stageOf(pass.Name) < 0 && worthTrying(pass) && !isForElsewhere(pass.Name, "", to) {
			named = append(named, &rule{pass: pass.Name, lowers: words[at-1] + ".*", to: words[at+1], learnt: true})
		}
	}
	cleanUp := slices.IndexFunc(rules, func(r *rule) bool { return r.pass == reconcile || r.lowers == anyOp && r.sign == "" })
	if cleanUp < 0 {
		cleanUp = len(rules)
	}
	return slices.Insert(rules, cleanUp, named...)
}

// hasWorked reports whether a step has removed all of some operation that the rule is for.
func (r *rule) hasWorked(before, after *state) bool {
	return slices.ContainsFunc(before.left.LargestFirst(), func(op string) bool { return r.names(op) && after.ops[op] == 0 })
}

func (r *rule) isOf(pass trial.Listed) bool {
	lacks := func(option string) bool {
		name, _, _ := strings.Cut(option, "=")
		return !slices.Contains(pass.Options, name)
	}
	return pass.Name == r.pass && !slices.ContainsFunc(strings.Fields(r.options), lacks)
}

// stageOf returns the index among upstream's rules from which a pass may run, or -1 if the
// table lacks it or it may run anywhere.
func stageOf(pass string) int {
	if pass == canonicalize || pass == interpreter {
		return -1
	}
	return slices.IndexFunc(upstreamRules, func(r rule) bool { return r.pass == pass })
}

// comesBefore reports whether a rule belongs before a stage. Of those that were learnt, all but a last step do.
func (r *rule) comesBefore(stage int) bool {
	for i := range upstreamRules[stage:] {
		if later := &upstreamRules[stage+i]; later == r || later.lowers == r.lowers && i == 0 {
			return false
		}
	}
	return !r.learnt || r.to == ""
}
