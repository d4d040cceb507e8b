//go:build linux

package run

import (
	"bufio"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestTrialsChangeNoFile(t *testing.T) {
	commands := []string{
		"expand -- mlir-opt-22 --cse --remark-format=yaml --remarks-filter=.",
		"expand -- opt-22 -passes=instcombine -print-changed=dot-cfg",
		"trace -- opt-22 a.ll -passes=instcombine -opt-bisect-limit=0 -opt-bisect-print-ir-path=ir.ll",
		"trace -- opt-22 a.ll -passes=dot-cfg",
		"trace -- mlir-opt-22 a.mlir --snapshot-op-locations=filename=ir.ll",
		"trace -- mlir-opt-22 a.mlir --snapshot-op-locations=filename=../project/notes.txt",
		"trace -- mlir-opt-22 a.mlir --transform-preload-library=transform-library-paths=library --transform-interpreter",
		"trace -- ./wrapper-opt a.mlir --cse",
		"reduce -- opt-22 a.ll -passes=trigger-crash-module",
	}
	for name, launcher := range map[string]string{"diverted": "", "in a stand-in folder": blind} {
		t.Run(name, func(t *testing.T) {
			needBlindness(t)
			p := newProject(t, "opt-22")
			p.sh(`for f in mlir-remarks.yaml passes.html ir.ll core .f.dot; do echo mine >$f; done
				printf '#!/bin/sh\necho "$@" >last; cat last >/dev/null && exec mlir-opt-22 "$@"\n' >wrapper-opt; chmod +x wrapper-opt`)
			before := p.files()
			check := func(command string) {
				got := p.run("", "ulimit -c unlimited; "+launcher+"pipeopt "+command)
				if got.ending != "exit status 0" || !maps.Equal(got.files, before) {
					p.compare(command, got, outcome{got.stdout, "", "exit status 0", before})
				}
			}
			for _, command := range commands {
				check(command)
			}
			if launcher == "" {
				check("trace -- mlir-opt-22 a.mlir --snapshot-op-locations=filename=$PWD/ir.ll")
				check("trace -- ./wrapper-opt a.mlir --snapshot-op-locations=filename=$PWD/ir.ll")
			}
		})
	}
}

func TestNoVerdictWithoutAControl(t *testing.T) {
	p := newProject(t, "opt-22")
	p.sh(`echo 'pipeopt run --explain -- mlir-opt a.mlir --csee' >build.sh
		printf 'all:\n\t$(PIPEOPT) run --cache-dir c mlir-opt a.mlir --csee\n' >Makefile
		echo 'subprocess.run(["pipeopt", "run", "--", "mlir-opt", "a.mlir", "--csee"])' >build.py`)
	for _, c := range [][3]string{
		{"trace -- mlir-opt-22 a.mlir -p 'builtin.module(cse,)'", "1", "does not refer to a registered pass"},
		{"expand -- opt-22 -O1 -O2", "1", "Cannot specify multiple -O#"},
		{"reduce -- mlir-opt-22 a.mlir -p 'builtin.module(cse,func.func())'", "1", "asked to read the command"},
		{"reduce --test ./typo.sh -- mlir-opt-22 a.mlir --cse", "2", "the test cannot be started"},
		{"reduce --test 'no-such-program | false' -- mlir-opt-22 a.mlir --cse", "2", "the test cannot be started"},
		{"reduce --test ./notes.txt -- mlir-opt-22 a.mlir --cse", "2", "the test cannot be started"},
		{"reduce --test 'grep (' -- mlir-opt-22 a.mlir --cse", "2", "the shell cannot read"},
		{"reduce --test 'grep -q affine.for && exit 125; exit 1' -- mlir-opt-22 a.mlir --lower-affine", "0", "No pass is shown to be guilty"},
		{`diff 'mlir-opt-18 --symbol-privatize=exclude=g,f' "mlir-opt-18 '--symbol-privatize=exclude=\"g, f\"'"`, "2", "may read this value differently"},
		{"check build.sh", "1", "unknown pass `csee`"},
		{"check Makefile", "1", "unknown pass `csee`"},
		{"check build.py", "1", "unknown pass `csee`"},
	} {
		got := p.run("", "pipeopt "+c[0])
		if got.ending != "exit status "+c[1] || !strings.Contains(got.stderr, c[2]) || strings.Contains(got.stderr, "The guilty") {
			t.Errorf("%s ends with %s, want status %s and %q:\n%s", c[0], got.ending, c[1], c[2], got.stderr)
		}
	}
}

func TestFullScratchDiskIsNoVerdict(t *testing.T) {
	needBlindness(t)
	p := newProject(t)
	p.sh(`mkdir small; for i in $(seq 600); do echo "func.func @f$i() { return }"; done >large.mlir`)
	for _, command := range []string{
		"reduce -- mlir-opt-22 large.mlir --cse", "trace -- mlir-opt-22 large.mlir --cse", "reduce -- mlir-opt-22 --cse <large.mlir",
	} {
		got := p.run("", `unshare -Urm sh -c 'mount -t tmpfs -o size=16k none small && TMPDIR=$PWD/small pipeopt `+command+`'`)
		if got.ending != "exit status 2" || !strings.Contains(got.stderr, "scratch folder "+p.dir+"/small/") || got.stdout != "" {
			t.Errorf("%s ends with %s:\n%s%s", command, got.ending, got.stdout, got.stderr)
		}
	}
}

func TestFatalSignalsEndQuietlyAndLeaveNothing(t *testing.T) {
	p := newProject(t)
	p.build("my-opt", `int main(void) { dprintf(1, "ready\n"); pause(); }`)
	scratch := t.TempDir()
	for _, script := range []string{
		"exec pipeopt run -- ./my-opt a.mlir",
		"exec pipeopt reduce --test 'echo ready >&9; sleep 60' -- mlir-opt-22 a.mlir --cse 9>&1",
	} {
		for _, signal := range []syscall.Signal{syscall.SIGABRT, syscall.SIGQUIT, syscall.SIGSEGV} {
			cmd := p.command("", "ulimit -c 0; export TMPDIR="+scratch+"; "+script)
			var stderr strings.Builder
			cmd.Stderr = &stderr
			stdout, err := cmd.StdoutPipe()
			p.must(err)
			p.must(cmd.Start())
			_, err = bufio.NewReader(stdout).ReadString('\n')
			p.must(err)
			p.must(cmd.Process.Signal(signal))
			ending := cmd.Wait()
			left, _ := os.ReadDir(scratch)
			if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != signal || strings.Contains(stderr.String(), "goroutine") || len(left) > 0 {
				t.Errorf("after %v, %s ends with %v, leaves %v and says %s", signal, script, ending, left, &stderr)
			}
		}
	}
}

func TestInterruptedFmtLeavesEachFileWhole(t *testing.T) {
	p := newProject(t, "strace")
	const old, laidOut = "builtin.module(                    cse                    )\n", "builtin.module(\n  cse\n)\n"
	for _, name := range []string{"1.pipeline", "2.pipeline"} {
		p.must(os.WriteFile(filepath.Join(p.dir, name), []byte(old), 0o600))
	}
	count := len(p.files())
	// The signal comes after the new text has been written, and before the old tail is cut off.
	got := p.run("", "strace -f -o /dev/null -e inject=pwrite64:signal=TERM:when=1 pipeopt fmt -w 1.pipeline 2.pipeline")
	if len(got.files) != count || !strings.HasSuffix(got.files["1.pipeline"], " "+laidOut) || !strings.HasSuffix(got.files["2.pipeline"], " "+old) {
		t.Errorf("it ends with %s, and leaves %d files for %d, %q and %q", got.ending, len(got.files), count, got.files["1.pipeline"], got.files["2.pipeline"])
	}
}

func TestFmtKeepsEncodingAndLineEnds(t *testing.T) {
	p := newProject(t)
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for before, after := range map[string]string{
		"a(b)\r\n": "a(\r\n  b\r\n)\r\n", "\ufeffa(b)": "\ufeffa(\n  b\n)\n", utf16("a(b)\r\n"): utf16("a(\r\n  b\r\n)\r\n"),
	} {
		path := filepath.Join(p.dir, "x.pipeline")
		p.must(os.WriteFile(path, []byte(before), 0o600))
		p.sh("pipeopt fmt -w x.pipeline && pipeopt fmt --check x.pipeline")
		if got, _ := os.ReadFile(path); string(got) != after {
			t.Errorf("%q becomes %q, want %q", before, got, after)
		}
	}
}
