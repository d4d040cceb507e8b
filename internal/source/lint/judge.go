package lint

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/front"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// subject is one pipeline that can be judged.
type subject struct {
	releases
	tool    *tool
	text    origin.Text
	start   origin.Text // where it is said to be if it is skipped, if not at text
	strict  bool        // it is bound for the tool as it stands
	ownRoot bool        // the tool may not put a module around its input
	anchor  string      // that it runs under, if it need not name one

	// As in Config.
	grammar    syntax.Grammar
	passAdvice string

	takesAdvice bool   // as for the reading that it is part of
	lenient     bool   // the tool may have passes that the catalog lacks
	nearMisses  bool   // such a pass raises a warning if it is spelt almost like a known one
	fragment    bool   // a program may put further passes before and after it
	partial     *doubt // if not nil, it is only a part of the pipeline

	// Of a command.
	words         []extract.Word
	flags         []string // text is these, joined by spaces
	nested        bool     // they are flags for single passes, which the tool nests
	expectsErrors bool
	pinned        bool     // the command names the old release, which a mend for the new one would break
	lacksOptions  bool     // the options of some pass are not known
	verdict       *verdict // of running it on both tools of an upgrade, or nil
}

// parse returns the nodes of s, or nil if it is not valid.
func (s subject) parse(passes model.Table, config resolve.Config) ([]*model.Node, error) {
	config.Strict = s.strict
	config.Anchor = s.anchor
	config.ToolNests = s.tool.Catalog != nil && s.tool.Catalog.Closed()
	reader := front.Reader{Grammar: s.grammar, Table: passes, Config: config}
	if s.flags != nil {
		return reader.Flags(s.flags)
	}
	return reader.Spec(s.text.String())
}

// diagnose is parse with the warnings and the errors in one list.
func (s subject) diagnose(passes model.Table, allowUnknown bool) ([]*model.Node, []diag.Diagnostic) {
	var found []diag.Diagnostic
	warn := func(d diag.Diagnostic) { found = append(found, d) }
	nodes, err := s.parse(passes, resolve.Config{AllowUnknown: allowUnknown, PassAdvice: s.passAdvice, Warn: warn})
	return nodes, append(found, errorsOf(err)...)
}

func errorsOf(err error) []diag.Diagnostic {
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		return invalid.Diagnostics
	}
	if err != nil {
		return []diag.Diagnostic{{Severity: diag.SeverityError, Code: report.Invalid, Message: err.Error()}}
	}
	return nil
}

// judge checks a pipeline, reports what is wrong with it, and counts it.
func (f *file) judge(s subject) {
	s.grammar, s.passAdvice = f.config.Grammar, f.config.PassAdvice
	s.takesAdvice = f.trial != nil && f.trial.takesAdvice
	t := s.tool
	nodes, raised, why := f.resolve(s)
	var found []diag.Diagnostic
	for _, d := range raised {
		switch {
		case d.Code == report.NoFlagForm: // the tool takes it
			why = &doubt{Unsupported, d.Message}
		case d.Code == report.NotInCatalog:
			why = &doubt{UnknownPass, d.Message}
		case d.Code == report.NearMiss:
			why = &doubt{UnknownPass, d.Message}
			found = append(found, d)
		case d.Severity == diag.SeverityError, f.applies(d, s) && (d.Code != report.TooMany || found != nil):
			found = append(found, d)
		}
	}
	s.refuseUnschedulable(nodes, found)
	if d, due := s.outerAnchor(nodes); due && !hasAt(found, d.Start.Offset) {
		found = append(found, d)
	}
	if t.upgrade != nil {
		found = t.upgrade.review(s, nodes, found)
	}
	if s.fragment {
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Code == report.ChangedJob })
	}
	if s.partial != nil {
		why = s.partial
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
			return dependsOnTheRest(d.Code) || d.Code == report.ChangedDefault && s.lacksOptions
		})
	}
	for i := 0; s.pinned && i < len(found); i++ {
		found[i].Edit, found[i].Guess = diag.Edit{}, diag.Edit{}
	}
	found = s.verdict.amend(found)
	found, failed := f.reportLegacyFlags(s, found)
	for i := range found {
		if s.takesAdvice {
			found[i].Edit = cmp.Or(found[i].Edit, found[i].Guess)
		}
		s.finish(&found[i], f.config.Advise)
	}
	// What has no place, such as the count of those not shown, stays last.
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int { return s.order(a) - s.order(b) })
	start := s.text
	if s.start.Len() > 0 {
		start = s.start
	}
	failed = f.reportAll(s.text, found) || failed
	f.count(start, failed, why)
}

