//go:build unix

package signals_test

import (
	"context"
	"errors"
	"os"
	"syscall"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

func TestInterruptible(t *testing.T) {
	ctx, stop := signals.Interruptible(context.Background())
	defer stop()
	if _, err := process.Run(ctx, process.Command{Path: "sh", Args: []string{"-c", "kill -TERM $PPID; sleep 600"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDieBy(t *testing.T) {
	if os.Getenv("DIE") != "" {
		signals.DieBy(syscall.SIGSEGV)
	}
	command := process.Command{Path: os.Args[0], Args: []string{"-test.run=TestDieBy"}, Env: []string{"DIE=1"}}
	result, err := process.Run(context.Background(), command)
	if err != nil || result.Signal != syscall.SIGSEGV || len(result.Stderr) > 0 {
		t.Errorf("got %v, %v, %s", result.Ending, err, result.Stderr)
	}
}
