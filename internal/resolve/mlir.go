package resolve

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/offer"
	"github.com/pipeopt/pipeopt/internal/render/canon"
)

// MLIR is the language of mlir-opt, and of passes that are declared in Go. Its reader is
// the bulk of this package, as every other source of options is written in its syntax.
type MLIR struct{}

// Name implements Language.
func (MLIR) Name() model.LanguageName { return model.MLIR }

// StrictSyntax implements Language.
func (MLIR) StrictSyntax() bool { return true }

// Spec implements Language.
func (MLIR) Spec(r *Resolver, in report.Span) []*model.Node { return r.spec(in) }

// Flags implements Language.
func (MLIR) Flags(r *Resolver, flags []Flag) []*model.Node { return r.flags(flags) }

// Single implements Language.
func (MLIR) Single(r *Resolver, in report.Span, entry *model.Entry) *model.Node {
	if e := r.single(in, entry); e != nil {
		return r.known(entry, e, 0)
	}
	return nil
}

// CheckLayout implements Language. Format keeps, or warns of, each gap that matters to mlir-opt.
func (MLIR) CheckLayout(*Resolver, report.Span, string) {}

// CheckPlace implements Language.
func (MLIR) CheckPlace(r *Resolver, node *model.Node, place Place) {
	switch {
	case node.Anchor && node.Unchecked && node.Groups != "":
		r.badAnchor(node.Name+node.Groups, place.At)
	case node.Anchor && node.Groups == "" && place.Lint:
		r.lintAnchor(node.Name, place.At, place.Anchor)
	case node.Entry != nil && (place.Lint || !node.Entry.Fits(place.Anchor)):
		r.checkPlace(node.Entry, place.At, report.Nowhere, parent{place.Anchor, report.Nowhere})
	}
}

// Nest implements Language. mlir-opt supplies no anchor.
func (MLIR) Nest(w Written, _ string, _ *report.List) []*model.Node { return w.Nodes }

// AsPass implements Language. An operation takes no options.
func (MLIR) AsPass(*model.Node) *model.Node { return nil }

// Text implements Language.
func (MLIR) Text(nodes []*model.Node) (string, error) { return canon.Nodes(nodes) }

// Spell implements Language.
func (MLIR) Spell(f *model.Field, value string) string { return f.Name + "=" + value }

// Words implements Language.
func (MLIR) Words(*model.Field) []string { return nil }

// Complete implements Language.
func (MLIR) Complete(c offer.Cursor, start int, anchor string) []offer.Offer {
	return c.InSpec(start, anchor, 0)
}

// FlagOffers implements Language.
func (MLIR) FlagOffers(c offer.Cursor, typed string) []offer.Offer { return c.Passes(typed, "") }

// Anchors implements Language.
func (MLIR) Anchors(table model.Table) []string { return offer.Operations(table) }

// HasFlag implements Language.
func (MLIR) HasFlag(table model.Table, name string) bool { return table.Lookup(name) != nil }

// MayLack implements Language. mlir-opt lists all its passes.
func (MLIR) MayLack(model.Table, string) bool { return false }

// Retired implements Language.
func (MLIR) Retired(pass, option, value string, release int) (migration.Migration, bool) {
	return migration.Retired(pass, option, value, release)
}
