package run_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/pipeline/run"
)

func TestParallelRunEndsAsASerialOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		values := make([]int, 20)
		for i := range values {
			values[i] = random.IntN(60)
		}
		transcript := func(more ...run.Declaration) string {
			var out strings.Builder
			r := newTree(func(ctx context.Context, o *op) (bool, error) {
				time.Sleep(time.Duration(o.value) * time.Microsecond)
				note := o.String()
				err := run.InOrder(ctx, func() error {
					out.WriteString("note " + note + "\n")
					if strings.HasSuffix(note, "=66") {
						return errBroken
					}
					return nil
				})
				if o.value == 7 {
					return false, errBroken
				}
				return false, err
			}, more...)
			ir := file(values...)
			for _, f := range ir.inside {
				f.inside = []*op{{kind: "loop", name: "a", value: f.value + 8}, {kind: "loop", name: "b", value: 2}}
			}
			err := r.run("func(probe,loop(probe),halve,probe)", ir, (&run.Flags{PrintAfterAll: true, Output: &out}).Hooks())
			// The reproducer of a report that fails later may be a shorter one.
			text, _, _ := strings.Cut(fmt.Sprint(&out, err), "; to reproduce it")
			return text
		}
		if serial, parallel := transcript(), transcript(run.Parallel("func"), run.Parallel("loop")); serial != parallel {
			t.Fatalf("in parallel:\n%s\nserially:\n%s", parallel, serial)
		}
	}
}

func TestParallelAnchorsOverlapUnlessAHookForbidsIt(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	meeting := make(chan struct{})
	meet := func(patience time.Duration) tree {
		return newTree(func(context.Context, *op) (bool, error) {
			select {
			case meeting <- struct{}{}:
			case <-meeting:
			case <-time.After(patience):
				return false, errBroken
			}
			return false, nil
		}, run.Parallel("func"))
	}
	if err := meet(time.Minute).run("func(probe)", file(1, 2), new(run.Timer).Hooks()); err != nil {
		t.Errorf("the two functions never ran at once: %v", err)
	}
	plainHook := run.Hooks{After: func(context.Context, run.Event) error { return nil }}
	if meet(20*time.Millisecond).run("func(probe)", file(1, 2), plainHook) == nil {
		t.Error("a hook that is not concurrent ran in parallel")
	}
}
