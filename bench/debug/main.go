// Debug measures `pipeopt trace` and `pipeopt reduce`. From the root of the checkout:
//
//	go -C bench run ./debug
//
// It needs Linux and Debian's mlir-22-tools, and takes about five minutes.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	tool  = "mlir-opt-22"
	small = "../internal/tools/trace/testdata/loop.mlir"
)

func main() {
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	pipeopt := filepath.Join(scratch, "pipeopt")
	if out, err := exec.Command("go", "-C", "..", "build", "-o", pipeopt, "./cmd/pipeopt").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	large := filepath.Join(scratch, "large.mlir")
	if err := os.WriteFile(large, largeIR(10<<20), 0o600); err != nil {
		return err
	}

	for _, work := range []struct {
		title   string
		status  int
		command []string
	}{
		{"trace --to llvm", 1, []string{pipeopt, "trace", "--to", "llvm", "--", tool, small,
			"--convert-scf-to-cf", "--lower-affine", "--convert-arith-to-llvm", "--finalize-memref-to-llvm", "--convert-func-to-llvm"}},
		{"reduce, one guilty pass among 128", 0, []string{pipeopt, "reduce", "--", tool, small, "-p", oneAmong128()}},
		{"50 passes over 10 MB, the tool alone", 0, []string{tool, large, "-p", fiftyChanges(), "-o", os.DevNull}},
		{"50 passes over 10 MB, trace --html", 0, []string{pipeopt, "trace", "--html", filepath.Join(scratch, "trace.html"),
			"--", tool, large, "-p", fiftyChanges()}},
	} {
		fmt.Println(work.title)
		if err := report(work.command, work.status); err != nil {
			return err
		}
	}
	return nil
}

func largeIR(size int) []byte {
	var ir []byte
	for i := 0; len(ir) < size; i++ {
		ir = fmt.Appendf(ir, `func.func @f%d(%%a: memref<64xf32>) {
  affine.for %%i = 0 to %d {
    %%v = affine.load %%a[%%i] : memref<64xf32>
    %%p = math.sqrt %%v : f32
    %%q = math.sqrt %%v : f32
    %%s = arith.addf %%p, %%q : f32
    affine.store %%s, %%a[%%i] : memref<64xf32>
  }
  return
}
`, i, 2+i%60)
	}
	return ir
}

// fiftyChanges changes the IR with every pass, so that each needs its own diff.
func fiftyChanges() string {
	passes := []string{"func.func(cse)", "lower-affine", "convert-scf-to-cf"}
	for len(passes) < 50 {
		passes = append(passes, fmt.Sprintf("set-llvm-module-datalayout{data-layout=e-n%d}", len(passes)))
	}
	return "builtin.module(" + strings.Join(passes, ",") + ")"
}

func oneAmong128() string {
	var passes []string
	for i := range 128 {
		passes = append(passes, fmt.Sprintf("canonicalize{max-iterations=%d}", i+1))
	}
	passes[77] = "test-pass-crash"
	return "builtin.module(" + strings.Join(passes, ",") + ")"
}

// report runs a command and prints what it cost, with its children.
func report(command []string, status int) error {
	var stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	ownPeak := make(chan int)
	go func() { ownPeak <- watchPeak(cmd.Process.Pid) }()
	err := cmd.Wait()
	took := time.Since(start)
	state := cmd.ProcessState
	if state.ExitCode() != status {
		return fmt.Errorf("%s: %w\n%s", command[0], err, &stderr)
	}
	fmt.Printf("  %.1f s, %.1f s of CPU; peak memory %d MiB in the first process, %d MiB in the largest\n",
		took.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), <-ownPeak>>10, state.SysUsage().(*syscall.Rusage).Maxrss>>10)
	if runs := regexp.MustCompile(`\d+ runs`).FindString(stderr.String()); runs != "" {
		fmt.Println(" ", runs)
	}
	return nil
}

// watchPeak returns the peak memory in KiB of one process, without its children.
func watchPeak(pid int) int {
	pattern := regexp.MustCompile(`VmHWM:\s*(\d+)`)
	peak := 0
	for ; ; time.Sleep(10 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // empty once it has ended
		match := pattern.FindSubmatch(status)
		if match == nil {
			return peak
		}
		peak, _ = strconv.Atoi(string(match[1]))
	}
}
