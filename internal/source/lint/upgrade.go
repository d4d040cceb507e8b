package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/catalog/upgrade"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// upgradeCheck finds what the step from one release to another does to a pipeline.
type upgradeCheck struct {
	from, to string
	changes  upgrade.Diff
	jobs     []migration.JobChange
}

func newUpgradeCheck(from, to release.Release) *upgradeCheck {
	before := from.ToolPasses()
	after := to.ToolPasses()
	return &upgradeCheck{
		from:    from.Name,
		to:      to.Name,
		changes: upgrade.Compare(before, after),
		jobs:    migration.JobChanges(migration.ReleaseOf(before), migration.ReleaseOf(after)),
	}
}

// use is a pass as one release reads it.
type use struct {
	*model.Node
	parent string
}

// review explains the diagnostics that the step causes, and adds warnings for
// the changes that cause none. after is s in the new release, if it is valid there.
func (u *upgradeCheck) review(s subject, after []*model.Node, found []diag.Diagnostic) []diag.Diagnostic {
	for i := range found {
		u.explain(s, &found[i])
	}
	raised := found
	before, _ := s.parse(s.from, resolve.Config{AllowUnknown: true})
	if before == nil { // it has been ported, at least in part
		before = after
	}
	now := map[report.Span]use{}
	walk(after, "", func(n *model.Node, parent string) {
		if n.Entry != nil {
			now[n.At] = use{n, parent}
		}
	})
	walk(before, "", func(n *model.Node, parent string) {
		if n.Entry == nil || n.At.Start < 0 {
			return
		}
		for _, c := range u.changes.Of(n.Name) {
			d, due := u.effect(c, use{n, parent}, now[n.At], s.nested && !s.ownRoot)
			if due && c.Kind == upgrade.Default && now[n.At].Node != nil {
				d.Guess = s.addOption(n, c.Option+"="+c.Old)
				if migration.DefaultCanBeKept(c.Pass, c.Option) && s.partial == nil {
					d.Edit, d.Guess = d.Guess, diag.Edit{}
				}
			}
			explained := c.Kind == upgrade.Anchor && hasAt(raised, n.At.Start)
			if due && !explained {
				d.Pass, d.Option = c.Pass, c.Option
				found = append(found, d)
			}
		}
		found = append(found, u.rereadValues(use{n, parent}, now[n.At])...)
	})
	return append(found, u.changedJobs(s, before)...)
}

// effect returns the warning for a change to a pass that is in use. after is
// empty if the pipeline has errors in the new release.
func (u *upgradeCheck) effect(c upgrade.Change, before, after use, nested bool) (d diag.Diagnostic, due bool) {
	option := "`" + c.Option + "` of `" + c.Pass + "`"
	switch c.Kind {
	case upgrade.Default:
		name := cmp.Or(u.newName(c.Pass, c.Option), c.Option)
		d = warning(before.At, report.ChangedDefault, fmt.Sprintf("the default of %s is %s in %s but %s in %s",
			option, printable.Quote(c.Old), u.from, printable.Quote(c.New), u.to))
		var f model.Field
		if old := before.Entry.Lookup(c.Option); old != nil {
			f = *old
		}
		f.Name = name
		d.Hint = "to keep the behaviour, write " + printable.Quote(resolve.LanguageOf(before.Entry.Home).Spell(&f, c.Old))
		_, given := before.value(c.Option)
		_, ported := before.value(name)
		_, decided := before.value(migration.DefaultFollows(c.Pass, c.Option))
		return d, !given && !ported && !decided
	case upgrade.Type:
		old, given := before.value(c.Option)
		now, taken := after.value(c.Option)
		if taken && after.Entry.Lookup(c.Option).Bare {
			return u.switchBecameChoice(c.Option, now, before, after), old == "false"
		}
		d = warning(before.At, report.ChangedMeaning, fmt.Sprintf("the value of %s means %s in %s but %s in %s",
			option, printable.Quote(old), u.from, printable.Quote(now), u.to))
		d.Hint = "its type changed from " + c.Old + " to " + c.New
		return d, given && taken && old != now
	case upgrade.Anchor:
		if !nested || after.Node == nil {
			return d, false
		}
		d = warning(before.At, report.ChangedNesting, fmt.Sprintf("as a flag, `%s` runs on `%s` in %s but on `%s` in %s",
			c.Pass, before.parent, u.from, after.parent, u.to))
		d.Hint = "with --pass-pipeline, the text says where a pass runs"
		return d, before.parent != after.parent
	}
	return d, false
}

