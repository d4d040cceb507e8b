// Package cli gives a program pipeopt's commands for its own passes, as cobra
// commands: parse, canon, fmt, check, key, diff, list, describe, options and
// completion. It links in no built-in catalog and no cache.
package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Commands returns the commands for the passes of registry, to be added to one
// parent. A command that fails prints its own diagnostics, and returns an error
// with the method ExitCode() int. With a nil registry, each of them fails.
func Commands(registry *pipeline.Registry) []*cobra.Command {
	all := standAloneCommands(registry, commandsOf)
	for _, cmd := range all {
		cmd.GroupID = "" // cobra panics on a group that the parent lacks
	}
	return all
}

// Mount adds [Commands] to parent, under a heading for each job in its help.
func Mount(parent *cobra.Command, registry *pipeline.Registry) {
	if parent == nil {
		return
	}
	parent.AddGroup(commands.Groups()...)
	if app := commands.AppOf(parent); app != nil {
		parent.AddCommand(commandsOf(app)...)
		return
	}
	parent.AddCommand(standAloneCommands(registry, commandsOf)...)
}

func commandsOf(app *commands.App) []*cobra.Command {
	return append(app.Commands(), app.CompletionCommands()...)
}

func standAloneCommands(registry *pipeline.Registry, of func(*commands.App) []*cobra.Command) []*cobra.Command {
	app := appFor(registry)
	all := of(app)
	for _, cmd := range all {
		standAlone(app, cmd)
	}
	return all
}

func appFor(registry *pipeline.Registry) *commands.App {
	app := &commands.App{Shelf: &release.Shelf{}}
	app.Selected = func() (*release.Release, error) {
		if registry == nil {
			return nil, errors.New("the registry of these commands is nil")
		}
		return &release.Release{Name: app.Program, Passes: func() model.Table { return model.TableOf(registry) }}, nil
	}
	return app
}

// standAlone makes cmd need nothing from the program around it: it has the shared
// flags itself, takes its streams from cobra, and reports its own errors.
func standAlone(app *commands.App, cmd *cobra.Command) {
	if cmd.GroupID != "" {
		app.BindFlags(cmd.Flags())
		commands.OtherFlagsTakeWords(cmd)
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		app.Console = consoleOf(cmd)
		app.Program = cmd.CommandPath()
		if cmd.HasParent() {
			app.Program = cmd.Parent().CommandPath()
		}
		status := app.Finish(run(cmd, args))
		if status == 0 {
			return nil
		}
		cmd.SilenceErrors = true
		cmd.SilenceUsage = true
		return console.Exit(status)
	}
}

func consoleOf(cmd *cobra.Command) console.Console {
	return console.New(cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
}

// CompleteSpec has shells complete the passes, options and values in a flag that
// cmd has, such as "passes". The program must have mounted the commands.
// The mounted check then finds the specs in that flag too.
func CompleteSpec(cmd *cobra.Command, flag string) error {
	if cmd == nil || cmd.Flag(flag) == nil {
		return fmt.Errorf("the command has no flag %q", flag)
	}
	commands.FlagsTake(cmd, commands.Specs, flag)
	return nil
}

// Execute runs root, prints its error, with carets if that is a *diag.Error, and
// returns the status for os.Exit: 0, 1 for invalid input or 2 for other trouble.
func Execute(root *cobra.Command) int {
	if root == nil {
		return console.ExitTrouble
	}
	root.SilenceErrors = true
	root.SilenceUsage = true
	app := &commands.App{Console: consoleOf(root), Program: root.Name()}
	return app.Finish(root.Execute())
}
