//go:build linux

package run

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/identity"
)

// notInKey lists what a cached command may read although its key does not cover it.
var notInKey = map[string]string{
	"/dev/null":                      "it is always empty",
	"/etc/ld.so.cache":               "the loader's choice of libraries is in the tool's identity",
	"/proc/cpuinfo":                  "it sizes the thread pool; `native` puts the processor in the key",
	"/sys/devices/system/cpu/online": "it sizes the thread pool",
	"/proc/sys/vm/overcommit_memory": "malloc asks it before it shrinks a heap",
}

var tracedCall = regexp.MustCompile(`(?m)^\d+ +(\w+)\((?:AT_FDCWD, )?"([^"]*)"(.*)$`)

// TestCommandsUnderStrace runs each command alone under strace, and then twice
// through the cache. All three must look the same, which shows that each file
// written is restored. If it is cached, each file that it read must be in its key.
func TestCommandsUnderStrace(t *testing.T) {
	list, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.DeleteFunc(strings.Split(string(list), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	if len(lines) < 100 {
		t.Errorf("there are only %d commands", len(lines))
	}
	for i, line := range lines {
		want, command, _ := strings.Cut(line, " ")
		program, _, _ := strings.Cut(command, " ")
		t.Run(fmt.Sprint(i, " ", program), func(t *testing.T) {
			if i%8 != 0 {
				testenv.Lengthy(t)
			}
			p := newProject(t, "strace", program)
			log := filepath.Join(t.TempDir(), "log")
			script := "$RUN " + command
			alone := p.run("strace -f --seccomp-bpf -z -qq -e trace=open,openat,openat2,creat,execve -o "+log, script)

			p.reset()
			p.compare(script, p.run(throughCache, script), alone)
			if want != "hit" {
				p.expectVerdict(script, want)
				return
			}
			p.reset()
			p.compare(script, p.run(throughCache, script), alone)
			p.expectVerdict(script, "miss hit")
			p.checkReads(command, program, log)
		})
	}
}

func (p *project) checkReads(command, program, log string) {
	key := p.sh("pipeopt key --explain -- " + command)
	code, err := identity.Of(program)
	p.must(err)
	trace, err := os.ReadFile(log)
	p.must(err)
	calls := tracedCall.FindAllStringSubmatch(string(trace), -1)
	if len(calls) < 5 {
		p.Fatalf("strace saw next to nothing:\n%s", trace)
	}
	for _, call := range calls {
		path := strings.TrimPrefix(call[2], p.dir+"/")
		rest := call[3]
		if call[1] != "execve" && !strings.Contains(rest, "O_RDONLY") || notInKey[path] != "" {
			continue
		}
		if !filepath.IsAbs(path) {
			if !strings.Contains(key, `part "file `+path+`"`) && !strings.Contains(key, `part "folder `+path+`"`) {
				p.Errorf("%s reads %s, which is not in\n%s", command, path, key)
			}
			continue
		}
		info, err := os.Stat(path)
		p.must(err)
		isCode := slices.ContainsFunc(code.Files, func(f identity.File) bool { return os.SameFile(f.Info, info) })
		if !isCode || !strings.Contains(key, code.Sum) {
			p.Errorf("%s reads %s, which is not in the tool's identity", command, path)
		}
	}
}
