//go:build !unix

package process

import "os"

// Replace runs the command, program first, on this process's streams. This system
// cannot make one process another.
func Replace(command []string) (Ending, error) {
	result, err := Transparent(Command{Path: command[0], Args: command[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	return result.Ending, err
}
