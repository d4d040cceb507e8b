package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const cachedPasses = "--pass-pipeline=builtin.module(func.func(affine-loop-tile{tile-sizes=4,4},canonicalize),cse)"

// prepareCaches builds pipeopt, and points it and ccache at folders in scratch.
func prepareCaches(scratch string) (pipeopt string) {
	pipeopt = filepath.Join(scratch, "pipeopt")
	runProgram("", "go", "-C", "..", "build", "-o", pipeopt, "./cmd/pipeopt")
	check(os.Setenv("PIPEOPT_CACHE_DIR", filepath.Join(scratch, "cache")))
	check(os.Setenv("PIPEOPT_REMOTE", ""))
	check(os.Setenv("CCACHE_DIR", filepath.Join(scratch, "ccache")))
	return pipeopt
}

func writeFile(path, text string) { check(os.WriteFile(path, []byte(text), 0o644)) }

// compareCaches times a hit and a miss on a tiny input. The contestants take turns,
// so that a change in the machine's load reaches them all.
func compareCaches(scratch string) {
	pipeopt := prepareCaches(scratch)
	path := func(name string) string { return filepath.Join(scratch, name) }
	writeFile(path("hit.mlir"), "func.func @f() { return }\n")
	writeFile(path("hit.c"), "void f(void) {}\n")
	compile := func(input string) []string {
		return []string{"run", "--", "mlir-opt-22", path(input), cachedPasses, "-o", path("out.mlir")}
	}
	ccache := []string{"gcc", "-c", path("hit.c"), "-o", path("hit.o")}
	time.Sleep(2 * time.Second) // ccache does not trust a new file

	var hits, misses, alone, ccacheHits []time.Duration
	add := func(times *[]time.Duration, program string, args ...string) {
		took, _ := timeProcess(program, args...)
		*times = append(*times, took)
	}
	const rounds = 51
	for i := range rounds {
		writeFile(path("miss.mlir"), fmt.Sprintf("func.func @f%d() { return }\n", i))
		add(&misses, pipeopt, compile("miss.mlir")...)
		add(&alone, "mlir-opt-22", compile("hit.mlir")[3:]...)
		add(&hits, pipeopt, compile("hit.mlir")...)
		add(&ccacheHits, "ccache", ccache...)
	}
	if stats := runProgram("", pipeopt, "cache", "stats", "--json"); !strings.Contains(stats, fmt.Sprintf(`"hits": %d,`, rounds-1)) {
		log.Fatalf("the hits were not hits:\n%s", stats)
	}
	compare("pipeopt run, a hit", median(hits), "mlir-opt-22", median(alone))
	compare("pipeopt run, a hit", median(hits), "a ccache hit", median(ccacheHits))
	compare("pipeopt run, a miss", median(misses), "mlir-opt-22", median(alone))
}

func stressCache(scratch string) {
	pipeopt := prepareCaches(scratch)
	passLargeOutput(scratch, pipeopt) // first, since a child's peak memory includes its parent's
	buildProject(scratch, pipeopt)
}

// passLargeOutput measures the memory that 1 GiB of output takes. The tool is a
// stand-in that needs none, since the peak that the system reports includes the tool's.
func passLargeOutput(scratch, pipeopt string) {
	tool := filepath.Join(scratch, "large-opt")
	runProgram(`#include <stdio.h>
		int main(int n, char **v) {
			FILE *out = n > 3 ? fopen(v[3], "w") : stdout;
			static long block[512];
			for (long i = 0; i < 1 << 18; i++) { block[0] = i; fwrite(block, sizeof block, 1, out); }
		}`, "gcc", "-O", "-xc", "-", "-o", tool)
	file := filepath.Join(scratch, "large")
	for _, args := range [][]string{{os.DevNull, "-o", file}, {os.DevNull}} {
		for _, verdict := range []string{"miss", "hit"} {
			check(os.RemoveAll(file))
			cmd := exec.Command(pipeopt, append([]string{"run", "--explain", "--", tool}, args...)...)
			var said bytes.Buffer
			cmd.Stderr = &said
			stdout := must(cmd.StdoutPipe())
			start := time.Now()
			check(cmd.Start())
			size := must(io.Copy(io.Discard, stdout))
			check(cmd.Wait())
			where := "standard output"
			if size == 0 {
				where = "a file"
				size = must(os.Stat(file)).Size()
			}
			if size != 1<<30 || !strings.HasPrefix(said.String(), "pipeopt: "+verdict) {
				log.Fatalf("want a %s of 1 GiB, got %d bytes and\n%s", verdict, size, &said)
			}
			peakKiB := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
			fmt.Printf("1 GiB to %s, a %s: %d MiB, %v\n", where, verdict, peakKiB>>10, time.Since(start).Round(time.Millisecond))
		}
		runProgram("", pipeopt, "cache", "clear")
	}
}

