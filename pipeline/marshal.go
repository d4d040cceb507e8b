package pipeline

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/model"
)

// String returns the canonical text or, in angle brackets, why there is none.
func (p *Pipeline) String() string {
	text, err := p.Text()
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}

// Equal reports whether two pipelines have the same canonical text. Package go-cmp
// uses it. To learn whether they compile alike, compare their keys.
func (p *Pipeline) Equal(other *Pipeline) bool {
	text, err := p.Text()
	otherText, otherErr := other.Text()
	if err != nil || otherErr != nil {
		return slices.EqualFunc(p.list(), other.list(), (*model.Node).Equal)
	}
	return text == otherText
}

// MarshalText returns the canonical text.
func (p *Pipeline) MarshalText() ([]byte, error) {
	text, err := p.Text()
	return []byte(text), err
}
