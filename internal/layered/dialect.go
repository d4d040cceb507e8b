package layered

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// dialect is the way that one kind of source spells values. The zero value reads
// scalars as a spec does, which is as llvm::cl does.
type dialect struct {
	yes, no   []string // the words for a bool, in any case
	emptyTrue bool     // besides those words, no word at all is true
	decimal   bool     // integers may have a plus, and a leading 0 is no more than that
	hex       bool     // besides decimal ones, integers may start with 0x
	emptyItem bool     // empty text is a list of one empty item, not of none
	quoting   bool     // strings are quoted, so white space in them is meant
}

var (
	llvmDialect   = dialect{emptyItem: true}
	gflagsDialect = dialect{
		yes: []string{"true", "t", "yes", "y", "1"}, no: []string{"false", "f", "no", "n", "0"}, decimal: true, hex: true,
	}
	// plainDialect is that of the environment and of settings.
	plainDialect = dialect{
		yes: []string{"true", "t", "yes", "y", "1", "on"}, no: []string{"false", "f", "no", "n", "0", "off"},
		emptyTrue: true, decimal: true,
	}
	goDialect = dialect{yes: gflagsDialect.yes, no: gflagsDialect.no}

	decimalInteger = lazy.Regexp(`^\s*[-+]?[0-9]+$`)
	hexInteger     = lazy.Regexp(`^0[xX][0-9a-fA-F]+$`)
)

// scalar returns the value of w, which is absent if w is bad.
func (d dialect) scalar(f *model.Field, w word) model.Value {
	text, ok := d.respell(f, w)
	if !ok {
		return model.Value{}
	}
	canonical, problem := f.ParseScalar(text)
	if problem != nil {
		w.add(*problem)
		return model.Value{}
	}
	d.lint(f, w, canonical)
	return model.Scalar(canonical)
}

// respell returns w as a spec would spell it.
func (d dialect) respell(f *model.Field, w word) (text string, ok bool) {
	switch {
	case f.Kind == model.Bool && d.yes != nil:
		lower := strings.ToLower(w.String())
		if slices.Contains(d.yes, lower) || lower == "" && d.emptyTrue {
			return "true", true
		}
		if slices.Contains(d.no, lower) {
			return "false", true
		}
		w.refuse(f, "true or false", "the words are "+strings.Join(d.yes, " ")+" and "+strings.Join(d.no, " "))
	case isInteger(f) && d.decimal:
		if d.hex && hexInteger().MatchString(w.String()) {
			return w.String(), true
		}
		if decimalInteger().MatchString(w.String()) {
			digits, negative := strings.CutPrefix(strings.TrimLeft(w.String(), origin.Blanks+"+"), "-")
			digits = strings.TrimLeft(digits[:len(digits)-1], "0") + digits[len(digits)-1:]
			if negative {
				digits = "-" + digits
			}
			return digits, true
		}
		w.refuse(f, "an integer", "write it in decimal digits, like `16`")
	case f.Kind == model.Float && w.String() == "" && d.yes != nil:
		w.refuse(f, "a number", "write it like `0.5` or `1e-3`")
	default:
		return w.String(), true
	}
	return "", false
}

func isInteger(f *model.Field) bool { return f.Kind == model.Int || f.Kind == model.Uint }

// takesAnyText reports whether a slip in a value of f would pass unnoticed.
func takesAnyText(f *model.Field) bool {
	return f.Kind == model.String || f.Kind == model.Map || f.Kind == model.Unknown || f.Open
}

// refuse reports that w is not what f wants.
func (w word) refuse(f *model.Field, want, hint string) {
	got := "not " + w.quoted()
	if w.String() == "" {
		got = "but the value is empty"
	}
	d := w.errorf(report.BadValue, "`%s` takes %s, %s", f.Name, want, got)
	d.Option, d.Hint = f.Name, hint
}

func (d dialect) lint(f *model.Field, w word, canonical string) {
	digits := strings.TrimPrefix(w.String(), "-")
	switch {
	case w.String() == "" && (f.Kind == model.Bool || f.Kind == model.Float):
		warning := w.warnf(report.EmptyValue, "the empty value of `%s` means %s", f.Name, canonical)
		warning.Option, warning.Hint = f.Name, "write the value, or leave the option out"
	case isInteger(f) && !d.decimal && len(strings.TrimLeft(digits, "0")) > 1 && digits[0] == '0' && digits[1] <= '9':
		warning := w.warnf(report.Octal, "%s is octal, so it means %s", w.quoted(), canonical)
		warning.Option, warning.Hint = f.Name, "remove the leading 0"
	}
}

func (w word) lintBlanks(f *model.Field) {
	if w.trim().String() != w.String() {
		d := w.warnf(report.OddCharacter, "`%s` keeps the white space around %s", f.Name, w.quoted())
		d.Option, d.Hint = f.Name, "remove it, unless it belongs to the value"
	}
}

// lintQuotes is for a source that looks as if it had quoting, and has none.
func (w word) lintQuotes(f *model.Field) {
	if last := len(w.String()) - 1; takesAnyText(f) && last > 0 && w.String()[0] == w.String()[last] && (w.String()[0] == '"' || w.String()[0] == '\'') {
		d := w.warnf(report.OddCharacter, "`%s` keeps the quotes of %s", f.Name, w.quoted())
		d.Option, d.Hint = f.Name, "nothing is quoted here, so remove them"
	}
}
