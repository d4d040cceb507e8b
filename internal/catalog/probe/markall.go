package probe

import (
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Mark gives entries that were learnt in another way the marks that Import would:
// upstream's, and those of other catalogs. It warns of each mark that is lost.
func Mark(entries []*model.Entry, others []model.Table) []diag.Diagnostic {
	im := &importer{}
	for _, e := range entries {
		im.mark(&entry{Entry: *e, options: e.Fields}, others)
	}
	im.reportLostMarks(entries, others)
	return im.problems
}
