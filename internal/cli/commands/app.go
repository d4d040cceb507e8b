// Package commands holds the commands that work for any registry. It knows no
// catalog and no system by name, and imports nothing under passes/.
package commands

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/internal/source/project"
	"github.com/pipeopt/pipeopt/pipeline"
)

// App is one run of a program that has these commands.
type App struct {
	console.Console

	// Program is what people type before a command, for messages and hints.
	Program string

	// Shelf has the catalogs to choose from. It is empty in a program that has only a registry.
	Shelf *release.Shelf

	// Selected returns the release that the user or the program has selected, or nil if
	// the tool of a command may choose one.
	Selected func() (*release.Release, error)

	// SystemOf, if not nil, names the built-in system that declares a pass.
	SystemOf func(pass string) string

	// Codes are those that --no-warn takes. It is nil in a program whose own rules
	// may have any code.
	Codes []string

	// These are nil in a program that runs no tool.
	Import func(ctx context.Context, program string, from project.Import) (*catalogfile.Table, error)
	Trier  func(ctx context.Context) lint.Trier
	// WithHelp returns an entry with the sentences of the installed tool, if there is one.
	WithHelp func(ctx context.Context, program string, entry *model.Entry) *model.Entry

	// CommandKey returns the key of a whole command, program first. It is nil in a
	// program that has no compile cache.
	CommandKey func(command []string, parts *KeyParts) (pipeline.Key, error)

	// The flags that all commands share. The program binds CatalogName if it has catalogs.
	CatalogName  string
	AllowUnknown bool
	noWarn       []string

	release release.Release // set by the first call of Release, or by a pasted command
}

// The groups of commands in the help.
const (
	GroupPipelines = "pipelines"
	GroupProject   = "keys" // programs that mount the commands see this ID, so it stays
	GroupPasses    = "passes"
)

// Groups returns the groups that [App.Commands] belong to.
func Groups() []*cobra.Group {
	return []*cobra.Group{
		{ID: GroupPipelines, Title: "Read and key a pipeline:"},
		{ID: GroupProject, Title: "Work on a project:"},
		{ID: GroupPasses, Title: "Look up passes and options:"},
	}
}

// Commands returns the commands, but for those of [App.CompletionCommands].
func (a *App) Commands() []*cobra.Command {
	return []*cobra.Command{
		a.ParseCommand(),
		a.CanonCommand(),
		a.FmtCommand(),
		a.CheckCommand(),
		a.KeyCommand(),
		a.DiffCommand(),
		a.ListCommand(),
		a.DescribeCommand(),
		a.OptionsCommand(),
	}
}

// BindFlags defines the flags that all commands share.
func (a *App) BindFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&a.AllowUnknown, "allow-unknown", false, "keep passes that are not known, as they are written")
	flags.Var(noWarnValue{a}, "no-warn", "hide the warnings with this `CODE`, or all")
}

// hasCatalogs tells pipeopt from a driver that has only its own passes.
func (a *App) hasCatalogs() bool { return len(a.Shelf.Builtin) > 0 }

// Finish reports how a command ended, and returns the exit status. Output that
// could not be written outweighs the command's own result.
func (a *App) Finish(err error) int {
	if failed := a.Stdout.Err(); failed != nil {
		err = failed
	}
	return a.ShowError(err)
}
