// Package cli is the pipeopt command. To the commands that work for any registry it
// adds the built-in catalogs and systems, and the commands that only pipeopt has.
package cli

import (
	"cmp"
	"io"
	"os"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
)

// app is one run of the command.
type app struct{ *commands.App }

// Run runs the command and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{&commands.App{
		Console:  console.New(stdin, stdout, stderr),
		Program:  "pipeopt",
		Shelf:    builtin.Shelf(),
		SystemOf: systemFinder(),
		Codes:    append(report.Codes(), probe.ProbeFailed, probe.NotATool, catalogfile.BadCatalog),
	}}
	a.Selected = a.selected
	a.CommandKey = a.commandKey
	a.Import, a.Trier, a.WithHelp = importFor, a.trier, withToolHelp
	root := a.rootCommand(args)
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	return a.Finish(root.Execute())
}

// selected returns the release that --catalog or the environment names, or nil.
func (a *app) selected() (*release.Release, error) {
	name := cmp.Or(a.CatalogName, os.Getenv("PIPEOPT_CATALOG"))
	if name == "" {
		return nil, nil
	}
	loaded, err := a.Shelf.Load(name)
	return &loaded, err
}
