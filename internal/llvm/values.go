package llvm

import (
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// scalar returns the canonical text of the value that ends the word at a span.
func (p *parameterReader) scalar(f *model.Field, value string, at report.Span) (string, bool) {
	canonical, problem := parseValue(f, value)
	if problem == nil && f.Bare && f.Kind == model.Int && canonical[0] == '-' {
		problem = &diag.Diagnostic{Code: report.OutOfRange, Option: f.Name, Message: "`" + f.Name + "` cannot be negative", Hint: "it takes at least 0"}
	}
	valueAt := report.Span{Start: max(at.End-len(value), at.Start), End: at.End}
	if problem != nil {
		problem.Pass = p.entry.Name
		if near := nearest(value, f.Enum); near != "" {
			problem.Guess = report.Replace(valueAt, near)
		} else if f.Kind == model.Enum {
			problem.Hint = "write one of those words"
		}
		p.list.Add(at, *problem)
		return "", false
	}
	digits := strings.TrimPrefix(value, "-")
	isNumber := f.Kind == model.Int || f.Kind == model.Uint
	if f.SignBit && canonical[0] == '-' {
		face, _ := unsigned(f).ParseScalar(value)
		d := p.warnf(valueAt, f, report.Advice, "opt takes the highest bit of %s for a sign, so it means %s", printable.Quote(value), canonical)
		d.Hint = "write it in decimal"
		if _, problem := f.ParseScalar(face); problem == nil {
			d.Hint = "if you mean " + face + ", write `" + spellSignBit(face) + "`"
			d.Guess = report.Replace(valueAt, spellSignBit(face))
		}
	} else if isNumber && strings.Trim(digits, "01234567") == "" && strings.TrimLeft(digits, "0") != strings.TrimLeft(canonical, "-0") {
		d := p.warnf(valueAt, f, report.Octal, "the leading 0 makes %s octal: it means %s", printable.Quote(value), canonical)
		if f.SignBit {
			d.Guess = report.Replace(valueAt, spellSignBit(canonical))
		} else {
			d.Guess = report.Replace(valueAt, canonical)
		}
		d.Hint = "write `" + d.Guess.Text + "`, or leave out the 0"
	}
	return canonical, true
}

// parseValue returns the canonical text of what opt makes of a value.
func parseValue(f *model.Field, value string) (string, *diag.Diagnostic) {
	if !f.SignBit {
		return f.ParseScalar(value)
	}
	face, problem := unsigned(f).ParseScalar(value)
	if problem != nil {
		return "", problem
	}
	n, _ := strconv.ParseUint(face, 10, 64)
	return strconv.Itoa(int(readSignBit(value, n))), nil
}

func unsigned(f *model.Field) *model.Field {
	return &model.Field{Name: f.Name, Kind: model.Uint, Bits: 64}
}
