// Package watch tells what a tool opens while it runs. It guards against mistakes,
// such as a pass that reads a file which its command line does not name. It is no
// sandbox: nothing is prevented, and a program that wants to can hide from it.
package watch

import "os"

// Kind is what a process is about to do.
type Kind int

// The kinds of access.
const (
	Read   Kind = iota // open a file or folder for reading
	Write              // replace, make or remove a file
	Update             // open a file for writing and keep what it holds, or move it
	Stdin              // read standard input
	Escape             // something whose effects cannot be followed, such as connecting a socket
)

// Access is one thing that a watched process is about to do.
type Access struct {
	Kind       Kind
	Path       string      // as the process gave it; for an Escape, the name of the system call
	Executable os.FileInfo // of the process
}

// Children calls start, and calls observe before each access of the processes that
// start starts. They wait meanwhile. It reports whether it could see all accesses,
// which takes Linux 5.5 on x86-64 or AArch64, and a sandbox that allows it.
//
// Processes that are still running when start returns can open no more files. None
// may be started in another folder: that chdir would wait for a runtime that waits for it.
func Children(start func(), observe func(Access)) (complete bool) {
	return children(start, observe)
}
