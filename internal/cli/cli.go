// Package cli is the pipeopt command. To the commands that work for any registry it
// adds the built-in catalogs and systems, and the commands that only pipeopt has.
package cli

import (
	"io"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
)

// app is one run of the command.
type app struct{ *commands.App }

// Run runs the command and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{&commands.App{
		Console:    console.New(stdin, stdout, stderr),
		Program:    "pipeopt",
		Load:       loadRelease,
		Catalogs:   catalogNames(),
		CatalogFor: catalogFor,
		SystemOf:   systemFinder(),
		Codes:      append(report.Codes(), probe.ProbeFailed, probe.NotATool, catalogfile.BadCatalog),
	}}
	a.CommandKey = a.commandKey
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	return a.Finish(root.Execute())
}
