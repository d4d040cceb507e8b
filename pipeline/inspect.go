package pipeline

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// OptionInfo describes one option of a pass. Its values are spelt as [Step.Set]
// takes them.
type OptionInfo struct {
	Name    string
	Aliases []string
	Type    string // such as "bool", "int64", "enum" or "list<string>"

	Default    string // for a catalog's pass, the tool's
	HasDefault bool   // false if the option is optional or required, or its default is not known
	Required   bool

	Min, Max string   // empty where there is no bound
	Enum     []string // the words, or the integers, that it takes

	// The range of a number, or of each item of a list of them, with the limits of its type
	// where it has no bound. At most one is not nil. A duration has Ints, in nanoseconds.
	Ints   *Bounds[int64]
	Uints  *Bounds[uint64]
	Floats *Bounds[float64]

	NoKey bool // it cannot change the output, and is not in the key
	File  bool // it names a file or folder, whose content is in the key

	Help, Group string
	Deprecated  string // if not empty, the advice that each use gets

	Options []OptionInfo // those of a nested struct
}

// Bounds is a range that includes both its ends.
type Bounds[T int64 | uint64 | float64] struct{ Min, Max T }

// Options describes the options of the pass or pipeline with that name or alias, in
// the order of their declaration. It returns none for a name that [Registry.Lookup]
// does not find.
func (reg *Registry) Options(name string) []OptionInfo {
	entry := model.TableOf(reg).Lookup(name)
	if entry == nil {
		return nil
	}
	return describeOptions(entry.Schema)
}

func describeOptions(schema *model.Schema) []OptionInfo {
	var infos []OptionInfo
	for _, f := range schema.Declared {
		info := OptionInfo{
			Name: f.Name, Aliases: slices.Clone(f.Aliases), Type: f.Type(), Required: f.Required,
			Min: f.Min, Max: f.Max, Enum: slices.Concat(f.Enum, f.Allowed),
			Help: f.Help, Group: f.Group, Deprecated: f.Deprecated, NoKey: f.NoKey, File: f.File,
		}
		info.setBounds(f)
		if fallback := effective(f, f.Default); fallback.Present {
			info.Default = textOf(f, fallback)
			info.HasDefault = true
		}
		if f.Struct != nil {
			info.Options = describeOptions(f.Struct)
		}
		infos = append(infos, info)
	}
	return infos
}

func (info *OptionInfo) setBounds(f *model.Field) {
	switch f.Kind {
	case model.Int:
		highest := int64(math.MaxInt64 >> (64 - f.Bits))
		info.Ints = boundsOf(f, -highest-1, highest, func(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) })
	case model.Uint:
		info.Uints = boundsOf(f, 0, math.MaxUint64>>(64-f.Bits), func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) })
	case model.Float:
		info.Floats = boundsOf(f, math.Inf(-1), math.Inf(1), func(text string) (float64, error) { return strconv.ParseFloat(text, f.Bits) })
	case model.Duration:
		info.Ints = boundsOf(f, math.MinInt64, math.MaxInt64, func(text string) (int64, error) {
			d, err := time.ParseDuration(text)
			return int64(d), err
		})
	}
}

func boundsOf[T int64 | uint64 | float64](f *model.Field, lowest, highest T, parse func(string) (T, error)) *Bounds[T] {
	or := func(text string, limit T) T {
		if bound, err := parse(text); err == nil {
			return bound
		}
		return limit // the text is empty
	}
	return &Bounds[T]{or(f.Min, lowest), or(f.Max, highest)}
}

// effective returns v or, if that is absent, what the tool uses then.
func effective(f *model.Field, v model.Value) model.Value {
	if v.Present {
		return v
	}
	return f.ToolDefault
}

// textOf spells a present value. One that a spec cannot carry is shown as in the key text.
func textOf(f *model.Field, v model.Value) string {
	if f.Kind == model.Unknown {
		return v.Items[len(v.Items)-1].Text
	}
	text, err := canon.Value(f, v)
	if err != nil && !f.Nests() {
		return keytext.Literal(f, v)
	}
	return text
}

// Value is the value that a step has for one option.
type Value struct {
	Name string
	Text string // as [Step.Set] takes it; the default if the option is not given

	// Items holds the text of each item of a list, or of each occurrence of an option
	// whose type is not known. Text is then the last occurrence.
	Items []string

	// Pipelines holds the value of an option of type pipeline, or each item of a list of them.
	Pipelines []*Pipeline

	Given   bool // the text or an edit has set it, or it differs from its default
	Present bool // it is given, or has a default that is known
}

// Values returns the step's value for each option that [Registry.Options] lists, in
// that order. For an unknown pass, or an anchor of LLVM's, it returns the options as
// they are written.
func (s Step) Values() []Value {
	n, _ := s.node()
	if n.Entry == nil {
		return writtenValues(n)
	}
	var values []Value
	for _, f := range n.Entry.Declared {
		values = append(values, valueOf(f, n.Values[f.Index]))
	}
	return values
}

func valueOf(f *model.Field, own model.Value) Value {
	v := effective(f, own)
	value := Value{Name: f.Name, Given: own.Given || !own.Equal(f.Default), Present: v.Present}
	if !v.Present {
		return value
	}
	value.Text = textOf(f, v)
	one := *f
	one.List = false
	for _, item := range f.Each(v) {
		switch {
		case f.Kind == model.Unknown:
			value.Items = append(value.Items, item.Text)
		case f.List:
			value.Items = append(value.Items, textOf(&one, item))
		}
		if f.Kind == model.Pipeline {
			value.Pipelines = append(value.Pipelines, newPipeline(item.Nodes))
		}
	}
	return value
}

func writtenValues(n *model.Node) []Value {
	var values []Value
	for name, text := range newResolver(n.Groups, model.Declared{}, parseConfig{}).KeptOptions() {
		values = append(values, Value{Name: name, Text: text, Given: true, Present: true})
	}
	return values
}

// Range returns where the step stands in the text that it was parsed from, with its
// options and contents. A step of an expansion has the range of its pipeline. Both
// positions are zero for a step that came from no text.
func (s Step) Range() (start, end diag.Position) {
	n, _ := s.node()
	origin := cmp.Or(n.Origin, &model.Origin{})
	if origin.Text == "" {
		return start, end
	}
	place := []diag.Diagnostic{{Start: diag.Position{Offset: n.At.Start}, End: diag.Position{Offset: n.End}}}
	report.Locate(origin.Text, place)
	return place[0].Start, place[0].End
}
