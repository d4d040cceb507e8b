//go:build unix

package process_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tools/process"
)

func shell(script string) process.Command {
	return process.Command{Path: "sh", Args: []string{"-c", script}}
}

func TestEndings(t *testing.T) {
	for script, want := range map[string]string{
		"exit 0":        "ended with status 0",
		"exit 3":        "ended with status 3",
		"kill -KILL $$": "died of SIGKILL",
		"yes":           "printed too much",
	} {
		command := shell(script)
		command.MaxOutput = 1000
		result, err := process.Run(context.Background(), command)
		if err != nil || result.String() != want || result.OK() != (script == "exit 0") {
			t.Errorf("%s: %v, %v; want %s", script, result.Ending, err, want)
		}
	}
	result, err := process.Run(context.Background(), process.Command{Path: "/no/such/tool"})
	if err == nil || result.OK() {
		t.Errorf("a missing tool: %v, %v", result.Ending, err)
	}
}

func TestStreamsAndScratch(t *testing.T) {
	scratch, err := process.NewScratch("test")
	if err != nil {
		t.Fatal(err)
	}
	var streamed strings.Builder
	command := scratch.Confine(shell(`cat; echo "$TMPDIR" >&2; : >made`))
	command.Stdin = strings.NewReader("input")
	command.Stdout = &streamed
	result, err := process.Run(context.Background(), command)
	if err != nil || streamed.String() != "input" || string(result.Stderr) != scratch.Dir+"\n" {
		t.Errorf("got %q, %q, %v", streamed.String(), result.Stderr, err)
	}
	if _, err := os.Stat(scratch.Path("made")); err != nil {
		t.Error(err)
	}
	scratch.Remove()
	if _, err := os.Stat(scratch.Dir); err == nil {
		t.Error("the folder is left")
	}
}

// The child holds a FIFO open, so that reading it ends only when the child has.
func TestNoChildIsLeft(t *testing.T) {
	for ending, want := range map[string]process.How{"wait": process.Hung, "exit": process.Exited} {
		fifo := t.TempDir() + "/fifo"
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		closed := make(chan error)
		go func() {
			_, err := os.ReadFile(fifo)
			closed <- err
		}()
		command := shell(`exec 3>"$FIFO"; sleep 600 >/dev/null 2>&1 & ` + ending)
		command.Env = []string{"FIFO=" + fifo}
		if want == process.Hung {
			command.Timeout = 500 * time.Millisecond
		}
		result, err := process.Run(context.Background(), command)
		if err != nil || result.How != want {
			t.Errorf("%s: %v, %v", ending, result.Ending, err)
		}
		select {
		case err := <-closed:
			if err != nil {
				t.Error(err)
			}
		case <-time.After(20 * time.Second):
			t.Errorf("%s: the child is left", ending)
		}
	}
}

type writerFunc func() error

func (f writerFunc) Write(p []byte) (int, error) { return len(p), f() }

func TestFailingWriterEndsTheTool(t *testing.T) {
	command := shell("echo; sleep 600")
	command.Stdout = writerFunc(func() error { return io.ErrShortWrite })
	if _, err := process.Run(context.Background(), command); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}

func TestTransparentPassesSignalsOn(t *testing.T) {
	result, err := process.Transparent(shell("kill -TERM $PPID; exec sleep 600"))
	if err != nil || result.Signal != syscall.SIGTERM {
		t.Errorf("got %v, %v", result.Ending, err)
	}
}
