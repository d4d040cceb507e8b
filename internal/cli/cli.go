// Package cli is the pipeopt command.
package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr *stream

	// The global flags.
	catalogName  string
	allowUnknown bool
	noWarn       []string

	// Set by the first call of a.registry.
	catalog *catalog.Catalog
	passes  *pipeline.Registry
}

// The exit statuses other than success.
const (
	exitInvalid = 1
	exitTrouble = 2
)

// exitError ends the run with a status of its own, after showing err unless it is nil.
type exitError struct {
	status int
	err    error
}

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", e.status) }

// Run runs the command and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: newStream(stdout), stderr: newStream(stderr)}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	err := root.Execute()
	if a.stdout.err != nil {
		err = a.stdout.err
	}
	return a.showError(err)
}

// showError reports err, unless it is nil, and returns the status that it calls for.
func (a *app) showError(err error) int {
	var exit exitError
	var invalid *diag.Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		a.showError(exit.err)
		return exit.status
	case errors.As(err, &invalid):
		for _, d := range invalid.Diagnostics {
			a.show(d)
		}
		return exitInvalid
	}
	a.stderr.printf("%s %s\n", a.stderr.paint(red, "pipeopt:"), printable.Text(err.Error()))
	return exitTrouble
}
