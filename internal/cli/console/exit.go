package console

import (
	"fmt"

	"github.com/spf13/cobra"
)

// The exit statuses other than success.
const (
	ExitInvalid = 1
	ExitTrouble = 2
)

// ExitError ends the run with a status of its own, after showing Err unless it is nil.
type ExitError struct {
	Status int
	Err    error
}

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// ExitCode returns the status, as the method of exec.ExitError does.
func (e ExitError) ExitCode() int { return e.Status }

// Exit returns the error that ends the run with a status and no message.
func Exit(status int) error { return ExitError{Status: status} }

// UsageError is the error for a command line that makes no sense.
func UsageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nRun `%s --help` for examples", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// Takes accepts exactly n arguments, and otherwise says what they should be.
func Takes(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return UsageError(cmd, "give %s", what)
		}
		return nil
	}
}
