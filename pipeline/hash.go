package pipeline

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// keyHeader is the first line of the key text. Stored keys depend on every byte
// that this file writes; docs/keys.md is the specification.
const keyHeader = "pipeopt-key 1\n"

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

// String returns [Key.Sum64] as 16 hex digits.
func (k Key) String() string { return fmt.Sprintf("%016x", k.Sum64()) }

// Key returns the key of p and the parts. It reads the files that options name,
// and fails if it cannot, or if a value asks the host and no part is named "host".
func (p *Pipeline) Key(parts ...KeyPart) (Key, error) {
	if p == nil {
		p = &Pipeline{}
	}
	kept := p.keyText.Load()
	if kept != nil && len(parts) == 0 {
		return Key{*kept}, nil
	}
	w := newKeyWriter()
	defer w.release()
	if kept != nil {
		w.text = append(w.text[:0], *kept...)
	} else {
		w.hostKnown = slices.ContainsFunc(parts, func(part KeyPart) bool { return part.name == "host" })
		w.nodes(p.list(), 0)
	}
	own := len(w.text)
	if w.parts(parts); w.err != nil {
		return Key{}, w.err
	}
	text := string(w.text)
	if kept == nil && w.files == nil && !w.hostKnown {
		prefix := text[:own]
		p.keyText.Store(&prefix)
	}
	return Key{text}, nil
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
// name. It leaves out the expansion and the host, which cannot change while a
// program runs, so it suits a cache inside one process. Use [Definition.Key] for
// a cache that outlives it; its Sum64 is in general another number.
func (d *Definition[T]) Hash(options *T) (uint64, error) {
	if d.quick != nil && options != nil {
		sum, ok := d.quick.hash(unsafe.Pointer(options))
		if v, hasRules := any(options).(validator); ok && (!hasRules || v.Validate() == nil) {
			return sum, nil
		}
	}
	node, err := d.node(options)
	if err != nil {
		return 0, err
	}
	w := newKeyWriter()
	defer w.release()
	w.hostKnown = true
	w.nodes([]*model.Node{node}, 0)
	if w.err != nil {
		return 0, w.err
	}
	return xxhash.Sum64(w.text), nil
}

// keyWriter makes a key text. After an error the text is of no use.
type keyWriter struct {
	text      []byte
	files     map[string]string // what has been written for a path
	hostKnown bool
	err       error
}

var keyWriters = sync.Pool{New: func() any { return new(keyWriter) }}

func newKeyWriter() *keyWriter {
	w := keyWriters.Get().(*keyWriter)
	*w = keyWriter{text: append(w.text[:0], keyHeader...)}
	return w
}

func (w *keyWriter) release() {
	if cap(w.text) <= syntax.MaxSize {
		keyWriters.Put(w)
	}
}

// room reports whether to go on writing. It doubles a large buffer ahead of need,
// where append would copy it at every quarter.
func (w *keyWriter) room() bool {
	if len(w.text) > maxKeyText && w.err == nil {
		w.err = report.Fail(report.Limit, "split the pipeline, or nest it less deeply",
			"there is no key, because its text is larger than the limit of %d MiB", maxKeyText>>20)
	}
	if n := len(w.text); n > syntax.MaxSize && cap(w.text)-n < n/16 && w.err == nil {
		w.text = slices.Grow(w.text, min(n, maxKeyText-n))
	}
	return w.err == nil
}

// line starts a line that is depth levels deep.
func (w *keyWriter) line(depth int, start string) {
	const spaces = "                                "
	for ; 2*depth > len(spaces); depth -= len(spaces) / 2 {
		w.text = append(w.text, spaces...)
	}
	w.text = append(append(w.text, spaces[:2*depth]...), start...)
}

func (w *keyWriter) nodes(nodes []*model.Node, depth int) {
	for _, n := range nodes {
		if !w.room() {
			return
		}
		switch {
		case n.Entry != nil:
			w.line(depth, n.Entry.KeyLine)
			w.options(n.Name, n.Entry.Schema, n.Values, depth+1)
		case n.Anchor:
			w.line(depth, "anchor ")
			w.text = append(w.text, n.Name...)
			if n.Groups != "" {
				w.text = model.AppendQuoted(append(w.text, ' '), n.Groups)
			}
			w.text = append(w.text, '\n')
		default:
			w.line(depth, "unknown ")
			w.text = append(model.AppendQuoted(w.text, n.Name), ' ')
			w.text = append(model.AppendQuoted(w.text, n.Groups), '\n')
		}
		if n.Children != nil {
			w.nodes(n.Children, depth+1)
		}
	}
}

func (w *keyWriter) options(pass string, schema *model.Schema, values []model.Value, depth int) {
	if len(values) == 0 {
		return
	}
	block := schema.Block(depth)
	if block.Whole && schema.SharesDefaults(values) {
		w.text = append(w.text, block.Text...)
		return
	}
	done := 0 // of the block
	for i, f := range schema.Fields {
		v := &values[i]
		if f.NoKey || f.Plain && !v.Present && !f.Default.Present {
			continue
		}
		w.text, done = append(w.text, block.Text[done:block.Starts[i]]...), block.Starts[i+1]
		w.line(depth, "")
		w.text = f.AppendKeyLine(w.text, v)
		if f.Nests() {
			w.nested(pass, f, *v, depth+1)
		} else if !f.Plain {
			w.inputs(pass, f, *v, depth+1)
		}
	}
	w.text = append(w.text, block.Text[done:]...)
}

func (w *keyWriter) nested(pass string, f *model.Field, v model.Value, depth int) {
	for _, item := range f.Each(v) {
		inner := depth
		if f.List {
			w.line(depth, "item\n")
			inner++
		}
		if f.Kind == model.Struct {
			w.options(pass, f.Struct, item.Items, inner)
		} else {
			w.nodes(item.Nodes, inner)
		}
	}
}

// inputs covers what a value points at outside the text: files and the host.
func (w *keyWriter) inputs(pass string, f *model.Field, v model.Value, depth int) {
	if !v.Present {
		v = f.ToolDefault
	}
	items := f.Each(v)
	asks := func(item model.Value) bool { return f.AsksHost(item.Text) }
	if !w.hostKnown && w.err == nil && (slices.ContainsFunc(items, asks) || len(items) == 0 && f.AsksHost("")) {
		w.err = report.Fail(report.NeedsHost, "give the option a definite value, or add a key part named `host` that describes the machine",
			"there is no key, because `%s` of `%s` leaves a choice to the host", f.Name, pass)
	}
	for _, item := range items {
		switch {
		case item.HidesInputs && w.err == nil:
			w.err = report.Fail(report.BadValue, "mend what the `pipeline-string` warning points at",
				"there is no key, because the pipeline that `%s` of `%s` holds has a mistake, and may name input files", f.Name, pass)
		case f.File && f.Kind == model.Unknown:
			for path := range syntax.Items(item.Text, syntax.Whole(item.Text)) {
				w.file(pass, f, path.In(item.Text), depth)
			}
		case f.File:
			w.file(pass, f, item.Text, depth)
		}
		w.inputsOf(item.Nodes, depth)
	}
}

// inputsOf covers the inputs of the passes inside a string. The string itself
// already says everything else about them.
func (w *keyWriter) inputsOf(nodes []*model.Node, depth int) {
	for _, n := range nodes {
		for i, v := range n.Values {
			w.inputs(n.Name, n.Entry.Fields[i], v, depth)
		}
		w.inputsOf(n.Children, depth)
	}
}

func (w *keyWriter) file(pass string, f *model.Field, path string, depth int) {
	if path == "" || w.err != nil {
		return
	}
	line, done := w.files[path]
	if !done {
		kind, sum, err := content.Path(path)
		if err != nil {
			w.err = fmt.Errorf("there is no key, because %s, an input that `%s` of `%s` names, cannot be read: %w",
				printable.Quote(path), f.Name, pass, err)
			return
		}
		if w.files == nil {
			w.files = map[string]string{}
		}
		line = fmt.Sprintf("%s %s %s\n", kind, model.AppendQuoted(nil, path), sum)
		w.files[path] = line
	}
	w.line(depth, line)
}
