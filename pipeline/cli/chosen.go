package cli

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Command is one of the commands, for [MountOnly]. A program links only those that it names.
type Command struct {
	of func(*commands.App) []*cobra.Command
}

// MountOnly adds the chosen commands to parent.
func MountOnly(parent *cobra.Command, registry *pipeline.Registry, chosen ...Command) {
	if parent == nil {
		return
	}
	added := standAloneCommands(registry, func(app *commands.App) (all []*cobra.Command) {
		for _, command := range chosen {
			if command.of != nil {
				all = append(all, command.of(app)...)
			}
		}
		return all
	})
	for _, cmd := range added {
		cmd.GroupID = "" // a few commands need no headings
	}
	parent.AddCommand(added...)
}

func one(command func(*commands.App) *cobra.Command) Command {
	return Command{func(app *commands.App) []*cobra.Command { return []*cobra.Command{command(app)} }}
}

// Parse is the command that shows a pipeline as a tree.
func Parse() Command { return one((*commands.App).ParseCommand) }

// Canon is the command that prints the canonical text.
func Canon() Command { return one((*commands.App).CanonCommand) }

// Fmt is the command that lays a pipeline out.
func Fmt() Command { return one((*commands.App).FmtCommand) }

// Check is the command that checks the pipelines in files.
func Check() Command { return one((*commands.App).CheckCommand) }

// Key is the command that prints the cache key.
func Key() Command { return one((*commands.App).KeyCommand) }

// Diff is the command that compares two pipelines.
func Diff() Command { return one((*commands.App).DiffCommand) }

// List is the command that lists the passes.
func List() Command { return one((*commands.App).ListCommand) }

// Describe is the command that shows one pass.
func Describe() Command { return one((*commands.App).DescribeCommand) }

// Options is the command that loads the options of one pass.
func Options() Command { return one((*commands.App).OptionsCommand) }

// Completion is the command that prints the scripts for shells.
func Completion() Command { return Command{(*commands.App).CompletionCommands} }
