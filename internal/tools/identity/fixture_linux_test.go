package identity

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// A bench is a scratch folder in which a test compiles programs and libraries.
type bench struct {
	*testing.T
	dir, cc string
}

func newBench(t *testing.T) bench {
	t.Helper()
	b := bench{t, t.TempDir(), testenv.Tool(t, "gcc")}
	t.Setenv("XDG_CACHE_HOME", b.path("cache"))
	t.Setenv("LD_LIBRARY_PATH", "")
	t.Setenv("LD_PRELOAD", "")
	return b
}

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) read(name string) []byte {
	b.Helper()
	content, err := os.ReadFile(b.path(name))
	b.must(err)
	return content
}

// write keeps the inode of a file that exists.
func (b bench) write(name string, content []byte) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	b.must(os.WriteFile(b.path(name), content, 0o755))
}

func (b bench) compile(name, source string, flags ...string) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	cmd := exec.Command(b.cc, append([]string{"-o", name, "-xc", "-", "-xnone"}, flags...)...)
	cmd.Dir, cmd.Stdin = b.dir, strings.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("compiling %s: %v\n%s", name, err, out)
	}
}

// library compiles a library whose function value returns n.
func (b bench) library(name string, n int) {
	b.Helper()
	b.compile(name, fmt.Sprintf("int value(void) { return %d; }", n), "-shared", "-fPIC")
}

// printValue is a program that prints what its library's function value returns.
const printValue = `#include <stdio.h>
int value(void);
int main(void) { printf("%d", value()); }`

// install makes app/bin/tool, which prints 1 by way of app/lib/libvalue.so.
func (b bench) install(flags ...string) {
	b.Helper()
	b.library("app/lib/libvalue.so", 1)
	b.compile("app/bin/tool", printValue, append([]string{"-Lapp/lib", "-lvalue", "-Wl,-rpath,$ORIGIN/../lib"}, flags...)...)
}

func (b bench) identity(name string) string {
	b.Helper()
	id, err := Of(b.path(name))
	b.must(err)
	return id.Sum
}

// witness returns a function that runs a program, which must print want. The
// program is the judge: its identity must be as before exactly when its output is.
func (b bench) witness() func(name, want string) {
	ids, outputs := map[string]string{}, map[string]string{}
	return func(name, want string) {
		b.Helper()
		id := b.identity(name)
		out, err := exec.Command(b.path(name)).Output()
		if err != nil || string(out) != want {
			b.Fatalf("%s printed %q (%v), want %q", name, out, err, want)
		}
		if earlier, ok := outputs[id]; ok && earlier != want {
			b.Fatalf("%s prints %s, with the identity that it had when it printed %s", name, want, earlier)
		}
		if earlier, ok := ids[want]; ok && earlier != id {
			b.Fatalf("%s prints %s as before, but its identity changed", name, want)
		}
		ids[want], outputs[id] = id, want
	}
}

func (b bench) refused(name, reason string) {
	b.Helper()
	_, err := Of(b.path(name))
	if !errors.Is(err, ErrNone) || !strings.Contains(err.Error(), reason) {
		b.Errorf("%s: got %v, want ErrNone and %q", name, err, reason)
	}
}

func (b bench) chdir(name string) {
	b.Helper()
	old, err := os.Getwd()
	b.must(err)
	b.must(os.Chdir(b.path(name)))
	b.Cleanup(func() { b.must(os.Chdir(old)) })
}
