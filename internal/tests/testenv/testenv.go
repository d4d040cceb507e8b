// Package testenv finds what tests need from outside the module. Where it is
// missing a test skips, except in CI, which must have it all.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// Tester is a *testing.T, or the test behind a script.
type Tester interface {
	Fatal(...any)
	Skip(...any)
}

// Tool returns the path of a program. Under -short, a test that needs one skips.
func Tool(t Tester, name string) string {
	if testing.Short() {
		t.Skip("-short leaves out the tests that start " + name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not installed")
	}
	return path
}

// MLIROpt returns the path of mlir-opt of a major release, named as in "mlir-opt-20".
// Those that Debian lacks come from conda-forge. As not every machine has micromamba,
// a test that needs one of those skips even in CI.
func MLIROpt(t testing.TB, release int) string {
	t.Helper()
	name := fmt.Sprint("mlir-opt-", release)
	inDebian := slices.Contains([]int{16, 19, 22}, release)
	if _, err := exec.LookPath(name); err != nil && !inDebian {
		t.Skip(name + " is not installed; .ci/run takes it from conda-forge where there is micromamba")
	}
	return Tool(t, name)
}

// Shared returns the path of a file in the folder "shared" beside the checkout. That
// folder is no part of a clone, so without it a test skips even in CI.
func Shared(t testing.TB, name string) string {
	t.Helper()
	folder := filepath.Join(Root(t), "..", "shared")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("../shared is absent")
	}
	path := filepath.Join(folder, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name+" is absent")
	}
	return path
}

// skipsNothing does not go by the variable CI, which is also set where only Go is installed.
func skipsNothing() bool { return os.Getenv("PIPEOPT_NO_SKIP") != "" }

// Lengthy skips a test that repeats a check on further releases or inputs, except in
// CI. That keeps `go test ./...` under five minutes.
func Lengthy(t Tester) {
	if !skipsNothing() {
		t.Skip("it is lengthy; PIPEOPT_NO_SKIP=1 runs it, as CI does")
	}
}

// Cases returns how many cases a generated test makes by default: all in CI, and otherwise
// the first quarter, for the reason that [Lengthy] has.
func Cases(all int) int {
	if skipsNothing() {
		return all
	}
	return all / 4
}

// Missing ends a test that lacks something.
func Missing(t Tester, why string) {
	if skipsNothing() {
		t.Fatal(why + ", and PIPEOPT_NO_SKIP is set")
	}
	t.Skip(why)
}
