package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// asDriver makes the test binary act as the driver, for tests that need processes.
const asDriver = "TEST_AS_DRIVER"

func TestMain(m *testing.M) {
	if os.Getenv(asDriver) != "" {
		main()
		return
	}
	m.Run()
}

// A project is a scratch folder with a kernel, a schedule and a cache.
type project struct {
	*testing.T
	dir, mlirOpt     string
	kernel, schedule string
}

func newProject(t *testing.T) project {
	t.Helper()
	p := project{T: t, dir: t.TempDir(), mlirOpt: testenv.Tool(t, "mlir-opt-22")}
	t.Setenv("XDG_CACHE_HOME", p.path("user cache"))
	p.kernel = p.write("sum.mlir", p.read("testdata/sum.mlir"))
	p.schedule = p.write("schedule.mlir", p.read("testdata/interchange.mlir"))
	return p
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) read(path string) string {
	p.Helper()
	content, err := os.ReadFile(path)
	p.must(err)
	return string(content)
}

func (p project) write(name, content string) string {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o755))
	return p.path(name)
}

// edit replaces text in a file, and keeps the file's date.
func (p project) edit(path, from, to string) {
	p.Helper()
	content := p.read(path)
	if !strings.Contains(content, from) {
		p.Fatalf("%s lacks %q", path, from)
	}
	info, err := os.Stat(path)
	p.must(err)
	p.must(os.WriteFile(path, []byte(strings.ReplaceAll(content, from, to)), 0o600))
	p.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
}

// wrapper returns a script that runs the real tool and then the given command.
func (p project) wrapper(then string) string {
	return p.write("wrapper", "#!/bin/sh\ncd \"$(dirname \"$0\")\" && mlir-opt-22 \"$@\" && "+then+"\n")
}

func (p project) arguments(flags []string) []string {
	return append(append([]string{"-explain", "-cache", p.path("cache")}, flags...), p.kernel)
}

// drive runs the driver on the kernel.
func (p project) drive(flags ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	status = run(p.arguments(flags), &out, &errs)
	return out.String(), errs.String(), status
}

// expect runs the driver, which must succeed with the verdict "hit" or "miss".
func (p project) expect(verdict string, flags ...string) (output, explanation string) {
	p.Helper()
	output, explanation, status := p.drive(flags...)
	if status != 0 || !strings.HasPrefix(explanation, verdict+" ") {
		p.Fatalf("%q: want a %s, got status %d and\n%s", flags, verdict, status, explanation)
	}
	return output, explanation
}

// refuse runs the driver, which must fail with the reason and store nothing.
func (p project) refuse(reason string, flags ...string) {
	p.Helper()
	output, message, status := p.drive(flags...)
	if status == 0 || output != "" || !strings.Contains(message, reason) {
		p.Errorf("%q: want a failure with %q, got status %d, %d bytes and\n%s", flags, reason, status, len(output), message)
	}
	if files := p.stored(); len(files) > 0 {
		p.Errorf("%q: stored %q", flags, files)
	}
}

// stored returns the entries in the cache, which are named by their digests.
func (p project) stored() []string {
	p.Helper()
	var files []string
	err := filepath.WalkDir(p.path("cache"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && len(entry.Name()) == 64 {
			files = append(files, path)
		}
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		p.must(err)
	}
	return files
}

// pipe returns what a program prints for an input. It must not complain.
func (p project) pipe(input, program string, args ...string) string {
	p.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		p.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

// expectResult runs compiled code, which must return want.
func (p project) expectResult(code, want string) {
	p.Helper()
	got := p.pipe(code, testenv.Tool(p.T, "mlir-runner-22"), "-e", "main", "--entry-point-result=f32")
	if got != want+"\n" {
		p.Errorf("the kernel returned %q, want %s", got, want)
	}
}
