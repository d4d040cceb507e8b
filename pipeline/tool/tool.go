// Package tool puts the compiler itself into a key: a program that the driver
// runs ([Part]) and the driver's own build ([Self]).
//
// An identity comes from the contents of files, never from their folders or
// dates. On Linux, the digest of each file is remembered under pipeopt/digests
// in [os.UserCacheDir] until the file changes. That folder may be missing,
// unwritable or damaged, which only costs time.
package tool

import (
	"github.com/pipeopt/pipeopt/internal/tools/identity"
	"github.com/pipeopt/pipeopt/pipeline"
)

// ErrNoIdentity means that a program exists but the code that it would run
// cannot be established. Test for it with [errors.Is]. The way out is a
// [pipeline.Part] or [pipeline.FilePart] that changes whenever the program does.
var ErrNoIdentity = identity.ErrNone

// Part returns a key part with the given name that stands for a program, found
// as [os/exec.LookPath] finds it. After resolving symbolic links, it covers the
// executable's file name and content, and the shared libraries that the
// program's own dynamic loader selects in this process's environment and working
// directory, and GLIBC_TUNABLES. The loader is run to list them; the program is not.
//
// It does not cover the program's arguments, the name of a link to it, or what
// it opens or starts once it runs. Scripts, and all programs on systems other
// than Linux, give [ErrNoIdentity].
func Part(name, program string) (pipeline.KeyPart, error) {
	id, err := identity.Of(program)
	if err != nil {
		return pipeline.KeyPart{}, err
	}
	return pipeline.Part(name, id.Sum), nil
}

// Self returns a key part with the given name that stands for the running
// program: its executable and, on Linux, the shared libraries loaded so far. On
// macOS and Windows, a program that links libraries other than the system's gives
// [ErrNoIdentity]. Call it once at start-up, before an upgrade can replace files.
func Self(name string) (pipeline.KeyPart, error) {
	id, err := identity.Self()
	if err != nil {
		return pipeline.KeyPart{}, err
	}
	return pipeline.Part(name, id), nil
}
