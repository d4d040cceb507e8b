package resolve

import (
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Conclude holds the finished nodes of a whole pipeline to the table's layout, if it has
// one. It returns them, or else the errors of [Resolver.Finish].
func (r *Resolver) Conclude(nodes []*model.Node) ([]*model.Node, error) {
	if r.nesting != nil && r.list.Errors() == 0 {
		x := expander{Resolver: r}
		nodes = r.nesting.Arrange(nodes, func(n *model.Node, d diag.Diagnostic) { r.list.Add(x.placeOf(n), d) })
	}
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return nodes, nil
}
