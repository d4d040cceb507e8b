package llvm

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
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

// Words implements model.Language.
func (Language) Words(f *model.Field) []string { return wordsOf(f) }
