package catalogfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/pipeopt/pipeopt/internal/model"
)

// The landmarks of Encode's layout, by which Index finds its way. No string can
// hold one, since each has a newline.
const (
	passesStart    = "\n  \"passes\": ["
	pipelinesStart = "\n  \"pipelines\": ["
	flagsStart     = "\n  \"flags\": ["
	entryStart     = "\n    {\"name\": "
)

// Encode returns the JSON of c, sorted, with a line for each entry and option so
// that two releases diff well. Help sentences are left out unless help is set.
func (c Contents) Encode(help bool) string {
	w := &encoder{help: help}
	fmt.Fprintf(w, "{\n  \"format\": %d,\n  \"tool\": %s,", Format, quote(c.Tool))
	if c.Program != "" {
		w.WriteString("\n  \"program\": " + quote(c.Program) + ",")
	}
	w.WriteString("\n  \"dialects\": [")
	w.lines(c.Dialects)
	entries := slices.SortedFunc(slices.Values(c.Entries), func(a, b *model.Entry) int { return strings.Compare(a.Name, b.Name) })
	for _, start := range []string{passesStart, pipelinesStart} {
		w.WriteString("\n  ]," + start)
		count := 0
		for _, e := range entries {
			if e.Pipeline == (start == pipelinesStart) {
				w.comma(count)
				w.entry(e)
				count++
			}
		}
	}
	w.WriteString("\n  ]," + flagsStart)
	w.lines(c.Flags)
	w.WriteString("\n  ]\n}\n")
	return w.String()
}

type encoder struct {
	strings.Builder
	help bool
}

func (w *encoder) comma(index int) {
	if index > 0 {
		w.WriteByte(',')
	}
}

func (w *encoder) lines(words []string) {
	for i, word := range slices.Sorted(slices.Values(words)) {
		w.comma(i)
		w.WriteString("\n    " + quote(word))
	}
}

// field writes a field of the open object, if the condition holds.
func (w *encoder) field(condition bool, name, json string) {
	if condition {
		w.WriteString(`, "` + name + `": ` + json)
	}
}

func (w *encoder) entry(e *model.Entry) {
	w.WriteString(entryStart + quote(e.Name))
	w.field(e.Anchor != "", "anchor", quote(e.Anchor))
	w.field(len(e.Unschedulable) > 0, "unschedulable", array(e.Unschedulable))
	w.field(e.NoFlagForm, "no_flag_form", "true")
	w.field(w.help && e.Help != "", "help", quote(e.Help))
	if len(e.Fields) > 0 {
		w.WriteString(`, "options": [`)
		for i, f := range e.Fields {
			w.comma(i)
			w.option(f)
		}
		w.WriteString("\n    ]")
	}
	w.WriteByte('}')
}

func (w *encoder) option(f *model.Field) {
	w.WriteString("\n      {\"name\": " + quote(f.Name))
	w.field(true, "type", quote(TypeName(f)))
	w.field(f.List, "list", "true")
	w.field(len(f.Enum) > 0, "values", array(f.Enum))
	// Numbers are strings too: many JSON tools round a 64-bit integer, and JSON has no inf.
	json := quote(f.ToolDefault.Text)
	if f.List {
		var items []string
		for _, item := range f.ToolDefault.Items {
			items = append(items, item.Text)
		}
		json = array(items)
	}
	w.field(f.ToolDefault.Present, "default", json)
	w.field(f.File, "file", "true")
	w.field(f.HoldsPipeline, "holds_pipeline", "true")
	w.field(len(f.Host) > 0, "host", array(f.Host))
	w.field(w.help && f.Help != "", "help", quote(f.Help))
	w.WriteByte('}')
}

func array(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quote returns s as a JSON string in printable ASCII. json.Marshal would let C1
// controls and direction marks through to a terminal or a Go file.
func quote(s string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < unicode.MaxASCII && r >= ' ':
			out.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
	}
	return out.String() + `"`
}
