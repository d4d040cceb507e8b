package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// ParseScalar reads one scalar or list item as LLVM spells it, checks it against
// the field's range, and returns its canonical text. A problem has no place yet.
func (f *Field) ParseScalar(text string) (string, *diag.Diagnostic) {
	canon, problem := f.parse(text)
	if problem == nil && (f.Min != "" || f.Max != "") && !f.inRange(canon) {
		problem = f.outOfRange(text, f.Min, f.Max)
	}
	if problem == nil && f.Allowed != nil && !slices.Contains(f.Allowed, canon) {
		problem = f.bad(text, "one of "+strings.Join(f.Allowed, ", "), "write one of those numbers")
	}
	return canon, problem
}

func (f *Field) parse(text string) (string, *diag.Diagnostic) {
	switch f.Kind {
	case Bool:
		switch text {
		case "", "true", "True", "TRUE", "1":
			return "true", nil
		case "false", "False", "FALSE", "0":
			return "false", nil
		}
		return "", f.bad(text, "true or false", "write `"+f.Name+"=true` or `"+f.Name+"=false`")
	case Int, Uint:
		return f.parseInteger(text)
	case Float:
		x, ok := ParseFloat(text)
		if !ok {
			return "", f.bad(text, "a number", "write it like `0.5` or `1e-3`")
		}
		return FormatFloat(x, f.Bits), nil
	case Enum:
		return f.parseEnum(text)
	case Duration:
		d, err := time.ParseDuration(text)
		if err != nil {
			return "", f.bad(text, "a duration", "write it with a unit, like `250ms` or `1m30s`")
		}
		return d.String(), nil
	case Text:
		canon, err := f.Normalize(text)
		if err != nil {
			return "", f.bad(text, "text that its type can read", printable.Line(err.Error()))
		}
		return canon, nil
	}
	return text, nil
}

func (f *Field) bad(text, want, hint string) *diag.Diagnostic {
	got := "not " + printable.Quote(text)
	if text == "" {
		got = "but the value is empty"
	}
	return &diag.Diagnostic{
		Severity: diag.SeverityError, Code: report.BadValue, Option: f.Name, Hint: hint,
		Message: fmt.Sprintf("`%s` takes %s, %s", f.Name, want, got),
	}
}

func (f *Field) outOfRange(text, lowest, highest string) *diag.Diagnostic {
	hint := "it takes " + lowest + " to " + highest
	if highest == "" {
		hint = "it takes at least " + lowest
	} else if lowest == "" {
		hint = "it takes at most " + highest
	}
	return &diag.Diagnostic{
		Severity: diag.SeverityError, Code: report.OutOfRange, Option: f.Name, Hint: hint,
		Message: fmt.Sprintf("%s is out of range for `%s`", printable.Quote(text), f.Name),
	}
}

func (f *Field) parseEnum(text string) (string, *diag.Diagnostic) {
	if slices.Contains(f.Enum, text) {
		return text, nil
	}
	for _, word := range f.Enum {
		if f.NoCase && strings.EqualFold(word, text) {
			return word, nil
		}
	}
	if f.Open {
		return text, nil
	}
	return "", f.bad(text, "one of "+strings.Join(f.Enum, ", "), suggest.Hint(text, f.Enum, "write one of those words"))
}

func (f *Field) parseInteger(text string) (string, *diag.Diagnostic) {
	digits, negative := strings.CutPrefix(text, "-")
	base := 10
	if len(digits) > 1 && digits[0] == '0' {
		switch digits[1] {
		case 'x', 'X':
			base, digits = 16, digits[2:]
		case 'b', 'B':
			base, digits = 2, digits[2:]
		case 'o':
			base, digits = 8, digits[2:]
		default:
			base = 8
		}
	}
	size, err := strconv.ParseUint(digits, base, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		hint := "write it like `16` or `0x10`"
		if base == 8 {
			hint = "a leading 0 makes a number octal"
		}
		return "", f.bad(text, "an integer", hint)
	}
	var below, above uint64 = 0, math.MaxUint64 >> (64 - f.Bits)
	if f.Kind == Int {
		above >>= 1
		below = above + 1
	}
	if err != nil || negative && (f.Kind == Uint || size > below) || !negative && size > above {
		lowest := strings.TrimSuffix("-"+strconv.FormatUint(below, 10), "-0")
		return "", f.outOfRange(text, cmp.Or(f.Min, lowest, "0"), cmp.Or(f.Max, strconv.FormatUint(above, 10)))
	}
	switch {
	case size == 0:
		return "0", nil
	case base == 10:
		return text, nil
	case negative:
		return "-" + strconv.FormatUint(size, 10), nil
	}
	return strconv.FormatUint(size, 10), nil
}

// ParseFloat reads text as C's strtod does, except for a NaN with a payload.
func ParseFloat(text string) (float64, bool) {
	lower := strings.ToLower(text)
	switch lower {
	case "":
		return 0, true
	case "nan", "+nan":
		return math.NaN(), true
	case "-nan":
		return math.Copysign(math.NaN(), -1), true
	}
	if strings.HasPrefix(strings.TrimLeft(lower, "+-"), "0x") && !strings.Contains(lower, "p") {
		text += "p0"
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(text, "_")
}

// FormatFloat returns the canonical text of x, rounded to that many bits.
func FormatFloat(x float64, bits int) string {
	sign := ""
	if math.Signbit(x) {
		sign = "-"
	}
	// From here on a float32 rounds to infinity; Go leaves that conversion undefined.
	const overflow32 = 0x1p128 - 0x1p103
	switch {
	case math.IsNaN(x):
		return sign + "nan"
	case math.IsInf(x, 0) || bits == 32 && math.Abs(x) >= overflow32:
		return sign + "inf"
	case bits == 32:
		// LLVM reads a double and narrows it, and rounding twice can miss by a bit.
		narrow := float32(x)
		text := strconv.FormatFloat(float64(narrow), 'g', -1, 32)
		if back, _ := ParseFloat(text); float32(back) == narrow {
			return text
		}
		x = float64(narrow)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func (f *Field) inRange(canon string) bool {
	return (f.Min == "" || f.atMost(f.Min, canon)) && (f.Max == "" || f.atMost(canon, f.Max))
}

// atMost compares two canonical numbers, which therefore parse. NaN is in no range.
func (f *Field) atMost(a, b string) bool {
	switch f.Kind {
	case Int:
		x, _ := strconv.ParseInt(a, 10, 64)
		y, _ := strconv.ParseInt(b, 10, 64)
		return x <= y
	case Uint:
		return len(a) < len(b) || len(a) == len(b) && a <= b
	case Duration:
		x, _ := time.ParseDuration(a)
		y, _ := time.ParseDuration(b)
		return x <= y
	}
	x, _ := ParseFloat(a)
	y, _ := ParseFloat(b)
	return x <= y
}
