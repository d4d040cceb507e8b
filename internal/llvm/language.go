package llvm

import (
	"cmp"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/offer"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Language is the resolve.Language of one catalog of opt.
type Language struct{ Catalog model.Table }

// Name implements resolve.Language.
func (Language) Name() model.LanguageName { return model.LLVM }

// StrictSyntax implements resolve.Language. The reader has opt's rules.
func (Language) StrictSyntax() bool { return false }

func (l Language) reader(r resolve.Reading) *reader { return &reader{Reading: r, catalog: l.Catalog} }

// Spec implements resolve.Language.
func (l Language) Spec(r *resolve.Resolver, in report.Span) []*model.Node {
	return r.Nest(l.reader(r.Reading()).text(in))
}

// Flags implements resolve.Language.
func (l Language) Flags(r *resolve.Resolver, flags []resolve.Flag) []*model.Node {
	return r.Nest(l.reader(r.Reading()).flags(flags))
}

// Single implements resolve.Language.
func (l Language) Single(r *resolve.Resolver, in report.Span, entry *model.Entry) *model.Node {
	reading := r.Reading()
	reading.Table = entry.Home
	nodes := l.reader(reading).text(in).Nodes
	switch {
	case reading.Report.Errors() > 0:
		return nil
	case len(nodes) != 1 || nodes[0].Entry != entry:
		reading.Report.Errorf(in, report.UnknownPass, "the text must be `%s` alone, with its parameters", entry.Name).Hint =
			"a Registry parses whole pipelines"
		return nil
	}
	return nodes[0]
}

// CheckLayout implements resolve.Language. opt keeps white space that a layout drops.
func (l Language) CheckLayout(r *resolve.Resolver, in report.Span, formatted string) {
	reading := r.Reading()
	before := l.reader(r.TrialReading(reading.Report.Source)).text(in).Nodes
	after := l.reader(r.TrialReading(formatted)).text(syntax.Whole(formatted)).Nodes
	if changed := firstChanged(before, after); changed != nil {
		reading.Report.Warnf(changed.At, report.NoSpace, "the layout drops white space that opt would keep in a parameter of %s",
			printable.Quote(changed.Name)).Hint = "if it is meant, keep this text as it is"
	}
}

// firstChanged compares two trees of the same shape.
func firstChanged(before, after []*model.Node) *model.Node {
	for i, n := range before {
		if n.Equal(after[i]) {
			continue
		}
		return cmp.Or(firstChanged(n.Children, after[i].Children), n)
	}
	return nil
}

// CheckPlace implements resolve.Language. A node's place depends on its neighbours, so Nest judges it.
func (Language) CheckPlace(*resolve.Resolver, *model.Node, resolve.Place) {}

// Nest implements resolve.Language.
func (l Language) Nest(w resolve.Written, under string, list *report.List) []*model.Node {
	n := &nester{catalog: l.Catalog, report: list}
	nodes := w.Nodes
	n.checkBuilt(nodes)
	if under == "" {
		nodes = n.top(nodes)
	} else {
		level := levelUnder(under)
		nodes = n.list(nodes, place{level: level, adaptor: supplied(level)})
	}
	n.explain(nodes, w.At)
	return nodes
}

// AsPass implements resolve.Language.
func (l Language) AsPass(anchor *model.Node) *model.Node {
	entry := (&nester{catalog: l.Catalog}).entryOf(anchor)
	if entry == nil {
		return nil
	}
	// Nest reports what is wrong with the parameters of an adaptor.
	values := readOwnGroup(entry, anchor.Groups, report.Nowhere, &report.List{})
	return &model.Node{Name: entry.Name, Entry: entry, Values: values, At: report.Nowhere}
}

// Text implements resolve.Language.
func (Language) Text(nodes []*model.Node) (string, error) { return text(nodes) }

// Words implements resolve.Language.
func (Language) Words(f *model.Field) []string { return wordsOf(f) }

// Spell implements resolve.Language.
func (Language) Spell(f *model.Field, value string) string { return Spell(f, value) }

// Complete implements resolve.Language.
func (Language) Complete(c offer.Cursor, start int, _ string) []offer.Offer {
	spec := c.Tree(start, 0)
	if spec == nil {
		return nil
	}
	return c.Matching(completer{c.Table, spec}.inList(spec.Elements, anyLevel, true))
}

// FlagOffers implements resolve.Language. opt no longer takes a flag for each pass.
func (Language) FlagOffers(offer.Cursor, string) []offer.Offer {
	return []offer.Offer{{Text: "passes=", Help: "a pipeline"}}
}

// Anchors implements resolve.Language.
func (Language) Anchors(table model.Table) []string { return adaptorsOf(table) }

// HasFlag implements resolve.Language.
func (Language) HasFlag(table model.Table, name string) bool {
	entry := table.Lookup(name)
	return entry != nil && entry.Holds == "" || renamed(table, name) != "" || retiredAdvice(table, name) != "" || hasAnalysis(table, name)
}

// MayLack implements resolve.Language.
func (Language) MayLack(table model.Table, name string) bool {
	return isTargetPass(name) && table.Lookup(name) == nil && !hasAnalysis(table, name)
}

// Retired implements resolve.Language. The table of migrations is MLIR's; the reader knows opt's former names.
func (Language) Retired(string, string, string, int) (migration.Migration, bool) {
	return migration.Migration{}, false
}
