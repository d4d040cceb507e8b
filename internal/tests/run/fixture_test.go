//go:build linux

package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/store"
)

// home holds the program under test, and the digests that all tests share.
var home string

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		return
	}
	var err error
	if home, err = os.MkdirTemp("", "pipeopt-test-"); err != nil {
		log.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-o", home, "../../../cmd/pipeopt").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	m.Run()
	_ = os.RemoveAll(home)
}

// A project is a folder with the files of testdata/project.txtar, and a cache of its own.
type project struct {
	*testing.T
	dir, cache string
	seen       store.Stats
}

func newProject(t *testing.T, tools ...string) *project {
	t.Helper()
	for _, tool := range append(tools, "mlir-opt-22") {
		testenv.Tool(t, tool)
	}
	t.Parallel()
	root := t.TempDir()
	p := &project{T: t, dir: filepath.Join(root, "project"), cache: filepath.Join(root, "cache")}
	p.reset()
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) reset() {
	archive, err := txtar.ParseFile("testdata/project.txtar")
	p.must(err)
	p.must(os.RemoveAll(p.dir))
	p.must(txtar.Write(archive, p.dir))
}

// files returns the mode and content of each file in the project.
func (p *project) files() map[string]string {
	files := map[string]string{}
	p.must(filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		p.must(err)
		content, _ := os.ReadFile(path) // a link may dangle
		files[strings.TrimPrefix(path, p.dir+"/")] = fmt.Sprint(info.Mode(), " ", string(content))
		return nil
	}))
	return files
}

// command returns a shell that runs the script in the project. In it, $RUN stands
// for prefix.
func (p *project) command(prefix, script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = p.dir
	for _, setting := range cmd.Environ() {
		if !strings.HasPrefix(setting, "PIPEOPT_") {
			cmd.Env = append(cmd.Env, setting)
		}
	}
	cmd.Env = append(cmd.Env, "RUN="+prefix, "PATH="+home+":"+os.Getenv("PATH"), "XDG_CACHE_HOME="+home, "PIPEOPT_CACHE_DIR="+p.cache)
	return cmd
}

const throughCache = "pipeopt run --"

// An outcome is all that can be seen of a script.
type outcome struct {
	stdout, stderr, ending string
	files                  map[string]string
}

func (p *project) run(prefix, script string) outcome {
	p.Helper()
	cmd := p.command(prefix, script)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); !errors.As(err, &exit) {
		p.must(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.String(), p.files()}
}

// sh runs a script that must succeed, and returns all that it prints.
func (p *project) sh(script string) string {
	p.Helper()
	got := p.run(throughCache, script)
	if got.ending != "exit status 0" {
		p.Fatalf("%s: %s\n%s", script, got.ending, got.stderr)
	}
	return got.stdout + got.stderr
}

func (p *project) compare(script string, got, want outcome) {
	p.Helper()
	if got.stdout != want.stdout || got.stderr != want.stderr || got.ending != want.ending {
		p.Errorf("%s\ngives %s\n%.600q\n%.600q\nbut alone %s\n%.600q\n%.600q",
			script, got.ending, got.stdout, got.stderr, want.ending, want.stdout, want.stderr)
	}
	names := maps.Clone(want.files)
	maps.Copy(names, got.files)
	for name := range names {
		if got.files[name] != want.files[name] {
			p.Errorf("%s\nleaves %s as %.300q\nbut alone as %.300q", script, name, got.files[name], want.files[name])
		}
	}
}

// verdict returns what the cache has counted since the last call: "hit", "miss",
// "fails" or a reason.
func (p *project) verdict() string {
	p.Helper()
	out, err := p.command("", "exec pipeopt cache stats --json").Output()
	p.must(err)
	var now store.Stats
	p.must(json.Unmarshal(out, &now))
	var words []string
	add := func(word string, n int64) {
		for range n {
			words = append(words, word)
		}
	}
	failures := now.Failures - p.seen.Failures
	add("miss", now.Misses-p.seen.Misses-failures)
	add("fails", failures)
	add("hit", now.Hits-p.seen.Hits)
	for reason, n := range now.Reasons {
		add(reason, n-p.seen.Reasons[reason])
	}
	p.seen = now
	return strings.Join(words, " ")
}

func (p *project) expectVerdict(script, want string) {
	p.Helper()
	if got := p.verdict(); got != want {
		p.Errorf("%s: counted as %q, want %q", script, got, want)
	}
}

// expect runs a script with $RUN as the cache, and then with $RUN as nothing. The
// two must look the same. Files named out* are removed before each.
func (p *project) expect(verdict, script string) outcome {
	p.Helper()
	got := p.run(throughCache, "rm -f out*; "+script)
	p.expectVerdict(script, verdict)
	p.compare(script, got, p.run("", "rm -f out*; "+script))
	return got
}

// build compiles a C program, to play a tool with passes of its own.
func (p *project) build(name, source string, flags ...string) {
	p.Helper()
	cmd := exec.Command(testenv.Tool(p.T, "gcc"), append([]string{"-o", name, "-xc", "-", "-xnone"}, flags...)...)
	cmd.Dir = p.dir
	cmd.Stdin = strings.NewReader("#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n" + source)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("%v\n%s", err, out)
	}
}
