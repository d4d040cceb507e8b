package pipeline

import (
	"crypto/sha256"
	"fmt"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/model"
)

// Key identifies a compilation. It holds the key text, a readable list of all
// that the key covers, and is comparable with ==. The zero Key, which comes with an
// error, identifies nothing.
type Key struct{ text string }

// Text returns the key text. To learn why two keys differ, compare theirs.
func (k Key) Text() string { return k.text }

// Sum64 returns the XXH64 of the key text, for a cache on one machine.
func (k Key) Sum64() uint64 { return xxhash.Sum64String(k.text) }

// Digest returns the SHA-256 of the key text, for a cache that people share.
func (k Key) Digest() [sha256.Size]byte { return sha256.Sum256([]byte(k.text)) }

// String returns [Key.Sum64] as 16 hex digits, and "(no key)" for the zero Key.
func (k Key) String() string {
	if k.text == "" {
		return "(no key)"
	}
	return fmt.Sprintf("%016x", k.Sum64())
}

// Key returns the key of p and the parts. It reads the files that options name,
// and fails if it cannot, or if a value asks the host and no part is named "host".
func (p *Pipeline) Key(parts ...KeyPart) (Key, error) {
	added := make([]keytext.Part, len(parts))
	for i, part := range parts {
		added[i] = part.part
	}
	elements, err := p.elementsText(keytext.HasHost(added))
	if err != nil {
		return Key{}, err
	}
	text, err := keytext.AddParts(elements, added)
	return Key{text}, err
}

// elementsText returns the key text of p without parts.
func (p *Pipeline) elementsText(hostKnown bool) (string, error) {
	if p == nil {
		p = &Pipeline{}
	}
	if kept := p.keyText.Load(); kept != nil {
		return *kept, nil
	}
	elements, err := keytext.Write(p.list(), hostKnown)
	if elements.Lasting {
		p.keyText.Store(&elements.Text)
	}
	return elements.Text, err
}

// Key returns the key of d with the options and no anchor around it, as
// [Pipeline.Key] would. It covers the name, version, options, expansion and parts.
func (d *Definition[T]) Key(options *T, parts ...KeyPart) (Key, error) {
	step := d.With(options)
	if _, err := step.node(); err != nil {
		return Key{}, err
	}
	p, err := Build(func(b *Builder) { b.Add(step) })
	if err != nil {
		return Key{}, err
	}
	return p.Key(parts...)
}

// Hash returns a hash of d's name, version and options, with the files that they
// name. It is quicker than [Definition.Key], which is the one to use for a cache.
//
// Hash leaves out the host and the expansion. So it misses a file that only an
// option of the expansion names, and whatever a builder makes of a nokey option.
// Where neither occurs, it can serve a cache inside one process.
func (d *Definition[T]) Hash(options *T) (uint64, error) {
	if !d.undefined() && d.quick != nil && options != nil {
		sum, ok := d.quick.hash(unsafe.Pointer(options))
		if ok && d.plan.rules.violations(unsafe.Pointer(options)) == nil {
			return sum, nil
		}
	}
	node, err := d.node(options)
	if err != nil {
		return 0, err
	}
	elements, err := keytext.Write([]*model.Node{node}, true)
	if err != nil {
		return 0, err
	}
	return xxhash.Sum64String(elements.Text), nil
}
