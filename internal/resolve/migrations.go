package resolve

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file explains text that an earlier release of MLIR took. What the table of
// migrations knows outranks a guess by spelling, which can change the generated code.

// retired returns the migration for what the catalog lacks, if it can be followed there.
func (r *Resolver) retired(pass, option, value string) (migration.Migration, bool) {
	release := migration.ReleaseOf(r.table)
	m, found := r.language.Retired(pass, option, value, release)
	switch {
	case !found:
		return m, false
	case m.New == "":
		return m, release > 0
	case option == "":
		return m, r.table.Lookup(m.New) != nil
	}
	entry := r.table.Lookup(pass)
	return m, entry != nil && entry.Lookup(m.NewName()) != nil
}

func propose(d *diag.Diagnostic, edit diag.Edit, certain bool) {
	if certain {
		d.Edit = edit
	} else {
		d.Guess = edit
	}
}

// explainRetiredPass completes d, which is about the name at a span, and reports
// whether the table knows that name.
func (r *Resolver) explainRetiredPass(d *diag.Diagnostic, at report.Span) bool {
	m, found := r.retired(at.In(r.src), "", "")
	if !found {
		return false
	}
	d.Hint = m.Hint()
	if m.New != "" && m.With == "" {
		propose(d, report.Replace(at, m.New), m.Certain)
	}
	return true
}

// refuseRetiredOption reports the option at i of a pass if the table knows that its name,
// or its word, is gone. f is nil for an unknown name.
func (r *Resolver) refuseRetiredOption(f *model.Field, group *syntax.Group, i int) bool {
	if !r.forTool() || f != nil && f.Kind != model.Enum {
		return false
	}
	option := group.Options[i]
	name := r.keyOf(option)
	value := r.entry.ValueRules.Unwrap(r.src, option.Value).In(r.src)
	if f != nil && slices.Contains(f.Enum, value) {
		return false
	}
	m, found := r.retired(r.entry.Name, name, value)
	if !found || f != nil && m.Value == "" {
		return false
	}

	at := option.Key
	d := diag.Diagnostic{
		Code: report.UnknownOption, Option: name, Hint: m.Hint(),
		Message: "unknown option " + printable.Quote(name) + " of `" + r.entry.Name + "`",
	}
	if f != nil {
		at = option.Span()
		d.Code = report.BadValue
		d.Message = "`" + name + "` takes one of " + strings.Join(f.Enum, ", ") + ", and no longer " + printable.Quote(m.Value)
	}
	if edit := r.migrate(m, group, i); !edit.IsZero() {
		propose(&d, edit, m.Certain && r.standsAlone(m, group, i))
	}
	r.add(at, d)
	return true
}

// migrate returns the edit that follows m for the option at i, if there is a valid one.
func (r *Resolver) migrate(m migration.Migration, group *syntax.Group, i int) diag.Edit {
	option := group.Options[i]
	switch {
	case m.Drop && len(group.Options) == 1 && !group.Open.Empty():
		return report.Replace(group.Span(), "")
	case m.Drop:
		return report.Replace(r.withGap(group, i), "")
	case m.New == "":
	case m.New != m.NewName() && r.accepts(r.entry, r.entry.Schema, m.New):
		return report.Replace(option.Span(), m.New)
	case r.accepts(r.entry, r.entry.Schema, m.New+r.src[option.Key.End:option.Value.End]):
		return report.Replace(option.Key, m.New)
	}
	return diag.Edit{}
}

// withGap returns the place of an option with the spaces on one side of it.
func (r *Resolver) withGap(group *syntax.Group, i int) report.Span {
	at := group.Options[i].Span()
	gap := syntax.Gap(group.Options, i)
	if gap.Empty() && i > 0 {
		gap = syntax.Gap(group.Options, i-1)
	}
	if strings.TrimSpace(gap.In(r.src)) != "" || gap.Empty() { // a comment stays
		return at
	}
	return report.Span{Start: min(at.Start, gap.Start), End: max(at.End, gap.End)}
}

// standsAlone reports whether the option at i is written as the old release needed it,
// and no other option of the group bears on what it meant.
func (r *Resolver) standsAlone(m migration.Migration, group *syntax.Group, i int) bool {
	option := group.Options[i]
	if m.Value == "" && (m.Drop || m.New != m.NewName()) { // the row is for a switch that is on
		on, _ := (&model.Field{Kind: model.Bool}).ParseScalar(option.Value.In(r.src))
		if on != "true" {
			return false
		}
	}
	return !slices.ContainsFunc(group.Options, func(other syntax.Option) bool {
		name := r.keyOf(other)
		return other != option && (name == "" || name == m.Option || name == m.Unless || name == m.NewName())
	})
}
