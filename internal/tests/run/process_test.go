//go:build linux

package run

import (
	"bufio"
	"io"
	"os"
	ossignal "os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

func TestOutputKeepsItsLinksAndMode(t *testing.T) {
	p := newProject(t)
	p.expect("miss", "umask 027; $RUN mlir-opt-22 a.mlir -o out")
	for _, before := range []string{
		"umask 077",
		"seq 9999 >out; chmod 751 out",
		"echo old >out; ln out out-link",
		"ln -s out-target out",
	} {
		p.expect("hit", before+"; $RUN mlir-opt-22 a.mlir -o out")
	}
	p.expect("unusable-output", "$RUN mlir-opt-22 a.mlir -o absent/out")
	p.expect("unusable-output", "$RUN mlir-opt-22 a.mlir -o out >>out")
}

func TestStandardInputIsLeftAloneIfTheToolDoesNotReadIt(t *testing.T) {
	p := newProject(t)
	p.expect("miss hit", "seq 2 | while read n; do $RUN mlir-opt-22 --cse a.mlir; done")
}

func TestLargeStandardInputWithNoRoomToKeepIt(t *testing.T) {
	p := newProject(t)
	const input = "{ yes // a comment | head -n 500000; cat a.mlir; } | "
	p.expect("unusable-input", input+"TMPDIR=absent $RUN mlir-opt-22")
	p.expect("miss", input+"$RUN mlir-opt-22")
}

func TestMergedStreamsKeepTheirOrder(t *testing.T) {
	p := newProject(t)
	p.build("my-opt", `int main(void) { for (int i = 0; i < 50; i++) { write(1, "o", 1); write(2, "e", 1); } }`)
	for _, verdict := range []string{"miss", "hit"} {
		p.expect(verdict, "$RUN ./my-opt a.mlir 2>&1")
		p.expect(verdict, "$RUN ./my-opt a.mlir")
	}
}

func TestStreamsThatCannotBeWritten(t *testing.T) {
	p := newProject(t)
	closed := func(prefix string) string {
		cmd := p.command(prefix, "exec $RUN mlir-opt-22 a.mlir")
		reader, writer, err := os.Pipe()
		p.must(err)
		p.must(reader.Close())
		defer writer.Close()
		cmd.Stdout = writer
		return cmd.Run().Error()
	}
	for range 2 {
		if got, want := closed(throughCache), closed(""); got != want {
			t.Errorf("a closed pipe gives %s, but alone %s", got, want)
		}
		const full = "exec $RUN mlir-opt-22 a.mlir >/dev/full"
		p.compare(full, p.run(throughCache, full), p.run("", full))
		p.sh("$RUN mlir-opt-22 a.mlir") // so that the second round hits
	}
}

func (p *project) onTerminal(prefix, script string) string {
	cmd := p.command(prefix, script)
	cmd.Env = append(cmd.Env, "TERM=xterm")
	terminal, err := pty.Start(cmd)
	p.must(err)
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // it ends with an error
	p.must(cmd.Wait())
	return string(shown)
}

func TestTerminal(t *testing.T) {
	p := newProject(t, "opt-22")
	for script, sign := range map[string]string{
		"$RUN mlir-opt-22 a.mlir --transform-preload-library=transform-library-paths=library --transform-interpreter": "\x1b[",
		"$RUN opt-22 a.ll": "attempting to print out a bitcode file",
	} {
		p.expect("miss", script)
		want := p.onTerminal("", script)
		for _, verdict := range []string{"miss", "hit"} {
			if got := p.onTerminal(throughCache, script); got != want || !strings.Contains(got, sign) {
				t.Errorf("%s shows\n%q\nbut alone\n%q", script, got, want)
			}
			p.expectVerdict(script, verdict)
		}
		p.expect("hit", script)
	}
	// A quiet result serves everywhere.
	p.onTerminal(throughCache, "$RUN mlir-opt-22 a.mlir -o out")
	p.expect("miss hit", "$RUN mlir-opt-22 a.mlir -o out")
}

func TestEndingsArePassedOn(t *testing.T) {
	p := newProject(t)
	p.build("my-opt", `int main(int n, char **v) { puts(v[0]); fflush(stdout); int s = atoi(v[2] + 1); if (*v[2] == '-') raise(s); }`)
	p.build("status-opt", `int main(void) { return 42; }`)
	for _, signal := range []string{"6", "9", "11", "15"} {
		p.expect("fails", "ulimit -c 0; exec $RUN ./my-opt a.mlir -"+signal)
	}
	p.expect("fails", "exec $RUN ./status-opt a.mlir")
	for program, want := range map[string]string{"no-such-opt": "exit status 127", "./a.mlir": "exit status 126"} {
		if got := p.run(throughCache, "exec $RUN "+program); got.ending != want || got.stderr == "" {
			t.Errorf("%s gives %s and %q", program, got.ending, got.stderr)
		}
	}
}

func TestSignalsReachTheTool(t *testing.T) {
	// Under nohup the tool would inherit that a hang-up is ignored. A signal that is handled is not inherited.
	if ossignal.Ignored(syscall.SIGHUP) {
		ossignal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	p := newProject(t)
	p.build("my-opt", `void stop(int s) { dprintf(1, "got %d\n", s); _exit(3); }
		int main(void) { signal(SIGTERM, stop); signal(SIGUSR1, stop); dprintf(1, "ready\n"); pause(); }`)
	for signal, want := range map[syscall.Signal]string{
		syscall.SIGTERM: "got 15\nexit status 3",
		syscall.SIGUSR1: "got 10\nexit status 3",
		syscall.SIGHUP:  "signal: hangup",
		syscall.SIGKILL: "signal: killed",
	} {
		cmd := p.command(throughCache, "exec $RUN ./my-opt a.mlir")
		// The tool inherits this pipe, so its end shows that the tool is gone.
		alive, held, err := os.Pipe()
		p.must(err)
		cmd.ExtraFiles = []*os.File{held}
		pipe, err := cmd.StdoutPipe()
		p.must(err)
		p.must(cmd.Start())
		p.must(held.Close())
		stdout := bufio.NewReader(pipe)
		_, err = stdout.ReadString('\n')
		p.must(err)
		p.must(cmd.Process.Signal(signal))
		rest, _ := io.ReadAll(io.MultiReader(stdout, alive))
		if got := string(rest) + cmd.Wait().Error(); got != want {
			t.Errorf("%v gives %q, want %q", signal, got, want)
		}
	}
}

func TestStoresThatFail(t *testing.T) {
	p := newProject(t)
	const command = " $RUN mlir-opt-22 a.mlir -o out"
	p.expect("miss", command)
	p.sh(`sed -i s/sum/mus/ "$PIPEOPT_CACHE_DIR"/??/*`)
	p.expect("miss", command)
	p.expect("hit", command)
	p.expect("", "PIPEOPT_CACHE_DIR=a.mlir/cache"+command)
	p.expect("miss", "PIPEOPT_MAX_SIZE=10"+command+" --cse")
	p.expect("miss", "PIPEOPT_REMOTE=a.mlir/remote"+command+" --cse")
	p.expect("", "unset HOME XDG_CACHE_HOME PIPEOPT_CACHE_DIR;"+command)
}

func TestFullDisk(t *testing.T) {
	p := newProject(t)
	p.must(os.Mkdir(p.cache, 0o755))
	if err := syscall.Mount("tmpfs", p.cache, "tmpfs", 0, "size=16k"); err != nil {
		t.Skipf("cannot mount a small disk: %v", err)
	}
	defer func() { p.must(syscall.Unmount(p.cache, 0)) }()
	const command = "$RUN mlir-opt-22 a.mlir -o out"
	p.sh(`! yes 2>/dev/null >"$PIPEOPT_CACHE_DIR/filler"`)
	p.expect("", command)
	p.sh(`rm "$PIPEOPT_CACHE_DIR/filler"`)
	p.expect("miss", command)
}

func TestRemoteStoreAndItsCommands(t *testing.T) {
	p := newProject(t)
	const command = " $RUN mlir-opt-22 a.mlir -o out"
	const remote = "PIPEOPT_REMOTE=../shared"
	empty := func() {
		p.sh("pipeopt cache clear")
		p.seen.Misses, p.seen.Hits = 0, 0
	}
	p.expect("miss", "PIPEOPT_REMOTE_READ_ONLY=1 "+remote+command)
	empty()
	p.expect("miss", remote+command)
	empty()
	p.expect("hit", "PIPEOPT_REMOTE_READ_ONLY=1 "+remote+command)
	p.expect("hit", command)
	p.sh("pipeopt cache trim")
	p.expect("hit", command)
	p.sh("pipeopt cache trim --max-size 0.1K")
	p.expect("miss", command)

	said := p.sh("export PIPEOPT_REMOTE=redis://:se/cret@127.0.0.1; pipeopt run --help; !" + command)
	if strings.Contains(said, "cret") || !strings.Contains(said, "malformed") {
		t.Errorf("a malformed URL gives\n%s", said)
	}
}

func TestNothingIsSaidTwiceAfterLostOutput(t *testing.T) {
	p := newProject(t)
	for range 2 {
		got := p.run(throughCache, "ulimit -c 0; $RUN mlir-opt-22 a.mlir --print-op-stats >/dev/full")
		if strings.Count(got.stderr, "Operations encountered") != 1 || !strings.Contains(got.stderr, "No space left") {
			t.Errorf("it says\n%s", got.stderr)
		}
		p.sh("$RUN mlir-opt-22 a.mlir --print-op-stats") // so that the second round hits
	}
}

func TestPipesInTheCacheFolderHoldNothingUp(t *testing.T) {
	p := newProject(t)
	p.sh(`mkdir "$PIPEOPT_CACHE_DIR"; mkfifo "$PIPEOPT_CACHE_DIR"/pipeopt-counts "$PIPEOPT_CACHE_DIR"/pipeopt-growth`)
	const command = "timeout 60 $RUN mlir-opt-22 a.mlir"
	for range 2 {
		p.compare(command, p.run(throughCache, command), p.run("", command))
	}
}
