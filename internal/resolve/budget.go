package resolve

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// The size of a text does not bound the size of what it means: five bytes can
// name a pass with 85 options, and a chain of pipelines that each add the next
// twice needs 2^64 steps.
const (
	maxSteps   = 1 << 18 // that builders add
	maxOptions = 1 << 20 // given or not, of all steps
	maxCopies  = 1 << 17 // of the fields of passes that have options which a catalog lacks
)

// budget counts what one pipeline has used. Once it is spent, all work stops.
type budget struct {
	steps, options, copies int
	spent                  bool
}

// addSteps reports whether a builder may add that many steps.
func (b *budget) addSteps(count int, list *report.List, at report.Span) bool {
	b.steps += count
	if b.steps > maxSteps && !b.spent {
		b.spent = true
		list.Errorf(at, report.Limit, "the pipeline expands to more than the limit of %d steps", maxSteps)
	}
	return !b.spent
}

// addOptions reports whether there is room for one more set of these options.
func (b *budget) addOptions(schema *model.Schema, list *report.List, at report.Span) bool {
	b.options += len(schema.Fields)
	if b.options > maxOptions && !b.spent {
		b.spent = true
		list.Errorf(at, report.Limit, "the passes have more than the limit of %d options in all", maxOptions).Hint =
			"an option counts whether it is given or not"
	}
	return !b.spent
}

// addCopies reports whether there is room for a schema of that many fields.
func (b *budget) addCopies(count int, list *report.List, at report.Span) bool {
	b.copies += count
	if b.copies > maxCopies && !b.spent {
		b.spent = true
		list.Errorf(at, report.Limit, "the passes that the catalog does not fully know have more than the limit of %d options in all", maxCopies)
	}
	return !b.spent
}
