package llvm

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Language is the model.Language of one catalog of opt.
type Language struct{ Catalog model.Table }

// Read implements model.Language.
func (l Language) Read(r model.Reading, in report.Span) model.Written {
	return (&reader{Reading: r, catalog: l.Catalog}).text(in)
}

// ReadFlags implements model.Language.
func (l Language) ReadFlags(r model.Reading, args []string) model.Written {
	return (&reader{Reading: r, catalog: l.Catalog}).flags(args)
}

// Nest implements model.Language.
func (l Language) Nest(w model.Written, under string, list *report.List) []*model.Node {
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

// Text implements model.Language.
func (Language) Text(nodes []*model.Node) (string, error) { return text(nodes) }

// Complete implements model.Language.
func (Language) Complete(table model.Table, spec *syntax.Spec) (string, []model.Offer) {
	return completer{table, spec}.inList(spec.Elements, anyLevel, true)
}

// AsPass implements model.Language.
func (l Language) AsPass(anchor *model.Node) *model.Node {
	entry := (&nester{catalog: l.Catalog}).entryOf(anchor)
	if entry == nil {
		return nil
	}
	// Nest reports what is wrong with the parameters of an adaptor.
	values := readOwnGroup(entry, anchor.Groups, report.Nowhere, &report.List{})
	return &model.Node{Name: entry.Name, Entry: entry, Values: values, At: report.Nowhere}
}

// Words implements model.Language.
func (Language) Words(f *model.Field) []string { return wordsOf(f) }