// rereadValues warns of the values that the two releases take apart differently.
func (u *upgradeCheck) rereadValues(before, after use) []diag.Diagnostic {
	if after.Node == nil || before.Entry.ValueRules == after.Entry.ValueRules {
		return nil
	}
	var found []diag.Diagnostic
	for i, f := range before.Entry.Fields {
		g := after.Entry.Lookup(f.Name)
		if g == nil || g.Type() != f.Type() || f.Nests() || before.Values[i].Equal(after.Values[g.Index]) {
			continue
		}
		d := warning(before.At, report.ChangedMeaning, fmt.Sprintf("the value of `%s` of `%s` is %s in %s but %s in %s",
			f.Name, before.Name, itemsOf(f, before.Values[i]), u.from, itemsOf(g, after.Values[g.Index]), u.to))
		d.Pass = before.Name
		d.Option = f.Name
		d.Hint = "the two releases treat quotes, braces and white space in a value differently"
		found = append(found, d)
	}
	return found
}

func itemsOf(f *model.Field, v model.Value) string {
	var items []string
	for _, item := range f.Each(v) {
		items = append(items, printable.Quote(item.Text))
	}
	if f.List {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return strings.Join(items, " ")
}

// value returns the text of an option, if it is given.
func (n use) value(option string) (text string, given bool) {
	if n.Node == nil {
		return "", false
	}
	f := n.Entry.Lookup(option)
	if f == nil || !n.Values[f.Index].Present {
		return "", false
	}
	v := n.Values[f.Index]
	if f.Kind == model.Unknown {
		return v.Items[len(v.Items)-1].Text, true
	}
	text, _ = canon.Value(f, v) // it has just been read from text
	return text, true
}

// newName returns the likely new name of a pass or option that is gone, or "".
func (u *upgradeCheck) newName(pass, option string) string {
	for _, c := range u.changes.Of(pass) {
		if c.Kind == upgrade.Removed && c.Option == option {
			return c.New
		}
	}
	return ""
}

// explain puts the change that is behind a diagnostic in front of its hint.
func (u *upgradeCheck) explain(s subject, d *diag.Diagnostic) {
	for _, c := range u.changes.Of(d.Pass) {
		if c.Option != d.Option {
			continue
		}
		is := func(kind upgrade.Kind, codes ...report.Code) bool {
			return c.Kind == kind && (slices.Contains(codes, d.Code) || d.Code == report.PipelineString && kind == upgrade.Removed)
		}
		var cause string
		switch {
		case is(upgrade.Removed, report.UnknownPass, report.UnknownOption):
			cause = printable.Quote(cmp.Or(c.Option, c.Pass)) + " exists in " + u.from + " but not in " + u.to
			u.mendRemoved(s, d, c)
		case is(upgrade.Type, report.BadValue, report.OutOfRange):
			cause = "its type in " + u.from + " was " + c.Old
		case is(upgrade.Values, report.BadValue) && c.Old != "":
			cause = u.from + " also took " + c.Old
		case is(upgrade.Anchor, report.WrongAnchor, report.Unschedulable):
			// The nested pass no longer sees what is outside such operations.
			d.Edit, d.Guess = diag.Edit{}, cmp.Or(d.Edit, d.Guess)
			cause = "in " + u.from + " it ran on any operation"
			if c.Old != "" {
				cause = "in " + u.from + " it ran on `" + c.Old + "`"
			}
		default:
			continue
		}
		d.Hint = strings.TrimSuffix(cause+"; "+d.Hint, "; ")
		return
	}
}

// mendRemoved says what became of the pass or option that d is about.
func (u *upgradeCheck) mendRemoved(s subject, d *diag.Diagnostic, c upgrade.Change) {
	switch {
	case c.Advice == "" && c.New != "":
		d.Hint = "its new name is likely " + printable.Quote(c.New)
	case c.Advice != "" && c.Option == "": // the resolver knows the value of an option, and has done better
		d.Hint = c.Advice
		m, _ := migration.Retired(c.Pass, "", "", 0)
		switch at := (report.Span{Start: d.Start.Offset, End: d.End.Offset}); {
		case m.Certain:
			d.Edit = report.Replace(at, c.New)
		case m.With != "":
			d.Guess = s.replacePass(at, m.New, m.With)
		case m.New != "":
			d.Guess = report.Replace(at, m.New)
		}
	}
}

// switchBecameChoice warns of a parameter such as gvn's `no-memdep`, which turns one
// thing off in the old release, and in the new one also turns another on.
func (u *upgradeCheck) switchBecameChoice(option, word string, before, after use) diag.Diagnostic {
	d := warning(before.At, report.ChangedMeaning,
		"`"+word+"` of `"+before.Name+"` is a switch in "+u.from+", but in "+u.to+" it also decides other parameters")
	d.Hint = "it is now one of " + strings.Join(after.Entry.Lookup(option).Enum, ", ") + ", of which the last counts"
	return d
}
