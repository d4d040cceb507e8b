package catalogfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/model"
)

type catalogJSON struct {
	Format     int               `json:"format"`
	Tool       string            `json:"tool"`
	Program    string            `json:"program,omitempty"`
	Language   string            `json:"language,omitempty"`
	Rules      string            `json:"rules,omitempty"`
	Incomplete bool              `json:"incomplete,omitempty"`
	Closed     bool              `json:"closed,omitempty"`
	Dialects   []string          `json:"dialects"`
	Operations []string          `json:"operations,omitempty"`
	Passes     []entryJSON       `json:"passes"`
	Pipelines  []entryJSON       `json:"pipelines"`
	Flags      map[string]string `json:"flags"`
	Words      []string          `json:"words,omitempty"`
}

type entryJSON struct {
	Name          string   `json:"name"`
	FromGo        bool     `json:"from_go,omitempty"`
	Anchor        string   `json:"anchor,omitempty"`
	Aliases       []string `json:"aliases,omitempty"`
	Version       string   `json:"version,omitempty"`
	Deprecated    string   `json:"deprecated,omitempty"`
	Unschedulable []string `json:"unschedulable,omitempty"`
	NoFlagForm    bool     `json:"no_flag_form,omitempty"`
	llvmEntryJSON
	Help    string       `json:"help,omitempty"`
	Options []optionJSON `json:"options,omitempty"`
}

// optionJSON has numbers as strings: many JSON tools round a 64-bit integer, and JSON
// has no inf.
type optionJSON struct {
	Name   string   `json:"name"`
	Type   string   `json:"type"`
	List   bool     `json:"list,omitempty"`
	Values []string `json:"values,omitempty"`
	llvmOptionJSON
	Open          bool         `json:"open,omitempty"`
	NoCase        bool         `json:"nocase,omitempty"`
	Min           string       `json:"min,omitempty"`
	Max           string       `json:"max,omitempty"`
	Allowed       []string     `json:"allowed,omitempty"`
	Default       any          `json:"default,omitempty"` // a string, array or object
	Required      bool         `json:"required,omitempty"`
	NoKey         bool         `json:"nokey,omitempty"`
	File          bool         `json:"file,omitempty"`
	HoldsPipeline bool         `json:"holds_pipeline,omitempty"`
	Host          []string     `json:"host,omitempty"`
	Aliases       []string     `json:"aliases,omitempty"`
	OldNames      []string     `json:"old_names,omitempty"`
	Deprecated    string       `json:"deprecated,omitempty"`
	Group         string       `json:"group,omitempty"`
	Help          string       `json:"help,omitempty"`
	Options       []optionJSON `json:"options,omitempty"`
}

// Encode returns the JSON of c, sorted, with a line for each entry and option so
// that two releases diff well. Help sentences are left out unless help is set.
func (c Contents) Encode(help bool) string {
	out := catalogJSON{
		Format:     plainFormat,
		Closed:     c.Closed,
		Operations: slices.Compact(slices.Sorted(slices.Values(c.Operations))),
		Words:      slices.Compact(slices.Sorted(slices.Values(c.Words))),
		Tool:       c.Tool,
		Program:    c.Program,
		Language:   c.Language,
		Incomplete: c.Incomplete,
		Dialects:   append([]string{}, c.Dialects...),
		Passes:     []entryJSON{},
		Pipelines:  []entryJSON{},
		Flags:      map[string]string{},
	}
	if c.Closed || c.Operations != nil {
		out.Format = Format
	}
	if c.Language != LLVM {
		out.Rules = c.Rules.String()
	}
	slices.Sort(out.Dialects)
	for name, kind := range c.Flags {
		out.Flags[name] = flagKindNames[kind]
	}
	byName := func(a, b *model.Entry) int { return strings.Compare(a.Name, b.Name) }
	for _, e := range slices.SortedFunc(slices.Values(c.Entries), byName) {
		if e.Pipeline {
			out.Pipelines = append(out.Pipelines, encodeEntry(e, help))
		} else {
			out.Passes = append(out.Passes, encodeEntry(e, help))
		}
	}
	compact, err := json.Marshal(out)
	if err != nil {
		panic(err) // it holds only strings, booleans, slices and maps of those
	}
	return layOut(jsontree.First(string(compact)))
}

func encodeEntry(e *model.Entry, help bool) entryJSON {
	out := entryJSON{
		Name:          e.Name,
		FromGo:        e.FromGo,
		Anchor:        e.Anchor,
		Aliases:       e.Aliases,
		Version:       e.Version,
		Deprecated:    e.Deprecated,
		Unschedulable: e.Unschedulable,
		NoFlagForm:    e.NoFlagForm,
		llvmEntryJSON: llvmEntryJSON(e.LLVMEntry),
	}
	if e.Levels != nil {
		out.Anchor = "" // it is the first of the levels
	}
	if help {
		out.Help = e.Help
	}
	fields := e.Fields
	if e.FromGo { // its help follows the order of the struct
		fields = e.Declared
	}
	out.Options = encodeOptions(fields, help)
	return out
}

func encodeOptions(fields []*model.Field, help bool) []optionJSON {
	var options []optionJSON
	for _, f := range fields {
		option := optionJSON{
			Name:           f.Name,
			Type:           TypeName(f),
			List:           f.List,
			Values:         f.Enum,
			llvmOptionJSON: llvmOptionJSON(f.LLVMField),
			Open:           f.Open,
			NoCase:         f.NoCase,
			Min:            f.Min,
			Max:            f.Max,
			Allowed:        f.Allowed,
			Required:       f.Required,
			NoKey:          f.NoKey,
			File:           f.File,
			HoldsPipeline:  f.HoldsPipeline,
			Host:           f.Host,
			Aliases:        f.Aliases,
			OldNames:       f.OldNames,
			Deprecated:     f.Deprecated,
			Group:          f.Group,
		}
		switch {
		case f.ToolDefault.Present:
			option.Default = encodeValue(f, f.ToolDefault)
		case f.Default.Present && !holdsPasses(f.Default):
			option.Default = encodeValue(f, f.Default)
		}
		if help {
			option.Help = f.Help
		}
		if f.Kind == model.Struct {
			option.Options = encodeOptions(f.Struct.Declared, help)
		}
		options = append(options, option)
	}
	return options
}

// holdsPasses reports a default that a catalog cannot state, since its entries are
// read one by one. The option is then optional, and its key says `unset`.
func holdsPasses(v model.Value) bool {
	return len(v.Nodes) > 0 || slices.ContainsFunc(v.Items, holdsPasses)
}

func encodeValue(f *model.Field, v model.Value) any {
	if !f.List {
		return encodeItem(f, v)
	}
	items := make([]any, len(v.Items))
	for i, item := range v.Items {
		items[i] = encodeItem(f, item)
	}
	return items
}

func encodeItem(f *model.Field, v model.Value) any {
	switch f.Kind {
	case model.Map:
		return v.Map()
	case model.Struct:
		fields := map[string]any{}
		for i, inner := range f.Struct.Fields {
			if v.Items[i].Present {
				fields[inner.Name] = encodeValue(inner, v.Items[i])
			}
		}
		return fields
	}
	return v.Text
}
