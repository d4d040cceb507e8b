package resolve

import (
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Arrange holds the finished nodes of a whole pipeline to the table's layout, if it has one.
func (r *Resolver) Arrange(nodes []*model.Node) []*model.Node {
	if r.nesting == nil || r.list.Errors() > 0 {
		return nodes
	}
	x := expander{Resolver: r}
	return r.nesting.Arrange(nodes, func(n *model.Node, d diag.Diagnostic) { r.list.Add(x.placeOf(n), d) })
}
