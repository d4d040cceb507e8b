// Package upgrade compares two catalogs: what a pipeline written for one release
// of a tool meets in another.
package upgrade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
)

// Kind is the kind of a change.
type Kind string

// The kinds of change. Those from Removed to Mark may concern an option.
const (
	Removed    Kind = "removed" // New is the likely new name, or empty
	Added      Kind = "added"   // Old is the likely old name, or empty
	Type       Kind = "type"
	Values     Kind = "values" // Old holds an enum's lost words, New its new ones
	Default    Kind = "default"
	Mark       Kind = "mark"
	Anchor     Kind = "anchor"     // Old or New is empty for "anywhere"
	Scheduling Kind = "scheduling" // the anchors that it cannot be scheduled on
	Role       Kind = "role"       // "pass" or "pipeline"
	Job        Kind = "job"        // New lists the passes that now do a part of its work
)

// Change is one difference. Old and New are for people, and not yet escaped.
type Change struct {
	Kind   Kind   `json:"kind"`
	Pass   string `json:"pass"`             // its old name, unless it is new
	Option string `json:"option,omitempty"` // likewise; empty if the pass itself changed
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`

	// Advice is what the table of migrations says of the change. Where it is set, the
	// other name of a Removed or an Added is no guess.
	Advice string `json:"advice,omitempty"`
}

// Diff is the changes between two catalogs, sorted by pass. A likely rename is both
// a Removed and an Added, followed by what else differs under the old name.
type Diff []Change

// Compare returns what changes from one catalog to the other.
func Compare(from, to model.Table) Diff {
	release := migration.ReleaseOf(to)
	passes := match(only(from.Names(), to.Names()), only(to.Names(), from.Names()),
		func(name string) (migration.Migration, bool) { return migration.Retired(name, "", "", release) },
		func(a, b string) float64 { return entryLikeness(from.Lookup(a), to.Lookup(b)) })
	var d Diff
	for _, name := range from.Names() {
		after := to.Lookup(name)
		if after == nil {
			d = append(d, Change{Kind: Removed, Pass: name, New: passes.newName[name], Advice: passes.advice[name]})
			after = to.Lookup(passes.newName[name])
		}
		if after != nil {
			d = append(d, compareEntries(from.Lookup(name), after, release)...)
		}
	}
	for _, name := range passes.added {
		old := passes.oldName[name]
		d = append(d, Change{Kind: Added, Pass: name, Old: old, Advice: passes.advice[old]})
	}
	for _, job := range migration.JobChanges(migration.ReleaseOf(from), release) {
		if from.Lookup(job.Pass) != nil && to.Lookup(job.Pass) != nil {
			d = append(d, Change{Kind: Job, Pass: job.Pass, New: cmp.Or(job.Option, set(job.Add)), Advice: "it no longer " + job.Work})
		}
	}
	slices.SortStableFunc(d, func(a, b Change) int { return strings.Compare(a.Pass, b.Pass) })
	return d
}

// Of returns the changes of the named pass and of its options.
func (d Diff) Of(pass string) []Change {
	start, _ := slices.BinarySearchFunc(d, pass, func(c Change, pass string) int { return strings.Compare(c.Pass, pass) })
	end := start
	for end < len(d) && d[end].Pass == pass {
		end++
	}
	return d[start:end:end]
}

// changes collects what differs about one pass or option.
type changes struct {
	pass, option string
	list         []Change
}

func (c *changes) compare(kind Kind, before, after string) {
	if before != after {
		c.list = append(c.list, Change{Kind: kind, Pass: c.pass, Option: c.option, Old: before, New: after})
	}
}

func compareEntries(before, after *model.Entry, release int) []Change {
	c := changes{pass: before.Name}
	c.compare(Role, role(before), role(after))
	c.compare(Anchor, before.RunsOn(), after.RunsOn())
	if before.Anchor == after.Anchor { // else that change says it
		c.compare(Scheduling, set(before.Unschedulable), set(after.Unschedulable))
	}

	options := match(only(before.Names(), after.Names()), only(after.Names(), before.Names()),
		func(name string) (migration.Migration, bool) { return migration.Retired(after.Name, name, "", release) },
		func(a, b string) float64 { return optionLikeness(before.Lookup(a), after.Lookup(b)) })
	for _, f := range before.Fields {
		c.option = f.Name
		g := after.Lookup(f.Name)
		if g == nil {
			c.list = append(c.list, Change{Kind: Removed, Pass: c.pass, Option: f.Name, New: options.newName[f.Name], Advice: options.advice[f.Name]})
			g = after.Lookup(options.newName[f.Name])
		}
		if g != nil {
			c.compareOptions(f, g)
		}
	}
	for _, name := range options.added {
		old := options.oldName[name]
		c.list = append(c.list, Change{Kind: Added, Pass: c.pass, Option: name, Old: old, Advice: options.advice[old]})
	}
	return c.list
}

func (c *changes) compareOptions(f, g *model.Field) {
	if f.Kind != model.Unknown && g.Kind != model.Unknown { // else it may well be the same
		c.compare(Type, f.Type(), g.Type())
	}
	if f.Kind == model.Enum && g.Kind == model.Enum {
		c.compare(Values, set(only(f.Enum, g.Enum)), set(only(g.Enum, f.Enum)))
	}
	// Of a default that one side does not know, we cannot say that it changed.
	if f.ToolDefault.Present && g.ToolDefault.Present {
		c.compare(Default, defaultText(f), defaultText(g))
	}
	c.compare(Mark, marks(f), marks(g))
}

func role(e *model.Entry) string {
	if e.Pipeline {
		return "pipeline"
	}
	return "pass"
}

// defaultText quotes only where it must, so that a string which became an enum
// keeps its default.
func defaultText(f *model.Field) string {
	var items []string
	for _, v := range f.Each(f.ToolDefault) {
		text := v.Text
		if text == "" || strings.ContainsAny(text, ` ,"{}`) {
			text = string(printable.AppendQuoted(nil, text))
		}
		items = append(items, text)
	}
	if items == nil {
		return "{}"
	}
	return strings.Join(items, ",")
}

func marks(f *model.Field) string {
	var names []string
	if f.File {
		names = append(names, "file")
	}
	if f.HoldsPipeline {
		names = append(names, "holds_pipeline")
	}
	for _, pattern := range f.Host {
		names = append(names, "host "+string(printable.AppendQuoted(nil, pattern)))
	}
	return set(names)
}

func set(words []string) string { return strings.Join(slices.Sorted(slices.Values(words)), ", ") }

// only returns the words of a that b lacks.
func only(a, b []string) []string {
	b = slices.Sorted(slices.Values(b))
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool {
		_, found := slices.BinarySearch(b, word)
		return found
	})
}
