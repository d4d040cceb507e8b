package commands

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
)

func (a *App) listCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "list [WORD]",
		GroupID: GroupPasses,
		Short:   "List the passes and pipelines",
		Long: `List the passes and pipelines whose name, alias or help holds WORD, each with its kind
and anchor. Those named test-* show only with --all, or if WORD starts with "test".`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.list(strings.ToLower(strings.Join(args, "")), all)
		},
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "show the test-* entries too")
	ArgumentsAre(cmd, OnePass)
	return cmd
}

func (a *App) list(word string, all bool) error {
	registry, err := a.Registry()
	if err != nil {
		return err
	}
	table := model.TableOf(registry)
	var rows []console.Row
	hidden := 0
	for info := range registry.All() {
		switch {
		case !strings.Contains(strings.ToLower(info.Name+"\n"+strings.Join(info.Aliases, "\n")+"\n"+info.Help), word):
		case strings.HasPrefix(info.Name, "test-") && !all && !strings.HasPrefix(word, "test"):
			hidden++
		default:
			rows = append(rows, console.Row{Cells: []string{info.Name, kindOf(table.Lookup(info.Name)), cmp.Or(info.Anchor, "any"), info.Help}})
		}
	}
	a.Stdout.Table("", rows)
	if len(rows) == 0 && hidden > 0 {
		a.Stderr.Printf("only test-* entries match %s; --all shows them\n", printable.Quote(word))
	} else if len(rows) == 0 {
		a.Stderr.Printf("nothing matches %s; %s\n", printable.Quote(word), suggest.Hint(word, table.Names(), "try a shorter word"))
	}
	return nil
}

func kindOf(e *model.Entry) string {
	if e.Pipeline {
		return "pipeline"
	}
	return "pass"
}
