package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// changedJobs warns of the passes that now leave work to others which the pipeline
// lacks. after is empty if the pipeline has errors in the new release.
func (u *upgradeCheck) changedJobs(s subject, before, after []*model.Node) []diag.Diagnostic {
	var passes []use
	var names []string
	walk(before, "", func(n *model.Node, parent string) {
		if !n.Anchor {
			passes = append(passes, use{n, parent})
			names = append(names, n.Name)
		}
	})
	var found []diag.Diagnostic
	for _, job := range u.jobs {
		i := slices.Index(names, job.Pass)
		if i < 0 || passes[i].Entry == nil || passes[i].At.Start < 0 {
			continue
		}
		has := func(name string) bool { return slices.Contains(names, name) }
		missing := slices.DeleteFunc(slices.Clone(job.Add), has)
		_, optedOut := passes[i].value(job.Unless)
		if len(missing) == 0 || optedOut || slices.ContainsFunc(job.Instead, has) {
			continue
		}
		d := warning(passes[i].At, report.ChangedJob, fmt.Sprintf("in %s, `%s` no longer %s, as it does in %s", u.to, job.Pass, job.Work, u.from))
		d.Pass = job.Pass
		if after != nil && keepsTheCode(job, passes[i:]) {
			d.Edit = s.addPasses(passes[i].Node, job.Add)
			missing = job.Add // one that runs elsewhere does not see the same IR
		}
		d.Hint = "if the IR needs that, add `" + strings.Join(missing, "` and `") + "` after it"
		found = append(found, d)
	}
	return found
}

// keepsTheCode reports whether the passes that a job change adds are certain to restore
// what the first of the given passes did.
func keepsTheCode(job migration.JobChange, passes []use) bool {
	first := passes[0]
	if _, given := first.value("index-bitwidth"); given { // the added passes would need it too
		return false
	}
	return slices.ContainsFunc(passes[1:], func(later use) bool { return later.Name == job.CertainBefore && later.parent == first.parent })
}

// flagEnd returns the end of the flag that names n, or false if n is not given as a flag.
func (s subject) flagEnd(n *model.Node) (int, bool) {
	start := 0
	for _, flag := range s.flags {
		if s.nested && n.At.Start == start+len(flag)-len(strings.TrimLeft(flag, "-")) {
			return start + len(flag), true
		}
		start += len(flag) + 1
	}
	return 0, false
}

// addPasses returns the edit that runs further passes straight after n.
func (s subject) addPasses(n *model.Node, names []string) diag.Edit {
	end, isFlag := s.flagEnd(n)
	if !isFlag {
		return report.Replace(report.Span{Start: n.End, End: n.End}, ","+strings.Join(names, ","))
	}
	text := s.text.String()
	dashes := " " + text[len(strings.TrimRight(text[:n.At.Start], "-")):n.At.Start]
	return report.Replace(report.Span{Start: end, End: end}, dashes+strings.Join(names, dashes))
}

// addOption returns the edit that gives n one more option, in front of those that it has.
func (s subject) addOption(n *model.Node, option string) diag.Edit {
	insert := func(at int, text string) diag.Edit { return report.Replace(report.Span{Start: at, End: at}, text) }
	end, isFlag := s.flagEnd(n)
	if !isFlag {
		end = n.End
	}
	rest := s.text.String()[n.At.End:end]
	switch {
	case rest == "" && isFlag:
		return insert(end, "="+option)
	case rest == "":
		return insert(end, "{"+option+"}")
	case rest == "=" || rest == "{}":
		return insert(n.At.End+1, option)
	case rest[0] == '=' || rest[0] == '{':
		// The edit takes in the next character, so that it lands inside any quotes.
		_, size := utf8.DecodeRuneInString(rest[1:])
		return report.Replace(report.Span{Start: n.At.End + 1, End: n.At.End + 1 + size}, option+" "+rest[1:1+size])
	}
	return diag.Edit{}
}
