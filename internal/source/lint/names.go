package lint

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// mostSuggestions is how many unknown passes of a run are compared with all known
// names, which takes far longer than the rest of a check.
const mostSuggestions = 1000

// resolve parses a pipeline and decides what its unknown passes are: errors, or a
// reason to skip it. A pass that an upgrade has removed is always an error.
func (f *file) resolve(s subject) (nodes []*model.Node, found []diag.Diagnostic, why *doubt) {
	t := s.tool
	unknownNames := &f.unknownNames
	if f.trial != nil { // what is mended in a file must not depend on other files
		unknownNames = &f.trial.unknownNames
	}
	suggests := *unknownNames < mostSuggestions
	nodes, found = s.diagnose(s.to, s.lenient || !suggests)
	for _, d := range found {
		if isUnknownPass(d) && d.Code != report.NotInCatalog {
			*unknownNames++
		}
	}
	added := 0
	walk(nodes, "", func(n *model.Node, _ string) {
		switch {
		case n.Anchor || n.Entry != nil || hasAt(found, n.At.Start):
		case added == report.Most: // as many as the resolver would show
		case !s.lenient && !t.mayHave(n.Name):
			added++
			found = append(found, unknownPass(n.Name, n.At))
		default:
			if why == nil {
				why = &doubt{UnknownPass, printable.Quote(n.Name) + " is not in " + t.Name}
			}
			if became, known := t.retired(n.Name); known && n.At.Start >= 0 {
				added++
				found = append(found, removedPass(n.Name, n.At, t, "the tool", became.Hint()))
			} else if s.nearMisses && *unknownNames < mostSuggestions {
				*unknownNames++
				found = append(found, nearMiss(s, n)...)
			}
		}
	})
	if s.lenient || t.isIncomplete() || s.to != t.real.to {
		// This also catches a pass of a built-in system that has the name of the lost one.
		for _, lost := range s.lostPasses() {
			found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Start.Offset == lost.Start.Offset })
			found = append(found, lost)
		}
	}
	return nodes, found, why
}

func isUnknownPass(d diag.Diagnostic) bool {
	return d.Option == "" && (d.Code == report.UnknownPass || d.Code == report.NotInCatalog || d.Code == report.NearMiss)
}

func unknownPass(name string, at report.Span) diag.Diagnostic {
	d := failure(at, report.UnknownPass, "unknown pass "+printable.Quote(name))
	d.Pass = name
	return d
}

// removedPass warns of a pass that upstream has lost, where the program may have its own.
func removedPass(name string, at report.Span, t *tool, program, hint string) diag.Diagnostic {
	d := warning(at, report.RemovedPass, printable.Quote(name)+" is gone from "+t.Name+", and so from "+program+" unless that declares it")
	d.Pass = name
	d.Hint = hint
	return d
}

// nearMiss warns of a pass that may be the project's own, but looks like a slip of the pen.
func nearMiss(s subject, n *model.Node) []diag.Diagnostic {
	limit := min(1+len(n.Name)/20, 2)
	for _, name := range s.to.Names() {
		if n.At.Start >= 0 && suggest.Distance(n.Name, name, limit) <= limit {
			d := warning(n.At, report.NearMiss, printable.Quote(n.Name)+" is not in "+s.tool.Name)
			d.Pass = n.Name
			d.Hint = "did you mean " + printable.Quote(name) + "?"
			return []diag.Diagnostic{d}
		}
	}
	return nil
}

// lostPasses returns an error for each use of a pass that the upgrade removes.
func (s subject) lostPasses() []diag.Diagnostic {
	t := s.tool
	if t.upgrade == nil {
		return nil
	}
	words := strings.FieldsFunc(s.text.String(), func(r rune) bool { return strings.ContainsRune(" \t\n,(){}<>=\"'/#", r) })
	if !slices.ContainsFunc(words, func(word string) bool { return t.hasLost(strings.TrimLeft(word, "-")) }) {
		return nil
	}
	_, found := s.diagnose(t.real.to, false)
	var lost []diag.Diagnostic
	for _, d := range found {
		if isUnknownPass(d) && t.hasLost(d.Pass) {
			removed := unknownPass(d.Pass, report.Span{Start: d.Start.Offset, End: d.End.Offset})
			if became, known := t.retired(d.Pass); known { // a guess by spelling would mislead
				removed.Hint = became.Hint()
				removed.Edit = d.Edit
			}
			lost = append(lost, removed)
		}
	}
	return lost
}

// wasKnown reports whether the release that the files were written for has the pass
// or the option that a diagnostic is about. The upgrade has then explained it.
func (t *tool) wasKnown(d diag.Diagnostic) bool {
	if t.from == nil {
		return false
	}
	entry := t.real.from.Lookup(d.Pass)
	return entry != nil && (d.Option == "" || entry.Lookup(d.Option) != nil)
}
