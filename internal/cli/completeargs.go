package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/complete"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

// completer completes the arguments of commands and the values of flags.
type completer struct {
	*app
	afterDash bool                 // the word stands after --
	offered   []complete.Candidate // by the last call of offer
}

// The ways in which a shell goes on after a list of candidates.
const (
	orFiles   = cobra.ShellCompDirectiveDefault
	wholeWord = cobra.ShellCompDirectiveNoFileComp
	goesOn    = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
)

// teach sets the completion of cmd and its subcommands. It goes by the names that
// their help gives to arguments and values, such as SPEC and CATALOG.
func (c *completer) teach(cmd *cobra.Command) {
	switch _, operands, _ := strings.Cut(cmd.Use, " "); {
	case cmd.HasSubCommands():
	case strings.HasPrefix(operands, "SPEC"), operands == "A B":
		cmd.ValidArgsFunction = c.spec
	case strings.HasPrefix(operands, "NAME"), operands == "[WORD]", operands == "[PASS...]":
		cmd.ValidArgsFunction = c.name
	case operands == "OLD NEW":
		cmd.ValidArgsFunction = catalogNames
	}
	teachFlag := func(flag *pflag.Flag) {
		var values cobra.CompletionFunc
		switch placeholder, _ := pflag.UnquoteUsage(flag); {
		case flag.Name == "catalog" || placeholder == "CATALOG":
			values = catalogNames
		case placeholder == "OP":
			values = c.anchor
		case !slices.ContainsFunc([]string{"FILE", "PATH", "PROGRAM"}, func(word string) bool { return strings.Contains(placeholder, word) }):
			values = cobra.NoFileCompletions
		default:
			return
		}
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, values) // one that the flag has already stays
	}
	cmd.LocalFlags().VisitAll(teachFlag)
	for _, sub := range cmd.Commands() {
		c.teach(sub)
	}
}

func catalogNames(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(mlir.Names(), func(name string) bool { return !strings.HasPrefix(name, word) }), orFiles
}

// table returns the selected passes, and none if the catalog cannot be read.
func (c *completer) table() model.Table {
	registry, err := c.registry()
	if err != nil {
		return model.Declared{}
	}
	return model.TableOf(registry)
}

func (c *completer) offer(found []complete.Candidate) (lines []string) {
	c.offered = found
	for _, candidate := range found {
		lines = append(lines, strings.TrimSuffix(candidate.Text+"\t"+printable.Line(candidate.Help), "\t"))
	}
	return lines
}

// flagged returns the start of a flag for mlir-opt, if word is one or has to be.
func (c *completer) flagged(word string) (string, bool) {
	return cmp.Or(word, "--"), strings.HasPrefix(word, "-") || c.afterDash && word == ""
}

func (c *completer) spec(cmd *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	if flag, ok := c.flagged(word); ok {
		return c.offer(complete.Flag(c.table(), flag)), goesOn
	}
	anchor, _ := cmd.Flags().GetString("anchor") // empty where there is no such flag
	found := complete.Spec(c.table(), word, anchor)
	// diff takes files too, and those come first until a bracket shows that this is none.
	if cmd.Name() == "diff" && !strings.ContainsAny(word, "({<,") {
		if word == "" || len(found) == 0 || startsFileName(word) {
			return nil, orFiles
		}
	}
	return c.offer(found), goesOn
}

func startsFileName(word string) bool {
	entries, _ := os.ReadDir(".") // an unreadable folder has nothing to offer
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), word) })
}

func (c *completer) name(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 || strings.HasSuffix(cmd.Use, "...]") && strings.Contains(cmd.Use, "PASS") {
		return c.offer(complete.Name(c.table(), word)), wholeWord
	}
	if flag, ok := c.flagged(word); ok {
		return c.offer(complete.Option(c.table(), args[0], flag)), goesOn
	}
	return nil, wholeWord
}

func (c *completer) anchor(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	return c.offer(complete.Anchor(c.table(), word)), wholeWord
}
