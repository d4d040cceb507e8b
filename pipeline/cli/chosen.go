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

// ParseCommand shows a pipeline as a tree.
func ParseCommand() Command { return one((*commands.App).ParseCommand) }

// CanonCommand prints the canonical text.
func CanonCommand() Command { return one((*commands.App).CanonCommand) }

// FmtCommand lays a pipeline out.
func FmtCommand() Command { return one((*commands.App).FmtCommand) }

// CheckCommand checks the pipelines in files.
func CheckCommand() Command { return one((*commands.App).CheckCommand) }

// KeyCommand prints the cache key.
func KeyCommand() Command { return one((*commands.App).KeyCommand) }

// DiffCommand compares two pipelines.
func DiffCommand() Command { return one((*commands.App).DiffCommand) }

// ListCommand lists the passes.
func ListCommand() Command { return one((*commands.App).ListCommand) }

// DescribeCommand shows one pass.
func DescribeCommand() Command { return one((*commands.App).DescribeCommand) }

// OptionsCommand loads the options of one pass.
func OptionsCommand() Command { return one((*commands.App).OptionsCommand) }

// CompletionCommand prints the scripts for shells.
func CompletionCommand() Command { return Command{(*commands.App).CompletionCommands} }
