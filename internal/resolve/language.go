package resolve

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/offer"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Language gives meaning to the grammar. A catalog selects one. The schemas, the nodes,
// the limits, expansion and the key are the same for all.
type Language interface {
	Name() model.LanguageName
	// StrictSyntax reports whether the parser's own strict rules are those of the tool.
	StrictSyntax() bool

	// Spec resolves a span that holds a whole pipeline.
	Spec(r *Resolver, in report.Span) []*model.Node
	// Flags resolves a tool's flags, which are known to go together.
	Flags(r *Resolver, flags []Flag) []*model.Node
	// Single resolves a span that is one element, which names entry.
	Single(r *Resolver, in report.Span, entry *model.Entry) *model.Node
	// CheckLayout warns if formatted, a layout of a span, has another meaning.
	CheckLayout(r *Resolver, in report.Span, formatted string)

	// CheckPlace judges one node that a builder or an edit has made.
	CheckPlace(r *Resolver, node *model.Node, place Place)
	// Nest judges such nodes together, and returns them with all their anchors written
	// out. under is the anchor around them, or "" for a whole pipeline.
	Nest(w Written, under string, list *report.List) []*model.Node
	// AsPass returns an anchor's options as those of a pass, or nil if they are not known.
	AsPass(anchor *model.Node) *model.Node

	// Text returns the canonical text of nodes.
	Text(nodes []*model.Node) (string, error)
	// Spell returns the option that gives a field a value, which is canonical text.
	Spell(f *model.Field, value string) string
	// Words returns the ways to give an option, or nil if that is `name=value`. One that
	// ends in `=` needs a value.
	Words(f *model.Field) []string

	// Complete returns what may follow the cursor in a spec that begins at start.
	Complete(c offer.Cursor, start int, anchor string) []offer.Offer
	// FlagOffers returns the flags for passes that are worth offering after typed.
	FlagOffers(c offer.Cursor, typed string) []offer.Offer
	// Anchors returns the names under which the passes of a table can stand.
	Anchors(table model.Table) []string

	// HasFlag reports whether the tool of a table has, or once had, a flag for that pass.
	HasFlag(table model.Table, name string) bool
	// MayLack reports whether even a complete catalog may lack a pass of that name.
	MayLack(table model.Table, name string) bool
	// Retired is [migration.Retired] for the language's own passes.
	Retired(pass, option, value string, release int) (migration.Migration, bool)
}

// LanguageOf returns the language of a catalog or a registry. Without a catalog it is MLIR.
func LanguageOf(table model.Table) Language {
	if catalog, ok := model.CatalogOf(table).(interface{ Language() Language }); ok {
		return catalog.Language()
	}
	return MLIR{}
}

// Text returns the canonical text of nodes, in their language.
func Text(nodes []*model.Node) (string, error) { return LanguageOf(model.CatalogIn(nodes)).Text(nodes) }

// Flag is one of a tool's arguments, as places in the text.
type Flag struct {
	report.Span
	Name, Value report.Span
	Role        FlagRole
}

// FlagRole is what a Flag is to its tool.
type FlagRole uint8

// The roles.
const (
	WholePipeline FlagRole = iota // its value is a spec; a later one replaces it
	Level                         // it stands for a pipeline, as -O2 does
	OnePass                       // it names a pass, or nothing that is known
	ToolFlag                      // it is the tool's own, and adds no pass
	NoFlag                        // such as a file
)

// Place is where a node stands that came from no text, or from another.
type Place struct {
	At     report.Span
	Anchor string
	// Lint asks for warnings too. A builder's choices are not the user's to mend.
	Lint bool
}

// Written is a list of nodes that have yet to be nested.
type Written struct {
	Nodes []*model.Node
	At    report.Span // the text that a hint may replace as a whole, or report.Nowhere
}

// Reading is what a language outside this package needs to read the resolver's text.
type Reading struct {
	*model.Origin
	Report     *report.List
	Strict     bool   // report what the tool itself would not take
	AtShell    bool   // hints may name the flags of the command
	NoNearPass string // the hint for an unknown pass that resembles no other
	// Tree parses a span. It returns nil, after a report, if that holds no element.
	Tree func(in report.Span) *syntax.Spec
}

// Reading returns the means to read the text.
func (r *Resolver) Reading() Reading {
	return Reading{
		Origin:     r.origin,
		Report:     r.list,
		Strict:     r.config.Strict,
		AtShell:    r.config.AtShell,
		NoNearPass: r.noNearPass(),
		Tree:       func(in report.Span) *syntax.Spec { return r.tree(in, 0) },
	}
}

// TrialReading is Reading for another text, whose errors are only counted and whose
// unknown passes are kept.
func (r *Resolver) TrialReading(text string) Reading {
	trial := r.trial(text)
	trial.origin.AllowUnknown = true
	return trial.Reading()
}

// Nest wraps what the language has read in the configured anchor, expands it and nests it.
func (r *Resolver) Nest(w Written) []*model.Node {
	anchor := r.config.Anchor
	wrapped := len(w.Nodes) == 1 && w.Nodes[0].Anchor && w.Nodes[0].Name == anchor
	if anchor != "" && !wrapped {
		outer := &model.Node{Name: anchor, Anchor: true, Children: w.Nodes, At: report.Nowhere, Unchecked: true}
		w = Written{Nodes: []*model.Node{outer}, At: report.Nowhere}
	}
	x := expander{Resolver: r, language: r.language}
	w.Nodes = x.adopt(w.Nodes, "", 0)
	return r.language.Nest(w, "", r.list)
}
