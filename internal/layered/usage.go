package layered

import (
	"cmp"
	"flag"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
)

// Usage returns help for the flags of set: first the program's own and the options
// that have no group, then each group, in the order of their declaration.
func Usage(set *flag.FlagSet) string {
	var bound []boundFlag
	headings, texts := []string{""}, map[string]string{}
	set.VisitAll(func(f *flag.Flag) {
		if v, ok := f.Value.(boundFlag); !ok {
			texts[""] += plainUsage(f)
		} else if v.name == v.field.Name {
			bound = append(bound, v)
		}
	})
	slices.SortStableFunc(bound, func(a, b boundFlag) int { return cmp.Compare(a.order, b.order) })
	for _, v := range bound {
		if !slices.Contains(headings, v.field.Group) {
			headings = append(headings, v.field.Group)
		}
		texts[v.field.Group] += optionUsage(v.field)
	}
	var sections []string
	for _, group := range headings {
		if heading := "Flags:\n"; texts[group] != "" {
			if group != "" {
				heading = "Flags (" + group + "):\n"
			}
			sections = append(sections, heading+texts[group])
		}
	}
	return printable.Text(strings.Join(sections, "\n"))
}

func plainUsage(f *flag.Flag) string {
	value, help := flag.UnquoteUsage(f)
	var notes []string
	if !slices.Contains([]string{"", "0", "false"}, f.DefValue) {
		notes = append(notes, "default "+f.DefValue)
	}
	return flagUsage(f.Name, value, help, notes)
}

func optionUsage(f *model.Field) string {
	value := f.Kind.String()
	switch {
	case f.Kind == model.Bool:
		value = ""
	case f.Kind == model.Map:
		value = "key=value,..."
	case f.Open:
		value = strings.Join(f.Enum, "|") + "|..."
	case f.Allowed != nil:
		value = strings.Join(f.Allowed, "|")
	case f.Kind == model.Enum:
		value = strings.Join(f.Enum, "|")
	}
	if f.List && value != "" && f.Kind != model.Map {
		value += ",..."
	}
	var notes []string
	note := func(label, text string) {
		if text != "" {
			notes = append(notes, label+text)
		}
	}
	if text, err := canon.Value(f, f.Default); err == nil && f.Default.Present && (f.Kind != model.Bool || text != "false") {
		note("default ", text)
	}
	if f.Required {
		note("", "required")
	}
	note("at least ", f.Min)
	note("at most ", f.Max)
	note("also ", dashed(f.Aliases...))
	note("formerly ", dashed(f.OldNames...))
	note("deprecated: ", f.Deprecated)
	return flagUsage(f.Name, value, f.Help, notes)
}

// dashed spells names as flags, with one dash before a single letter.
func dashed(names ...string) string {
	flags := make([]string, len(names))
	for i, name := range names {
		flags[i] = "--"[:min(len(name), 2)] + name
	}
	return strings.Join(flags, ", ")
}

func flagUsage(name, value, help string, notes []string) string {
	text := strings.TrimRight("  "+dashed(name)+" "+value, " ") + "\n"
	if notes != nil {
		help = strings.TrimSpace(help + " (" + strings.Join(notes, "; ") + ")")
	}
	if help != "" {
		text += "        " + strings.ReplaceAll(help, "\n", "\n        ") + "\n"
	}
	return text
}
