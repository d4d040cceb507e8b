// Package jsonvalue writes option values as JSON.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
)

// Options returns an object of every option, by name.
func Options(schema *model.Schema, values []model.Value) (json.RawMessage, error) {
	object := make(map[string]json.RawMessage, len(values))
	for i, f := range schema.Fields {
		var err error
		if object[f.Name], err = Value(f, values[i]); err != nil {
			return nil, err
		}
	}
	return marshal(object, "")
}

// Value returns a typed value, or null if it is absent. Durations, pipelines and
// floats that JSON lacks are strings.
func Value(f *model.Field, v model.Value) (json.RawMessage, error) {
	if !v.Present || !f.List && f.Kind != model.Unknown {
		return item(f, v)
	}
	items := make([]json.RawMessage, len(v.Items))
	for i, each := range v.Items {
		var err error
		if items[i], err = item(f, each); err != nil {
			return nil, err
		}
	}
	return marshal(items, "")
}

func item(f *model.Field, v model.Value) (json.RawMessage, error) {
	switch {
	case !v.Present:
		return json.RawMessage("null"), nil
	case f.Kind == model.Struct:
		return Options(f.Struct, v.Items)
	case f.Kind == model.Map:
		return marshal(v.Map(), "")
	case f.Kind == model.Pipeline:
		text, err := canon.Nodes(v.Nodes)
		if err != nil {
			return nil, err
		}
		return marshal(text, "")
	case (f.Kind == model.Bool || f.Bits > 0) && json.Valid([]byte(v.Text)):
		return json.RawMessage(v.Text), nil
	}
	return marshal(v.Text, "")
}

// Document returns v indented and with a final newline. Every character that is
// not printable is escaped, so the result is safe for a terminal.
func Document[T any](v T) (string, error) {
	raw, err := marshal(v, "  ")
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.Grow(len(raw) + 1)
	for _, r := range string(raw) {
		if r == '\n' || unicode.IsPrint(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	out.WriteByte('\n')
	return out.String(), nil
}

func marshal[T any](v T, indent string) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
