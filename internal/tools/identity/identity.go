// Package identity establishes which code a program runs, from the contents of
// its executable and libraries. Package pipeline/tool is its public face.
package identity

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// ErrNone means that a program exists but the code that it would run cannot be established.
var ErrNone = errors.New("cannot establish the identity")

// Program is the identity of a program.
type Program struct {
	Sum   string // "sha256:" and 64 hex digits
	Files []File // the executable, its loader, and its libraries in the order of loading
}

// File is a file of code as it was when it was identified.
type File struct {
	Path   string
	Digest string
	Info   os.FileInfo
}

// Of identifies a program, found as [exec.LookPath] finds it.
func Of(program string) (Program, error) {
	return WithPlugins(program, nil)
}

// WithPlugins identifies a program together with libraries that it will open by
// these paths, and the libraries that those need.
func WithPlugins(program string, plugins []string) (Program, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return Program{}, err
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return Program{}, err
	}
	files, err := programFiles(path, plugins)
	if err != nil {
		return Program{}, fmt.Errorf("%w of %s: %w", ErrNone, printable.Quote(program), err)
	}
	// The name counts because one file may be several tools, as busybox is.
	return Program{Sum: condense(filepath.Base(path), digestsOf(files)), Files: files}, nil
}

// Self returns the identity of the running program.
func Self() (string, error) {
	sum, err := selfIdentity()
	if err != nil {
		return "", fmt.Errorf("%w of the running program: %w", ErrNone, err)
	}
	return sum, nil
}

func digestsOf(files []File) []string {
	digests := make([]string, len(files))
	for i, file := range files {
		digests[i] = file.Digest
	}
	return digests
}

// condense turns a label and the digests of files, in order, into an identity.
// docs/cache.md gives this form; changing it changes users' keys.
func condense(label string, digests []string) string {
	text := label + "\x00" + strings.Join(digests, "")
	// Tunables choose among the C library's versions of a function, such as
	// those of libm with and without FMA.
	if tunables := os.Getenv("GLIBC_TUNABLES"); tunables != "" {
		text += "\x00" + tunables
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
