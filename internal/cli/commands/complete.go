package commands

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/complete"
	"github.com/pipeopt/pipeopt/internal/cli/console"
)

// CompletionCommands returns the command that prints the scripts for shells, and the
// hidden one that the scripts call. Both belong under one parent.
func (a *App) CompletionCommands() []*cobra.Command {
	c := &completer{App: a}
	shells := complete.Shells()
	var names []string
	for _, shell := range shells {
		names = append(names, shell.Name)
	}
	withShell := func(run func(*cobra.Command, complete.Shell, []string) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return console.UsageError(cmd, "name a shell: %s", strings.Join(names, ", "))
			}
			if i := slices.Index(names, args[0]); i >= 0 {
				return run(cmd, shells[i], args[1:])
			}
			return console.UsageError(cmd, "there is no completion for %s, only for %s", printable.Quote(args[0]), strings.Join(names, ", "))
		}
	}
	return []*cobra.Command{{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh or fish",
		Long: `Print the script that teaches a shell to complete the commands and flags and,
inside a spec, the names of passes, their options and their values.`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: withShell(func(cmd *cobra.Command, shell complete.Shell, _ []string) error {
			a.Stdout.Printf("%s", scriptFor(cmd, shell))
			return nil
		}),
	}, {
		Use:                "__reply SHELL LINE [WORD TYPE]",
		Hidden:             true,
		DisableFlagParsing: true,
		RunE: withShell(func(cmd *cobra.Command, shell complete.Shell, args []string) error {
			args = append(args, "", "", "")
			request, err := c.ask(cmd.Root(), complete.Split(args[0]))
			request.Replaced, request.Action = args[1], args[2]
			a.Stdout.Printf("%s", shell.Reply(request))
			return err
		}),
	}}
}

// scriptFor fits a script, which is written for pipeopt, to the program that cmd is in.
func scriptFor(cmd *cobra.Command, shell complete.Shell) string {
	program := cmd.Root().Name()
	// The words that lead from the program to cmd and its hidden sibling.
	path := strings.TrimSuffix(strings.TrimPrefix(cmd.CommandPath(), program), " "+cmd.Name())
	return strings.NewReplacer(
		"pipeopt completion", program+path+" completion",
		"pipeopt", program,
		" __reply", path+" __reply",
	).Replace(shell.Script)
}

// ask has cobra work out what stands at the end of a line.
func (c *completer) ask(root *cobra.Command, line complete.Line) (complete.Request, error) {
	request := complete.Request{Line: line}
	if len(line.Words) < 2 {
		return request, nil
	}
	c.teach(root)
	c.afterDash = slices.Contains(line.Words[:len(line.Words)-1], "--")
	var answer strings.Builder
	root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, line.Words[1:]...))
	root.SetOut(&answer)
	root.SetErr(io.Discard)
	if err := root.Execute(); err != nil {
		return request, err
	}
	for _, text := range strings.Split(strings.TrimSpace(answer.String()), "\n") {
		if directive, last := strings.CutPrefix(text, ":"); last {
			bits, _ := strconv.Atoi(directive) // cobra wrote it
			request.Files = cobra.ShellCompDirective(bits)&(cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveError) == 0
			request.Part = cobra.ShellCompDirective(bits)&cobra.ShellCompDirectiveNoSpace != 0
		} else {
			word, help, _ := strings.Cut(text, "\t")
			request.Candidates = append(request.Candidates, complete.Candidate{Text: word, Help: help})
		}
	}
	if c.offered != nil { // cobra's lines cannot carry a spec with a tab or newline
		request.Candidates = c.offered
	}
	return request, nil
}
