package layered

import (
	"errors"
	"fmt"
	"iter"
	"strings"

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
	text string
	in   *report.List
	at   report.Span // longer than text if quotes or escapes have been taken out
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
	return word{in.Source, in, syntax.Whole(in.Source)}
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

func (w word) slice(start, end int) word {
	if len(w.text) == w.at.End-w.at.Start {
		w.at = report.Span{Start: w.at.Start + start, End: w.at.Start + end}
	}
	w.text = w.text[start:end]
	return w
}

func (w word) from(start int) word { return w.slice(start, len(w.text)) }

// cut is strings.Cut.
func (w word) cut(separator byte) (before, after word, found bool) {
	if i := strings.IndexByte(w.text, separator); i >= 0 {
		return w.slice(0, i), w.from(i + 1), true
	}
	return w, w.from(len(w.text)), false
}

// split yields the pieces between separators, of which there is at least one.
func (w word) split(separator byte) iter.Seq[word] {
	return func(yield func(word) bool) {
		for rest, more := w, true; more; {
			var piece word
			if piece, rest, more = rest.cut(separator); !yield(piece) {
				return
			}
		}
	}
}

const blanks = " \t\n\v\f\r"

func (w word) trimLeft() word { return w.from(len(w.text) - len(strings.TrimLeft(w.text, blanks))) }

func (w word) trimRight() word { return w.slice(0, len(strings.TrimRight(w.text, blanks))) }

func (w word) trim() word { return w.trimLeft().trimRight() }

func (w word) quoted() string { return printable.Quote(w.text) }

func (w word) add(d diag.Diagnostic) { w.in.Add(w.at, d) }

func (w word) errorf(code report.Code, format string, args ...any) *diag.Diagnostic {
	return w.in.Errorf(w.at, code, format, args...)
}

func (w word) warnf(code report.Code, format string, args ...any) *diag.Diagnostic {
	return w.in.Warnf(w.at, code, format, args...)
}

func (w word) warnRepeated(f *model.Field) {
	d := w.warnf(report.RepeatedOption, "`%s` is given again with another value", f.Name)
	d.Option, d.Hint = f.Name, "the last one wins; remove the other"
}

// lookup returns the field that w names, with a warning if that is deprecated.
func (w word) lookup(schema *model.Schema) *model.Field {
	f := schema.Lookup(w.text)
	if f != nil {
		if d, due := f.Deprecation(w.text); due {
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
			d.Option, d.Hint = w.text, schema.UnknownOptionHint(w.text)
		}
	}
	return f
}

// place says where w stands, for an Origin: a flag as it was typed, a variable's
// name, or a position.
func (w word) place() string {
	switch {
	case w.in == nil:
		return ""
	case w.in.File == commandLine:
		return w.at.In(w.in.Source)
	case strings.HasPrefix(w.in.File, "$"):
		return w.in.File
	}
	at := []diag.Diagnostic{{Start: diag.Position{Offset: w.at.Start}, End: diag.Position{Offset: w.at.Start}}}
	report.Locate(w.in.Source, at)
	return fmt.Sprintf("%s:%d:%d", w.in.File, at[0].Start.Line, at[0].Start.Column)
}

// diagnosticsOf returns those of a *diag.Error, and none for any other error.
func diagnosticsOf(err error) []diag.Diagnostic {
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		return invalid.Diagnostics
	}
	return nil
}
