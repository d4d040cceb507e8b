package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// nameOf returns the place of an element's name, with the brackets that belong to it.
func (r *reader) nameOf(e *syntax.Element) report.Span {
	if len(e.Groups) > 0 && isFamily(e.Name.In(r.Text)) {
		return report.Span{Start: e.Name.Start, End: e.Groups[0].Close.End}
	}
	return e.Name
}

func (r *reader) unknownPass(e *syntax.Element) {
	at := r.nameOf(e)
	name := at.In(r.Text)
	d := r.Report.Errorf(at, report.UnknownPass, "unknown pass %s", printable.Quote(name))
	if !r.Report.Kept(d) {
		return
	}
	d.Pass = name
	if r.proposeNewName(d, e) {
		return
	}
	flagless := strings.TrimLeft(name, "-")
	switch {
	case retiredAdvice(r.Table, name) != "":
		d.Hint = retiredAdvice(r.Table, name)
	case isTargetPass(name):
		d.Hint = "a catalog does not list the passes of targets and plugins"
		if r.AtShell {
			d.Hint += "; --allow-unknown keeps them"
		}
	case isOptimizationLevel(r.Table, flagless):
		d.Hint = "write `default<" + flagless + ">`"
		d.Guess = report.Replace(at, "default<"+flagless+">")
	case hasAnalysis(r.Table, name):
		d.Hint = "it is an analysis; `require<" + name + ">` runs it"
		d.Guess = report.Replace(at, "require<"+name+">")
	case name == "require" || name == "invalidate":
		d.Hint = "name an analysis, as in `" + name + "<domtree>`"
	default:
		d.Hint = r.NoNearPass
		if near := r.nearestPass(name); near != "" {
			d.Hint = "did you mean " + printable.Quote(near) + "?"
			d.Guess = report.Replace(at, near)
		}
	}
}

// nearestPass compares only the words between the brackets of `require<...>` and the
// like, since all such names are near to one another.
func (r *reader) nearestPass(name string) string {
	family, word, qualified := strings.Cut(name, "<")
	var candidates []string
	for _, other := range model.Offered(r.Table) {
		otherFamily, otherWord, otherQualified := strings.Cut(other, "<")
		switch {
		case qualified && otherQualified && otherFamily == family:
			candidates = append(candidates, strings.TrimSuffix(otherWord, ">"))
		case !qualified && !otherQualified && r.Table.Lookup(other).Holds == "":
			candidates = append(candidates, other)
		}
	}
	if !qualified {
		return suggest.Nearest(name, candidates)
	}
	near := suggest.Nearest(strings.TrimSuffix(word, ">"), candidates)
	if near == "" {
		return ""
	}
	return family + "<" + near + ">"
}

// proposeNewName fills in d if the pass was renamed, and reports whether it was.
func (r *reader) proposeNewName(d *diag.Diagnostic, e *syntax.Element) bool {
	now := renamed(r.Table, e.Name.In(r.Text))
	if now == "" {
		return false
	}
	d.Hint = "it was renamed: write `" + now + "`"
	if len(e.Groups) == 0 || !strings.Contains(now, "<") {
		d.Edit = report.Replace(e.Name, now)
	}
	return true
}

// warnRenamed keeps a former name from passing for that of a plugin's pass.
func (r *reader) warnRenamed(e *syntax.Element) {
	name := e.Name.In(r.Text)
	if renamed(r.Table, name) != "" {
		d := r.Report.Warnf(e.Name, report.Deprecated, "this opt has no pass `%s`", name)
		d.Pass = name
		r.proposeNewName(d, e)
		d.Edit, d.Guess = diag.Edit{}, d.Edit // a plugin may have taken the name
	}
}

// unknownAdaptor reports an element with parentheses. pass is the entry of its name, if any.
func (r *reader) unknownAdaptor(e *syntax.Element, pass *model.Entry) {
	name := e.Name.In(r.Text)
	if name == "" {
		r.Report.Errorf(e.Body.Open, report.BadAnchor, "these parentheses follow no adaptor").Hint = adaptorsHint(r.catalog)
		return
	}
	if pass != nil {
		r.Report.Errorf(e.Name, report.BadAnchor, "`%s` is a pass, and holds no others", name).Hint =
			"parameters go in angle brackets, and " + adaptorsHint(r.catalog)
		return
	}
	d := r.Report.Errorf(e.Name, report.BadAnchor, "unknown adaptor %s", printable.Quote(name))
	if !r.Report.Kept(d) {
		return
	}
	d.Hint = adaptorsHint(r.catalog)
	if strings.Contains(name, ".") {
		d.Hint = "this looks like MLIR's text, but the catalog is one of LLVM's opt"
	} else if near := suggest.Nearest(name, adaptorsOf(r.catalog)); near != "" {
		d.Hint = "did you mean `" + near + "`?"
		d.Guess = report.Replace(e.Name, near)
	}
}

func adaptorsOf(catalog model.Table) []string {
	return slices.DeleteFunc(catalog.Names(), func(name string) bool { return catalog.Lookup(name).Holds == "" })
}

func adaptorsHint(catalog model.Table) string {
	return "the adaptors are " + strings.Join(adaptorsOf(catalog), ", ")
}