const projectFiles = 200

// buildProject builds a Ninja project with 16 jobs: uncached, cold, warm, in another folder,
// and then cold and warm again while it is killed at random moments.
func buildProject(scratch, pipeopt string) {
	dir := filepath.Join(scratch, "project")
	check(os.Mkdir(dir, 0o755))
	manifest := "rule opt\n  command = $$LAUNCHER mlir-opt-22 $in '" + cachedPasses + "' -o $out\n"
	for i := range projectFiles {
		writeFile(filepath.Join(dir, fmt.Sprint(i, ".mlir")), fmt.Sprintf(`func.func @f(%%m: memref<?x?xf32>, %%v: f32) {
			affine.for %%i = 0 to %d { affine.for %%j = 0 to 64 { affine.store %%v, %%m[%%i, %%j] : memref<?x?xf32> } }
			return
		}`, 8+i))
		manifest += fmt.Sprintf("build out/%d.mlir: opt %[1]d.mlir\n", i)
	}
	writeFile(filepath.Join(dir, "build.ninja"), manifest)

	ninja := func(launcher string) *exec.Cmd {
		cmd := exec.Command("ninja", "-C", dir, "-j16")
		cmd.Env = append(os.Environ(), "LAUNCHER="+launcher)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		return cmd
	}
	clean := func() {
		check(os.RemoveAll(filepath.Join(dir, "out")))
		check(os.RemoveAll(filepath.Join(dir, ".ninja_log")))
	}
	outputs := func() (all string) {
		for i := range projectFiles {
			all += string(must(os.ReadFile(filepath.Join(dir, "out", fmt.Sprint(i, ".mlir"))))) + "\x00"
		}
		return all
	}
	start := time.Now()
	check(ninja("").Run())
	fmt.Printf("%d files, uncached: %v\n", projectFiles, time.Since(start).Round(time.Millisecond))
	want := outputs()

	build := func(name string, kills int, longest time.Duration) time.Duration {
		clean()
		start := time.Now()
		killed := 0
		for range kills {
			cmd := ninja(pipeopt + " run --")
			check(cmd.Start())
			time.Sleep(rand.N(longest))
			killSession(cmd.Process.Pid)
			if cmd.Wait() != nil {
				killed++
			}
		}
		check(ninja(pipeopt + " run --").Run())
		took := time.Since(start)
		if outputs() != want {
			log.Fatalf("%s: the outputs differ from the uncached ones", name)
		}
		stats := strings.Join(strings.Fields(runProgram("", pipeopt, "cache", "stats"))[2:], " ")
		fmt.Printf("%s: %v, %d kills, all outputs equal; so far %s\n", name, took.Round(time.Millisecond), killed, stats)
		return took
	}
	const kills = 20
	cold := build("cold", 0, 0)
	warm := build("warm", 0, 0)
	moved := filepath.Join(scratch, "moved to zoë's")
	check(os.Rename(dir, moved))
	dir = moved
	build("moved to another folder", 0, 0)
	runProgram("", pipeopt, "cache", "clear")
	build("cold and killed", kills, 3*cold/kills)
	build("warm and killed", kills, 3*warm/kills)
	build("warm after that", 0, 0)
}

// killSession kills each process of the session that we started. Ninja gives each job
// a process group of its own, so one signal does not reach them.
func killSession(session int) {
	for found := true; found; {
		found = false
		for _, path := range must(filepath.Glob("/proc/[0-9]*/stat")) {
			stat, _ := os.ReadFile(path) // the process may be gone
			var pid, parent, group, itsSession int
			var state string
			_, _ = fmt.Sscan(string(stat), &pid)
			_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group, &itsSession)
			if itsSession == session && state != "Z" {
				found = true
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
