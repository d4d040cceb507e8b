package layered

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// commandLine names the arguments in diagnostics, which point into them joined by spaces.
const commandLine = "<flags>"

// word is a piece of an input that knows where it stands.
type word struct {
	origin.Text
	in *report.List
}

// open returns the whole of a new input, which is empty if it is refused.
func (l *loader) open(name, text string) word {
	in := &report.List{File: name}
	l.inputs = append(l.inputs, in)
	switch {
	case len(text) > syntax.MaxSize:
		in.Errorf(report.Nowhere, report.Limit, "the input is larger than the limit of %d MiB", syntax.MaxSize>>20)
	case strings.Contains(text, "\x00"):
		in.Errorf(report.Nowhere, report.Encoding, "the input holds a NUL byte").Hint = "if it is UTF-16, decode it first"
	default:
		in.Source = text
	}
	return word{origin.Of(in.Source), in}
}

// openArgs returns a word for each argument.
func (l *loader) openArgs(args []string) []word {
	line := l.open(commandLine, strings.Join(args, " "))
	if line.in.Errors() > 0 {
		return nil
	}
	words := make([]word, len(args))
	start := 0
	for i, arg := range args {
		words[i] = line.slice(start, start+len(arg))
		start += len(arg) + 1
	}
	return words
}

func (w word) slice(start, end int) word { return word{w.Slice(start, end), w.in} }

func (w word) from(start int) word { return word{w.From(start), w.in} }

func (w word) trimLeft() word { return word{w.TrimLeft(origin.Blanks), w.in} }

func (w word) trimRight() word { return word{w.TrimRight(origin.Blanks), w.in} }

func (w word) trim() word { return w.trimLeft().trimRight() }

func (w word) cut(separator string) (word, word, bool) {
	before, after, found := w.Cut(separator)
	return word{before, w.in}, word{after, w.in}, found
}

func (w word) split(separator string) iter.Seq[word] {
	return func(yield func(word) bool) {
		w.Split(separator)(func(piece origin.Text) bool { return yield(word{piece, w.in}) })
	}
}

// meaning returns the text that w spells, with its quotes and escapes taken out.
func (w word) meaning(text string) word {
	if text == w.String() {
		return w
	}
	var b origin.Builder
	b.Decode(text, w.Text)
	return word{b.Text(), w.in}
}

func (w word) quoted() string { return printable.Quote(w.String()) }

func (w word) add(d diag.Diagnostic) { w.in.Add(w.Span(), d) }

func (w word) errorf(code report.Code, format string, args ...any) *diag.Diagnostic {
	return w.in.Errorf(w.Span(), code, format, args...)
}

func (w word) warnf(code report.Code, format string, args ...any) *diag.Diagnostic {
	return w.in.Warnf(w.Span(), code, format, args...)
}

func (w word) warnRepeated(f *model.Field) {
	d := w.warnf(report.RepeatedOption, "`%s` is given again with another value", f.Name)
	d.Option, d.Hint = f.Name, "the last one wins; remove the other"
}

// warnAppended is for JSON, whose other readers keep only the last of two equal keys.
func (w word) warnAppended(f *model.Field) {
	d := w.warnf(report.RepeatedOption, "`%s` is given again, and its items are added to the earlier ones", f.Name)
	d.Option, d.Hint = f.Name, "give all the items in one array"
}

// lookup returns the field that w names, with a warning if that is deprecated.
func (w word) lookup(schema *model.Schema) *model.Field {
	f := schema.Lookup(w.String())
	if f != nil {
		if d, due := f.Deprecation(w.String()); due {
			w.add(d)
		}
	}
	return f
}

// need is lookup that reports an unknown name.
func (w word) need(schema *model.Schema) *model.Field {
	f := w.lookup(schema)
	if f == nil {
		if d := w.errorf(report.UnknownOption, "unknown option %s", w.quoted()); w.in.Kept(d) {
			d.Option, d.Hint = w.String(), schema.UnknownOptionHint(w.String())
		}
	}
	return f
}

// place says where w stands, for an Origin: a flag as it was typed, a variable's
// name, or a position.
func (w word) place() string {
	switch {
	case w.in.File == commandLine:
		return w.Span().In(w.in.Source)
	case strings.HasPrefix(w.in.File, "$"):
		return w.in.File
	}
	at := w.Position(0)
	return fmt.Sprintf("%s:%d:%d", w.in.File, at.Line, at.Column)
}

// diagnosticsOf returns those of a *diag.Error, and none for any other error.
func diagnosticsOf(err error) []diag.Diagnostic {
	if err == nil {
		return nil
	}
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		return invalid.Diagnostics
	}
	return nil
}
