package commands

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
)

// completer completes the arguments of commands and the values of flags.
type completer struct {
	*App
	afterDash bool                 // the word stands after --
	offered   []complete.Candidate // by the last call of offer
}

// The ways in which a shell goes on after a list of candidates.
const (
	orFiles   = cobra.ShellCompDirectiveDefault
	wholeWord = cobra.ShellCompDirectiveNoFileComp
	goesOn    = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
)

// teach sets the completion of cmd and its subcommands from what they declare.
func (c *completer) teach(cmd *cobra.Command) {
	if kind, ok := cmd.Annotations[operandAnnotation]; ok {
		cmd.ValidArgsFunction = c.completion(Operand(kind))
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if kind := flag.Annotations[operandAnnotation]; kind != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, c.completion(Operand(kind[0]))) // one that the flag has already stays
		}
	})
	for _, sub := range cmd.Commands() {
		c.teach(sub)
	}
}

func (c *completer) completion(kind Operand) cobra.CompletionFunc {
	switch kind {
	case Specs:
		return c.spec
	case SpecsOrFiles:
		return c.specOrFile
	case OnePass:
		return c.onePass
	case Passes:
		return c.pass
	case Anchors:
		return c.anchor
	case Catalogs:
		return c.catalog
	case Files:
		return cobra.FixedCompletions(nil, orFiles)
	}
	return cobra.NoFileCompletions
}

func (c *completer) catalog(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, name := range c.Shelf.Names() {
		if strings.HasPrefix(name, word) {
			names = append(names, name)
		}
	}
	return names, orFiles
}

// passes returns the selected passes, and none if the catalog cannot be read.
func (c *completer) passes() complete.Passes {
	registry, _ := c.Registry() // that of nil is empty
	return complete.Passes{Grammar: Grammar(), Table: model.TableOf(registry)}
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
		return c.offer(c.passes().Flag(flag)), goesOn
	}
	anchor, _ := cmd.Flags().GetString("anchor") // empty where there is no such flag
	return c.offer(c.passes().Spec(word, anchor)), goesOn
}

// specOrFile prefers files until a bracket shows that the word is none.
func (c *completer) specOrFile(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
	lines, directive := c.spec(cmd, args, word)
	if _, isFlag := c.flagged(word); isFlag || strings.ContainsAny(word, "({<,") {
		return lines, directive
	}
	if word == "" || len(lines) == 0 || startsFileName(word) {
		return c.offer(nil), orFiles
	}
	return lines, directive
}

func startsFileName(word string) bool {
	entries, _ := os.ReadDir(".") // an unreadable folder has nothing to offer
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), word) })
}

func (c *completer) pass(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	return c.offer(c.passes().Name(word)), wholeWord
}

func (c *completer) onePass(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return c.pass(cmd, args, word)
	}
	if flag, ok := c.flagged(word); ok {
		return c.offer(c.passes().Option(args[0], flag)), goesOn
	}
	return nil, wholeWord
}

func (c *completer) anchor(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	return c.offer(c.passes().Anchor(word)), wholeWord
}
