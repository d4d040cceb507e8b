// Package testenv finds what tests need from outside the module. Where it is
// missing a test skips, except in CI, which must have it all.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "passes", "mlir")); err == nil {
			return dir
		}
	}
	t.Fatalf("the test does not run inside the module: %v", err)
	return ""
}

// Tool returns the path of a program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not installed")
	}
	return path
}

// Shared returns the path of a file in the folder "shared" beside the checkout.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name+" is absent")
	}
	return path
}

// Missing ends a test that lacks something.
func Missing(t interface {
	Fatal(...any)
	Skip(...any)
}, why string) {
	// Not the variable CI, which is also set where only Go is installed.
	if os.Getenv("PIPEOPT_NO_SKIP") != "" {
		t.Fatal(why + ", and PIPEOPT_NO_SKIP is set")
	}
	t.Skip(why)
}
