package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// terminal is an interactive shell inside a tmux server of its own.
type terminal struct {
	*testing.T
	tmux, dir string
}

func (t terminal) run(args ...string) string {
	t.Helper()
	cmd := exec.Command(t.tmux, append([]string{"-S", "tmux.socket", "-f", os.DevNull}, args...)...)
	cmd.Dir = t.dir
	// Without HISTFILE, bash would write to the folder while the test removes it.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.dir, "HISTFILE=" + os.DevNull, "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %s: %v: %s", args[0], err, out)
	}
	return string(out)
}

func (t terminal) press(keys string) { t.run("send-keys", "-l", "--", keys) }

func (t terminal) await(text string) {
	t.Helper()
	var screen string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if screen = t.run("capture-pane", "-p"); strings.Contains(screen, text) {
			return
		}
	}
	t.Fatalf("%q never came:\n%s", text, strings.TrimSpace(screen))
}

// TestCompletionInShells types commands with Tab in them, and looks at what they print.
func TestCompletionInShells(t *testing.T) {
	commands := []struct{ keys, prints string }{
		{"cano\t'builtin.mo\tcanonic\t{max-it\t3 region-simplify=agg\t})'", "builtin.module(canonicalize{max-iterations=3 region-simplify=aggressive})"},
		{"canon \"func.func(cse,affine-loop-til\t{sep\t=f\t})\"", "func.func(cse,affine-loop-tile{separate=false})"},
		{"canon 'pipeline<vector-s\t4>'", "tf-jitrt-pipeline{vector-size=4}"},
		{"canon symbol-dc\t", "symbol-dce"},
		{"canon -- --canonic\t=region-s\tdis\t", "builtin.module(canonicalize{region-simplify=disabled})"},
		{"canon --catal\tmlir-19\t'finalizing-b\t'", "finalizing-bufferize"},
		{"canon --catalog=mlir-19\t'finalizing-b\t'", "finalizing-bufferize"},
		{"canon -f low\t", "sccp"},
		{"diff low\t'scc\t,'", ""},
		{"check low\t", "1 pipeline in 1 file: 1 passed, 0 failed, 0 skipped; 0 errors, 0 warnings"},
		{"canon --allow-unknown 'u{$(touch trap)},symbol-dc\t'", "u{$(touch trap)},symbol-dce"},
	}
	for shell, start := range map[string]struct{ flags, setup string }{
		"bash": {"--norc", `eval "$(pipeopt completion bash)"`},
		"zsh":  {"-f", "autoload compinit; compinit -u -D; source <(pipeopt completion zsh)"},
		"fish": {"--no-config", "pipeopt completion fish | source"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			program := testenv.Tool(t, shell)
			term := terminal{t, testenv.Tool(t, "tmux"), t.TempDir()}
			if err := os.WriteFile(filepath.Join(term.dir, "lower it.pipeline"), []byte("sccp"), 0o600); err != nil {
				t.Fatal(err)
			}
			term.run("new-session", "-d", "-x", "200", "-y", "100", program, start.flags)
			defer term.run("kill-server")
			term.press(start.setup + "; echo rea''dy\r")
			term.await("ready")

			for i, c := range commands {
				term.press(fmt.Sprintf("pipeopt %s >out 2>&1; echo do''ne%d.\r", c.keys, i))
				term.await(fmt.Sprintf("done%d.", i))
				if got, err := os.ReadFile(filepath.Join(term.dir, "out")); err != nil || strings.TrimSpace(string(got)) != c.prints {
					t.Errorf("%q printed %q, %v", c.keys, got, err)
				}
			}
			if _, err := os.Stat(filepath.Join(term.dir, "trap")); err == nil {
				t.Error("completion ran a part of the line")
			}
			if shell == "zsh" {
				term.press("setopt complete_in_word\r")
			}
			if shell != "fish" { // back over the last two characters, complete there, and go to the end
				term.press("pipeopt canon 'func.func(cse,)'\x02\x02canonic\t{max-it\t7}\x05\r")
				term.await("\nfunc.func(cse,canonicalize{max-iterations=7})")
			}
			term.press("pipeopt canon 'canonicalize{region-simplify=\t\t")
			term.await("normal")
			if t.Failed() {
				t.Log(strings.TrimSpace(term.run("capture-pane", "-p")))
			}
		})
	}
}
