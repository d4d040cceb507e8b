// Bench times pipeopt and its peers in one run, and prints the ratios. From the
// root of the checkout:
//
//	go -C bench run .
//
// It is a module of its own to keep the peers out of pipeopt's go.mod. It needs
// Linux, g++, ccache, ninja, and Debian's mlir-22-tools, libmlir-22-dev and llvm-22-dev.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

var (
	registry = must(passes.NewRegistry(mlir.V22()))
	out      = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
)

func main() {
	profile := flag.String("profile", "", "only write a CPU profile of text to key to `FILE`")
	stress := flag.Bool("cache-stress", false, "only try the compile cache on a large build and a large output")
	cacheOnly := flag.Bool("cache", false, "only time the compile cache")
	runnerOnly := flag.Bool("runner", false, "only time the runner")
	flag.Parse()
	specs := strings.Split(strings.TrimSpace(string(must(os.ReadFile("peer/specs.txt")))), "\n")
	typical := specs[2]
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		for start := time.Now(); time.Since(start) < 5*time.Second; {
			textToKey(typical)
		}
		pprof.StopCPUProfile()
		return
	}
	scratch := must(os.MkdirTemp("", "bench"))
	defer func() { _ = os.RemoveAll(scratch) }()

	if *stress {
		stressCache(scratch)
		return
	}
	fmt.Fprintln(out, "work\tpipeopt\tpeer\t\tratio")
	if *runnerOnly {
		compareRunners(scratch)
		check(out.Flush())
		return
	}
	compareCaches(scratch)
	if *cacheOnly {
		check(out.Flush())
		return
	}
	compareProcesses(scratch, typical) // early, since a child's peak memory includes its parent's
	compareHashes()
	compareRequests()
	compareRunners(scratch)
	compareWithMLIR(scratch, specs)
	fmt.Fprintln(out, "\nten times the\ttime\tmemory")
	compareSizes()
	check(out.Flush())
}

func compare(work string, ours time.Duration, peer string, theirs time.Duration) {
	ratio := fmt.Sprintf("%.1fx faster", float64(theirs)/float64(ours))
	if ours > theirs {
		ratio = fmt.Sprintf("%.1fx slower", float64(ours)/float64(theirs))
	}
	fmt.Fprintf(out, "%s\t%v\t%s\t%v\t%s\n", work, ours, peer, theirs, ratio)
}

// perCall measures as the C++ peer does: the median of seven batches of 20 ms or more.
func perCall(work func()) time.Duration {
	batches := make([]time.Duration, 7)
	for i := range batches {
		calls, start := 0, time.Now()
		for n := 1; time.Since(start) < 20*time.Millisecond; n *= 2 {
			for range n {
				work()
			}
			calls += n
		}
		batches[i] = time.Since(start) / time.Duration(calls)
	}
	return median(batches)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
