package commands

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
)

// DescribeCommand returns `describe`.
func (a *App) DescribeCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "describe NAME",
		GroupID: GroupPasses,
		Short:   "Show the options of a pass or pipeline",
		Long:    `Show a pass or pipeline: where it runs, and each option with its type, default and rules.`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry, err := a.Entry(args[0])
			if err != nil {
				return err
			}
			if !asJSON {
				// A catalog from a file could name any program, so only a built-in one's is started.
				if entry.FromCatalog() && a.WithHelp != nil && slices.Contains(a.Shelf.Names(), a.release.Name) {
					entry = a.WithHelp(cmd.Context(), a.release.Catalog.Program(), entry)
				}
				describe(a.Stdout, entry, a.ownerOf(entry))
				return nil
			}
			described, err := a.entryJSON(entry)
			if err != nil {
				return err
			}
			return console.WriteJSON(a.Stdout, described)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	ArgumentsAre(cmd, OnePass)
	return cmd
}

func describe(s *console.Stream, e *model.Entry, owner string) {
	s.Printf("%s  (%s)\n", s.Paint(console.Bold, printable.Line(e.Name)), kindOf(e))
	facts := []console.Row{
		{Cells: []string{"does", e.Help}},
		{Cells: []string{"aliases", strings.Join(e.Aliases, ", ")}},
		{Cells: []string{"runs on", cmp.Or(e.RunsOn(), "any operation")}},
		{Cells: []string{"holds", e.Holds}},
		{Cells: []string{"needs", e.Needs}},
		{Cells: []string{"not on", strings.Join(e.Unschedulable, ", ")}},
		{Cells: []string{"belongs to", owner}},
		{Cells: []string{"version", e.Version}},
		{Cells: []string{"tool", e.Tool}},
		{Style: console.Yellow, Cells: []string{"deprecated", e.Deprecated}},
	}
	s.Table("  ", slices.DeleteFunc(facts, func(r console.Row) bool { return r.Cells[1] == "" }))
	if len(e.Fields) == 0 {
		s.Printf("\nIt takes no options.\n")
	}
	var groups []string
	for _, f := range e.Declared {
		if !slices.Contains(groups, f.Group) {
			groups = append(groups, f.Group)
		}
	}
	for _, group := range groups {
		s.Printf("\n%s\n", s.Paint(console.Cyan, printable.Line(strings.TrimSpace(group+" options:"))))
		for _, f := range e.Declared {
			if f.Group == group {
				describeOption(s, f, resolve.LanguageOf(e.Home).Words(f), "  ")
			}
		}
	}
}

func describeOption(s *console.Stream, f *model.Field, words []string, indent string) {
	s.Printf("%s%s  %s\n", indent, s.Paint(console.Bold, printable.Line(f.Name)), printable.Line(strings.Join(optionFacts(f), "; ")))
	if f.Bare {
		s.Printf("%s    write the value alone, without `%s=`\n", indent, f.Name)
	} else if words != nil {
		s.Printf("%s    write %s\n", indent, printable.Line(strings.Join(words, " or ")))
	}
	if f.Help != "" {
		s.Printf("%s    %s\n", indent, printable.Line(f.Help))
	}
	if f.Struct != nil {
		for _, inner := range f.Struct.Declared {
			describeOption(s, inner, nil, indent+"    ")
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
	add(f.Allowed != nil, "one of "+strings.Join(f.Allowed, ", "))
	add(f.Open, strings.Join(f.Enum, ", ")+" or another word")
	add(f.Min != "", "at least "+f.Min)
	add(f.Max != "", "at most "+f.Max)
	add(f.Default.Present, "default "+showValue(f, f.Default))
	add(f.ToolDefault.Present, "default "+showValue(f, f.ToolDefault))
	add(f.Optional && !f.Required && !f.ToolDefault.Present, "optional")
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
