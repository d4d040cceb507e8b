package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// changedJobs warns of the passes that now leave work to others which the pipeline
// lacks.
func (u *upgradeCheck) changedJobs(s subject, before []*model.Node) []diag.Diagnostic {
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
		_, ported := passes[i].value(job.Option)
		if len(missing) == 0 && job.Option == "" || optedOut || ported || slices.ContainsFunc(job.Instead, has) {
			continue
		}
		n := passes[i].Node
		d := warning(n.At, report.ChangedJob, fmt.Sprintf("in %s, `%s` no longer %s, as it does in %s", u.to, job.Pass, job.Work, u.from))
		d.Pass = job.Pass
		// All are added, since one that runs elsewhere does not see the same IR.
		d.Hint, d.Guess = "if the IR needs that, add `"+strings.Join(missing, "` and `")+"` after it", s.addPasses(n, job.Add)
		if job.Before {
			d.Hint, d.Guess = "if the IR needs that, run `"+strings.Join(missing, "` and `")+"` first", s.addPassesBefore(n, job.Add)
		} else if job.Option != "" {
			d.Hint, d.Guess = "if the IR needs that, give it `"+job.Option+"`", s.addOption(n, job.Option)
		}
		if width, given := passes[i].value("index-bitwidth"); given && job.Option == "" {
			d.Hint += ", with " + printable.Quote("index-bitwidth="+width) + " too"
		}
		found = append(found, d)
		if s.takesAdvice && 0 < len(missing) && len(missing) < len(job.Add) { // a run may show that those are enough
			d.Guess = s.addPasses(n, missing)
			found = append(found, d)
		}
	}
	return found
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
	dashes := " " + s.dashesOf(n)
	return report.Replace(report.Span{Start: end, End: end}, dashes+strings.Join(names, dashes))
}

// addPassesBefore returns the edit that runs further passes straight before n.
func (s subject) addPassesBefore(n *model.Node, names []string) diag.Edit {
	separator := ","
	if _, isFlag := s.flagEnd(n); isFlag {
		separator = " " + s.dashesOf(n)
	}
	return report.Replace(n.At, strings.Join(names, separator)+separator+n.Name)
}

func (s subject) dashesOf(n *model.Node) string {
	before := s.text.String()[:n.At.Start]
	return before[len(strings.TrimRight(before, "-")):]
}

// replacePass returns the edit that puts a pass with options in the place of one without any.
func (s subject) replacePass(at report.Span, name, options string) diag.Edit {
	switch rest := s.text.String()[at.End:]; {
	case strings.IndexAny(rest, "={<") == 0:
		return diag.Edit{}
	case s.nested:
		return report.Replace(at, name+"="+options)
	}
	return report.Replace(at, name+"{"+options+"}")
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
