// Package watch tells what a tool opens while it runs, and can keep its writes away from
// the user's files. It guards against mistakes, such as a pass that reads a file which its
// command line does not name. It is no sandbox: a program that wants to can hide from it.
package watch

import "os"

// Kind is what a process is about to do.
type Kind int

// The kinds of access.
const (
	Read       Kind = iota // open a file or folder for reading
	Look                   // ask about a path, as stat and readlink do
	Write                  // replace, make or remove a file
	Update                 // open a file for writing and keep what it holds, or move it
	Locate                 // ask for the working folder
	Descriptor             // use a descriptor that it did not open, other than 1 and 2
	Escape                 // something whose effects cannot be followed, such as connecting a socket
)

// Access is one thing that a watched process is about to do.
type Access struct {
	Kind       Kind
	Call       string      // the name of the system call
	Path       string      // as the process gave it
	Descriptor int         // for that Kind
	Executable os.FileInfo // of the process
}

// Children calls start, and calls observe before each access of the processes that
// start starts. They wait meanwhile. It reports whether it could see all accesses,
// which takes Linux 5.5 on x86-64 or AArch64, and a sandbox that allows it.
//
// Processes that are still running when start returns can use no more files. None
// may be started in another folder: that chdir would wait for a runtime that waits for it.
func Children(start func(), observe func(Access)) (complete bool) {
	started, complete := observed(start, observe)
	if !started {
		start()
	}
	return complete
}

// Works reports whether [Children] can watch on this system.
func Works() bool { return Children(func() {}, func(Access) {}) }

// A Diversion says which writes are kept from their files.
type Diversion struct {
	Scratch string // the folder that takes them instead, and in which writes go through
	// Covers reports whether a write to that absolute path is diverted. One to a relative path always is.
	Covers func(path string) bool
}

// Divert calls start. What the processes that it starts write goes to files that only
// they see, and that are gone afterwards; their other changes to paths only seem to
// happen. That takes Linux 5.9, and otherwise Divert reports false and does not call start.
func Divert(start func(), d Diversion) (started bool) { return diverted(start, d) }
