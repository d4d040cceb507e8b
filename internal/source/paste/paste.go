// Package paste finds the pipeline in what people copy from a terminal, a log or a
// bug report: a spec, flags, a whole command, the output of --dump-pass-pipeline,
// or a crash reproducer.
package paste

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Form is what a pipeline was found in. Where a text holds several, the last of
// these counts, as it is nearest to what the tool ran.
type Form uint8

// The forms.
const (
	Spec  Form = iota // nothing but the pipeline
	Flags             // flags for passes, without a program
	Command
	Dump
	Reproducer
)

// String returns a noun with its article.
func (f Form) String() string {
	return [...]string{"a spec", "a list of flags", "a command", "a dump", "a reproducer"}[f]
}

// Pipeline is a pipeline that has been found, and not yet parsed.
type Pipeline struct {
	Form  Form
	Name  string   // of its source, for diagnostics
	Text  string   // for Registry.Parse, unless there are Flags
	Flags []string // for Registry.ParseFlags

	Program string         // of a command
	Family  cmdline.Family // of that program

	// Replays is the file whose reproducer a command runs with --run-reproducer. Such
	// a command has no pipeline of its own.
	Replays string
	// Doubts are warnings about flags of a command that were left out on a guess.
	Doubts []diag.Diagnostic

	place origin.Text // of Text, or of the Flags joined by spaces; empty if that is the source
}

// Place moves a diagnostic about the text or the flags to where those were found.
func (p Pipeline) Place(d diag.Diagnostic) diag.Diagnostic {
	if p.place.Len() > 0 && d.Start.Line > 0 && d.File == p.Name {
		p.place.Place(&d)
	}
	return d
}

// PlaceError is Place for each diagnostic of a *diag.Error.
func (p Pipeline) PlaceError(err error) error {
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		for i, d := range invalid.Diagnostics {
			invalid.Diagnostics[i] = p.Place(d)
		}
	}
	return err
}

// Reader finds pipelines. It calls its functions only for text that is more than a spec.
type Reader struct {
	// Tool returns what is known of a program, which may be "".
	Tool func(program string) (cmdline.Tool, error)
	// IsSpec reports whether text is a spec, whatever the names in it mean. A spec
	// stays one even if a comment or a value in it looks like something else.
	IsSpec func(text string) bool
}

// Text finds the pipeline in text that was given as an argument.
func (r Reader) Text(text, name string) (Pipeline, error) {
	if startsAsFlags().MatchString(text) {
		return flagsIn(text)
	}
	found, err := r.search(strings.NewReader(text), name)
	// The resource alone has the syntax of a pass with options.
	isResource := strings.HasPrefix(strings.TrimSpace(text), "mlir_reproducer:")
	if found.Form == Spec && err == nil || !isResource && r.IsSpec(text) {
		return Pipeline{Form: Spec, Name: name, Text: text}, nil
	}
	return found, err
}

// Read finds the pipeline in a file or a stream. What is too large or too odd for a
// spec may still be a log or a reproducer, and is searched up to limit bytes.
func (r Reader) Read(in io.Reader, name string, limit int64) (Pipeline, error) {
	var head bytes.Buffer
	text, noSpec := textfile.Read(io.TeeReader(in, &head), name, syntax.MaxSize)
	var invalid *diag.Error
	switch {
	case noSpec == nil:
		return r.Text(text, name)
	case !errors.As(noSpec, &invalid):
		return Pipeline{}, noSpec
	}
	all := &io.LimitedReader{R: io.MultiReader(&head, in), N: limit + 1}
	found, err := r.search(textfile.Decode(all), name)
	switch {
	case all.N == 0:
		list := report.List{File: name}
		list.Errorf(report.Nowhere, report.Limit, "the input is larger than the limit of %d MiB for a spec, and of %d MiB for a log",
			syntax.MaxSize>>20, limit>>20)
		return Pipeline{}, list.Finish(nil)
	case err == nil && found.Form == Spec:
		return Pipeline{}, noSpec
	}
	return found, err
}

// startsAsFlags matches text that starts with a flag or a response file, as no pass's
// name does.
var startsAsFlags = lazy.Regexp(`^\s*["']?(--?[a-zA-Z]|@[^\s@])`)

// flagsIn reads text as a response file, but for a shell's line continuations.
func flagsIn(text string) (Pipeline, error) {
	var words []string
	for _, token := range cmdline.Tokenize(strings.ReplaceAll(text, "\\\n", "")) {
		if token.OpenQuote != 0 {
			return Pipeline{}, report.Fail(report.Unclosed, "close it", "a `%c` among the flags is never closed", token.OpenQuote)
		}
		words = append(words, token.Text)
	}
	return flags(words)
}

// fail returns an error that points at text.
func fail(name string, at origin.Text, code report.Code, message, hint string) error {
	return &diag.Error{Diagnostics: []diag.Diagnostic{pointAt(name, at, diag.SeverityError, code, message, hint)}}
}

func pointAt(name string, at origin.Text, severity diag.Severity, code report.Code, message, hint string) diag.Diagnostic {
	d := diag.Diagnostic{Severity: severity, Code: code, Message: message, Hint: hint, File: name}
	d.End.Offset = at.Len()
	at.Place(&d)
	return d
}