// applies reports whether a warning about a pipeline holds where it stands.
func (f *file) applies(d diag.Diagnostic, s subject) bool {
	switch d.Code {
	case report.Unschedulable:
		if s.nested && s.ownRoot {
			return false
		}
	case report.RepeatedAnchor:
		if f.facts.Nests && s.text.String()[d.Start.Offset:d.End.Offset] == "builtin.module" {
			return false
		}
	}
	return !f.silenced(d)
}

// dependsOnTheRest reports whether further flags or options could make a finding untrue.
func dependsOnTheRest(code report.Code) bool {
	return slices.Contains([]report.Code{
		report.Unschedulable, report.OuterAnchor, report.ChangedNesting,
		report.Required, report.Invalid, report.LegacyFlags,
	}, code)
}

// finish improves a diagnostic's hint, and drops an edit that a command cannot take.
func (s subject) finish(d *diag.Diagnostic, advise func(diag.Diagnostic, release.Release) diag.Diagnostic) {
	if advise != nil && !s.tool.wasKnown(*d) {
		*d = advise(*d, s.tool.Release)
	}
	// Where the input's top operation is open, so is the anchor to put around a pipeline.
	if s.ownRoot && d.Code == report.NotMLIR && strings.HasPrefix(d.Edit.Text, "builtin.module(") {
		d.Edit = diag.Edit{}
	}
	if s.words != nil && !d.Edit.IsZero() && !s.fitsOneWord(d.Edit) {
		d.Edit = diag.Edit{}
	}
}

// fitsOneWord reports whether an edit stays in one word. Only a word outside quotes
// can be turned into several flags.
func (s subject) fitsOneWord(e diag.Edit) bool {
	start := 0
	for _, word := range s.words {
		end := start + word.Len()
		if start <= e.Start.Offset && e.End.Offset <= end {
			return word.Bare || !strings.Contains(e.Text, " -")
		}
		start = end + 1
	}
	return false
}

func (s subject) order(d diag.Diagnostic) int {
	if d.Code == report.TooMany {
		return len(s.text.String()) + 1
	}
	return d.Start.Offset
}

func hasAt(found []diag.Diagnostic, offset int) bool {
	return slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Start.Offset == offset })
}

// refuseUnschedulable makes an error of the warning for a pass that cannot run on the module
// which the tool puts around every input.
func (s subject) refuseUnschedulable(nodes []*model.Node, found []diag.Diagnostic) {
	if s.flags == nil || s.ownRoot || s.expectsErrors || len(nodes) != 1 || nodes[0].Name != "builtin.module" {
		return
	}
	for i, d := range found {
		isAt := func(n *model.Node) bool { return !n.Anchor && n.At.Start == d.Start.Offset }
		if d.Code == report.Unschedulable && slices.ContainsFunc(nodes[0].Children, isAt) {
			found[i].Severity = diag.SeverityError
		}
	}
}

// outerAnchor warns of a --pass-pipeline that the tool takes and then cannot run.
func (s subject) outerAnchor(nodes []*model.Node) (d diag.Diagnostic, due bool) {
	if s.flags == nil || s.ownRoot || s.expectsErrors || len(nodes) != 1 {
		return d, false
	}
	root := nodes[0]
	d = warning(root.At, report.OuterAnchor, "the tool starts at `builtin.module`, so it cannot run a pipeline for "+printable.Quote(root.Name))
	d.Hint = "wrap it in `builtin.module(...)`, or add --no-implicit-module"
	return d, root.Name != "builtin.module" && root.Name != model.AnyAnchor
}

func failure(at report.Span, code report.Code, message string) diag.Diagnostic {
	d := warning(at, code, message)
	d.Severity = diag.SeverityError
	return d
}

func warning(at report.Span, code report.Code, message string) diag.Diagnostic {
	return diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: code, Message: message,
		Start: diag.Position{Offset: at.Start}, End: diag.Position{Offset: at.End},
	}
}

// walk visits what a text spells out, with its parent: not expansions, but the
// passes inside option values.
func walk(nodes []*model.Node, parent string, visit func(n *model.Node, parent string)) {
	for _, n := range nodes {
		visit(n, parent)
		if n.Anchor {
			walk(n.Children, n.Name, visit)
		}
		for _, v := range n.Values {
			if v.Given {
				walkValue(v, visit)
			}
		}
	}
}

func walkValue(v model.Value, visit func(*model.Node, string)) {
	walk(v.Nodes, model.AnyAnchor, visit)
	for _, item := range v.Items {
		walkValue(item, visit)
	}
}
