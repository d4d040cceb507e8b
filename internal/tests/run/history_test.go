//go:build linux

package run

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

var stepCount = flag.Int("steps", testenv.Cases(400), "how many steps TestRandomHistories takes in all")

// blind starts a command where its tool cannot be watched.
const blind = "unshare -Urpf "

func needBlindness(t *testing.T) {
	t.Helper()
	if out, err := exec.Command("sh", "-c", blind+"true").CombinedOutput(); err != nil {
		t.Skipf("there are no namespaces to blind the watcher: %s", out)
	}
}

// buildHabits makes my-opt from testdata/habits.c.
func (p *project) buildHabits() {
	source, err := os.ReadFile("testdata/habits.c")
	p.must(err)
	p.build("my-opt", string(source))
}

// What a history is made of. The lists are short, so that it often returns to where it has been.
var (
	historyFolders = []string{"josé/x", "zoë/x", `a "b"/x`, "link"}
	historyInputs  = map[string]string{
		"a.mlir": "func.func @f%d() { return }\n", "a.ll": "define void @f%d() { ret void }\n", "notes.txt": "%d notes\n",
	}
	historyVariables = []string{"", "", "MY_MODE=1", "MY_MODE=2", "LLVM_OVERRIDE_PRODUCER=other", "UNREAD=1"}
	historyStdins    = []string{"%s </dev/null", "%s <a.mlir", "cat a.mlir | %s", "%s <notes.txt", "{ read line; %s; } <a.mlir"}
	historyStreams   = []string{"", "", "2>&1", ">out.1", "2>out.2", ">/dev/null", ">/dev/full", "3<notes.txt", "3>out.3"}
	historyHabits    = []string{
		"plain", "map-stdin", "copy-stdin", "read-3", "write-3", "read-notes", "measure-notes", "test-marker", "folder", "parent",
		"variable-folder", "own-path", "variable", "warn", "side-file", "fail",
	}
	historyCommands = []string{
		"mlir-opt-22 a.mlir --cse", "mlir-opt-22 a.mlir -p 'builtin.module(cse)' -o out", "mlir-opt-22 --mlir-print-debuginfo",
		"mlir-opt-22 a.mlir --print-op-stats", "fir-opt-22 a.mlir --add-debug-info=file-name=a.f90 --mlir-print-debuginfo",
		"opt-22 a.ll -O1 -o out", "opt-22 a.ll -S -passes=print-module-debuginfo", "llc-22 a.ll -o out",
	}
)

// A history is a user who edits, moves about and compiles.
type history struct {
	*project
	random   *rand.Rand
	commands []string // the few that this user has

	folder, variable, stdin, streams, launcher string
	log                                        []string
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func newHistory(p *project, number int) *history {
	h := &history{project: p, random: rand.New(rand.NewPCG(*commandSeed, uint64(number))), folder: historyFolders[0], stdin: historyStdins[0]}
	p.buildHabits()
	p.sh(`mv my-opt ..; rm -r *; for f in josé zoë 'a "b"'; do mkdir -p "$f/x"; cp ../my-opt "$f/x"; done; ln -s zoë/x link`)
	for _, folder := range historyFolders {
		for name := range historyInputs {
			h.write(folder, name, 0)
		}
	}
	h.commands = []string{historyCommands[number%len(historyCommands)]}
	for i := range 2 {
		habit := historyHabits[(2*number+i)%len(historyHabits)]
		h.commands = append(h.commands, fmt.Sprintf(pick(h.random, []string{"./my-opt a.mlir --%s", "./my-opt a.mlir --%s -o out", "./my-opt --%s"}), habit))
	}
	return h
}

func (h *history) write(folder, name string, version int) {
	h.must(os.WriteFile(filepath.Join(h.dir, folder, name), fmt.Appendf(nil, historyInputs[name], version), 0o600))
}

// step changes one thing, or compiles. It reports which.
func (h *history) step() (compiled bool) {
	switch h.random.IntN(14) {
	case 0:
		name, version := pick(h.random, []string{"a.mlir", "a.ll", "notes.txt"}), 10*h.random.IntN(2)
		h.write(h.folder, name, version)
		h.log = append(h.log, fmt.Sprint("version ", version, " of ", h.folder, "/", name))
	case 1:
		h.log = append(h.log, "toggle the marker in "+h.folder)
		h.sh("cd '" + h.folder + "'; rm marker 2>/dev/null || touch marker")
	case 2:
		h.folder = pick(h.random, historyFolders)
	case 3:
		h.variable = pick(h.random, historyVariables)
	case 4:
		h.stdin = pick(h.random, historyStdins)
	case 5:
		h.streams = pick(h.random, historyStreams)
	case 6:
		h.launcher = pick(h.random, []string{"", "", blind})
	default:
		h.compile()
		return true
	}
	return false
}

func (h *history) compile() {
	command := strings.Join([]string{h.variable, h.launcher + "$RUN", pick(h.random, h.commands), h.streams}, " ")
	script := "cd '" + h.folder + "'; rm -f out*; " + fmt.Sprintf(h.stdin, command)
	if strings.Contains(command, "/dev/full") { // a tool that dies of it prints its stack, with addresses
		script = "export LLVM_DISABLE_SYMBOLIZATION=1; (ulimit -c 0; " + script + ") 2>&1 | sed '/^PLEASE submit/,$d'"
	}
	h.log = append(h.log, script)
	h.compare(script, h.run(throughCache, script), h.run("", script))
}

func TestRandomHistories(t *testing.T) {
	needBlindness(t)
	const length = 50
	var compiles, hits, differences atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d steps, %d compiles, %d hits, %d differences", *stepCount, compiles.Load(), hits.Load(), differences.Load())
		if hits.Load() < compiles.Load()/10 {
			t.Error("so few hits show nothing")
		}
	})
	testenv.Tool(t, "fir-opt-22")
	for number := range *stepCount / length {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			h := newHistory(newProject(t, "opt-22", "llc-22"), number)
			for range length {
				if h.step() {
					compiles.Add(1)
				}
				if t.Failed() {
					differences.Add(1)
					t.Fatalf("after:\n%s", strings.Join(h.log, "\n"))
				}
			}
			hits.Add(int64(strings.Count(h.verdict(), "hit")))
		})
	}
}
