package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/model"
)

func (a *app) describeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "describe NAME",
		Short: "Show the options of a pass or pipeline",
		Long:  `Show a pass or pipeline: where it runs, and each option with its type, default and rules.`,
		Example: `  pipeopt describe canonicalize
  pipeopt describe tf-jitrt-pipeline`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			entry, err := a.entry(args[0])
			if err == nil {
				a.stdout.describe(entry)
			}
			return err
		},
	}
}

func (s *stream) describe(e *model.Entry) {
	s.printf("%s  (%s)\n", s.paint(bold, printable.Line(e.Name)), kindOf(e))
	facts := []row{
		{cells: []string{"does", e.Help}},
		{cells: []string{"aliases", strings.Join(e.Aliases, ", ")}},
		{cells: []string{"runs on", cmp.Or(e.Anchor, "any operation")}},
		{cells: []string{"not on", strings.Join(e.Unschedulable, ", ")}},
		{cells: []string{"version", e.Version}},
		{cells: []string{"tool", e.Tool}},
		{style: yellow, cells: []string{"deprecated", e.Deprecated}},
	}
	s.table("  ", slices.DeleteFunc(facts, func(r row) bool { return r.cells[1] == "" }))
	if len(e.Fields) == 0 {
		s.printf("\nIt takes no options.\n")
	}
	var groups []string
	for _, f := range e.Declared {
		if !slices.Contains(groups, f.Group) {
			groups = append(groups, f.Group)
		}
	}
	for _, group := range groups {
		s.printf("\n%s\n", s.paint(cyan, printable.Line(strings.TrimSpace(group+" options:"))))
		for _, f := range e.Declared {
			if f.Group == group {
				s.describeOption(f, "  ")
			}
		}
	}
}

func (s *stream) describeOption(f *model.Field, indent string) {
	s.printf("%s%s  %s\n", indent, s.paint(bold, printable.Line(f.Name)), printable.Line(strings.Join(optionFacts(f), "; ")))
	if f.Help != "" {
		s.printf("%s    %s\n", indent, printable.Line(f.Help))
	}
	if f.Struct != nil {
		for _, inner := range f.Struct.Declared {
			s.describeOption(inner, indent+"    ")
		}
	}
}

func optionFacts(f *model.Field) []string {
	facts := []string{f.Type()}
	add := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	add(f.Enum != nil && !f.Open, "one of "+strings.Join(f.Enum, ", "))
	add(f.Open, strings.Join(f.Enum, ", ")+" or another word")
	add(f.Min != "", "at least "+f.Min)
	add(f.Max != "", "at most "+f.Max)
	add(f.Default.Present, "default "+showValue(f, f.Default))
	add(f.ToolDefault.Present, "default "+showValue(f, f.ToolDefault))
	add(f.Optional && !f.ToolDefault.Present, "optional")
	add(f.Required, "required")
	add(f.Aliases != nil, "also "+strings.Join(f.Aliases, ", "))
	add(f.OldNames != nil, "formerly "+strings.Join(f.OldNames, ", "))
	add(f.NoKey, "not in the key")
	add(f.File, "names an input file")
	add(f.HoldsPipeline, "holds a pipeline")
	add(f.Host != nil, "can depend on the host")
	add(f.Deprecated != "", "deprecated: "+f.Deprecated)
	return facts
}
