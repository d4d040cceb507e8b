package keytext

import (
	"strconv"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/model"
)

// appendOption appends the line that states v. For a field that nests, it is the
// heading of the lines that follow.
func appendOption(b []byte, f *model.Field, v *model.Value) []byte {
	switch {
	case v.Present:
		b = append(b, "option "...)
	case f.ToolDefault.Present:
		b = append(b, "default "...)
		v = &f.ToolDefault
	default:
		b = append(b, "unset "...)
	}
	b = append(b, f.Name...)
	if v.Present && !f.Nests() {
		b = append(b, " = "...)
		b = appendLiteral(b, f, v)
	}
	return append(b, '\n')
}

// Literal returns a present value that does not nest, as the key text has it.
func Literal(f *model.Field, v model.Value) string { return string(appendLiteral(nil, f, &v)) }

func appendLiteral(b []byte, f *model.Field, v *model.Value) []byte {
	if !f.List && f.Kind != model.Unknown {
		return appendItem(b, f, v)
	}
	b = append(b, '[')
	for i := range v.Items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, f, &v.Items[i])
	}
	return append(b, ']')
}

func appendItem(b []byte, f *model.Field, v *model.Value) []byte {
	switch f.Kind {
	case model.Bool, model.Int, model.Uint, model.Float:
		return append(b, v.Text...)
	case model.Duration:
		d, _ := time.ParseDuration(v.Text) // canonical text always parses
		b = strconv.AppendInt(b, int64(d), 10)
		return append(b, "ns"...)
	case model.Map:
		return appendMap(b, v.Items)
	}
	if !v.Present {
		return append(b, "bare"...)
	}
	return printable.AppendQuoted(b, v.Text)
}

func appendMap(b []byte, keysAndValues []model.Value) []byte {
	b = append(b, '{')
	for i := 0; i < len(keysAndValues); i += 2 {
		if i > 0 {
			b = append(b, ',')
		}
		b = printable.AppendQuoted(b, keysAndValues[i].Text)
		b = append(b, ':')
		b = printable.AppendQuoted(b, keysAndValues[i+1].Text)
	}
	return append(b, '}')
}

// Start returns the key text of entry alone, up to its options.
func Start(entry *model.Entry) string { return string(appendEntry([]byte(header+"\n"), entry)) }

// Line is the line of one option after Start, cut into the pieces that do not
// depend on its value. It serves a caller that has values but no model.Value.
type Line struct {
	Absent      string // the whole line of an option that has no value
	True, False string // the whole lines of a bool

	// Open and Close stand around the value. That is a decimal integer, a string as
	// printable.AppendQuoted writes it, or a list's items with commas between them.
	Open, Close string
}

// LineOf returns the line of an option that does not nest.
func LineOf(f *model.Field) Line {
	line := Line{Absent: string(appendOption([]byte("  "), f, &model.Value{})), Open: "  option " + f.Name + " = ", Close: "\n"}
	if f.List {
		line.Open += "["
		line.Close = "]\n"
	}
	line.True = line.Open + "true" + line.Close
	line.False = line.Open + "false" + line.Close
	return line
}
