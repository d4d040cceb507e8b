package pipeline

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/model"
)

// String returns the canonical text or, in angle brackets, why there is none.
func (p *Pipeline) String() string { return textOrReason(p.Text()) }

// String returns the canonical text or, in angle brackets, why there is none.
func (s Step) String() string { return textOrReason(s.Text()) }

// MarshalText returns the canonical text, for JSON and for logs.
func (s Step) MarshalText() ([]byte, error) {
	text, err := s.Text()
	return []byte(text), err
}

func textOrReason(text string, err error) string {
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

// UnmarshalText reads a text into a new Pipeline. There is no registry to ask, so the
// result prints, compares and marshals as the original does, but has no key and no
// options. To get those, hand its text to [Registry.Parse].
func (p *Pipeline) UnmarshalText(text []byte) error {
	if p == nil {
		return errors.New("the pipeline to decode into is nil")
	}
	var nodes []*model.Node
	if len(text) > 0 {
		r := newResolver(string(text), model.Declared{}, parseConfig{AllowUnknown: true})
		nodes = r.Spec()
		if err := r.Finish(); err != nil {
			return err
		}
	}
	markDecoded(nodes)
	p.nodesHandle = model.HoldNodes(nodes...)
	p.keyText.Store(nil)
	return nil
}

func markDecoded(nodes []*model.Node) {
	for _, n := range nodes {
		n.Decoded = !n.Anchor
		markDecoded(n.Children)
	}
}

// Equal is ==, for package go-cmp.
func (k Key) Equal(other Key) bool { return k == other }

// LogValue has slog write [Key.String], and not the key text with its parts' strings.
func (k Key) LogValue() slog.Value { return slog.StringValue(k.String()) }

// MarshalText returns the key text, which is empty for the zero Key.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.text), nil }

// UnmarshalText reads what [Key.MarshalText] wrote. A hash cannot be turned back into a key.
func (k *Key) UnmarshalText(text []byte) error {
	if k == nil {
		return errors.New("the key to decode into is nil")
	}
	if len(text) == 0 {
		*k = Key{}
		return nil
	}
	if !keytext.IsKeyText(string(text)) {
		return fmt.Errorf("%s is not a key text", printable.Quote(string(text)))
	}
	restored, err := keytext.Restore(string(text), "")
	if err != nil {
		return err
	}
	*k = Key{restored}
	return nil
}
