package commands

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
)

// lister is one run of `list`.
type lister struct {
	*App
	all, asJSON bool
}

// ListCommand returns `list`.
func (a *App) ListCommand() *cobra.Command {
	l := &lister{App: a}
	cmd := &cobra.Command{
		Use:     "list [WORD]",
		GroupID: GroupPasses,
		Short:   "List the passes and pipelines",
		Long: `List the passes and pipelines that have WORD in their name, an alias, their help or the
name of an option. Each row shows the kind, the anchor and whose it is. Those named
test-* show only with --all, or if WORD starts with "test".`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return l.run(strings.ToLower(strings.Join(args, "")))
		},
	}
	cmd.Flags().BoolVarP(&l.all, "all", "a", false, "show the test-* entries too")
	cmd.Flags().BoolVar(&l.asJSON, "json", false, "print a JSON array of what describe --json prints")
	ArgumentsAre(cmd, OnePass)
	return cmd
}

func (l *lister) run(word string) error {
	registry, err := l.Registry()
	if err != nil {
		return err
	}
	table := model.TableOf(registry)
	var found []*model.Entry
	hidden := 0
	for info := range registry.All() {
		entry := table.Lookup(info.Name)
		switch {
		case !mentions(entry, word) && optionsWith(entry, word) == nil:
		case strings.HasPrefix(entry.Name, "test-") && !l.all && !strings.HasPrefix(word, "test"):
			hidden++
		default:
			found = append(found, entry)
		}
	}
	switch {
	case len(found) > 0:
	case hidden > 0:
		l.Stderr.Printf("only test-* entries match %s; --all shows them\n", printable.Quote(word))
	default:
		l.Stderr.Printf("nothing matches %s; %s\n", printable.Quote(word), suggest.Hint(word, table.Names(), "try a shorter word"))
	}
	if l.asJSON {
		return l.writeJSON(found)
	}
	l.writeTable(found, word)
	return nil
}

func (l *lister) writeJSON(entries []*model.Entry) error {
	described := make([]entryJSON, len(entries))
	for i, entry := range entries {
		var err error
		if described[i], err = l.entryJSON(entry); err != nil {
			return err
		}
	}
	return console.WriteJSON(l.Stdout, described)
}

func (l *lister) writeTable(entries []*model.Entry, word string) {
	var own, examples []console.Row
	for _, e := range entries {
		about := e.Help
		if !mentions(e, word) {
			about = "has " + strings.Join(optionsWith(e, word), ", ")
		}
		row := console.Row{Cells: []string{e.Name, kindOf(e), cmp.Or(e.RunsOn(), "any"), l.ownerOf(e), about}}
		if e.Tool == "" && l.ownerOf(e) != "" {
			examples = append(examples, row)
		} else {
			own = append(own, row)
		}
	}
	l.Stdout.Table("", own)
	if own != nil && examples != nil {
		l.Stdout.Printf("\nOf the built-in example systems:\n")
	}
	l.Stdout.Table("", examples)
}

// mentions reports whether the lower-case word is in the name, an alias or the help.
func mentions(e *model.Entry, word string) bool {
	return anyHolds(slices.Concat([]string{e.Name, e.Help}, e.Aliases), word)
}

// optionsWith returns the options that have the lower-case word in one of their names.
func optionsWith(e *model.Entry, word string) []string {
	var names []string
	for _, f := range e.Fields {
		if anyHolds(slices.Concat([]string{f.Name}, f.Aliases, f.OldNames), word) {
			names = append(names, f.Name)
		}
	}
	return names
}

func anyHolds(texts []string, word string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), word) })
}

// ownerOf names the catalog or the built-in system that an entry belongs to. It is
// empty for the passes of a program that has only a registry.
func (a *App) ownerOf(e *model.Entry) string {
	switch {
	case e.Tool != "":
		return a.release.Name
	case a.SystemOf != nil:
		return a.SystemOf(e.Name)
	}
	return ""
}

func kindOf(e *model.Entry) string {
	switch {
	case e.Pipeline:
		return "pipeline"
	case e.Holds != "":
		return "adaptor"
	}
	return "pass"
}
