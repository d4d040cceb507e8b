package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

func compareProcesses(scratch, spec string) {
	pipeopt := filepath.Join(scratch, "pipeopt")
	runProgram("", "go", "-C", "..", "build", "-o", pipeopt, "./cmd/pipeopt")
	var ours, theirs []time.Duration
	var peakKiB int64
	for range 51 {
		took, kib := timeProcess(pipeopt, "key", spec)
		ours, peakKiB = append(ours, took), max(peakKiB, kib)
		took, _ = timeProcess("mlir-opt-22", "--dump-pass-pipeline", "--pass-pipeline="+spec, os.DevNull)
		theirs = append(theirs, took)
	}
	compare(fmt.Sprintf("pipeopt key, whole process (%d MiB)", peakKiB>>10), median(ours), "mlir-opt-22", median(theirs))
}

func timeProcess(program string, args ...string) (took time.Duration, peakKiB int64) {
	cmd := exec.Command(program, args...)
	start := time.Now()
	check(cmd.Run())
	return time.Since(start).Round(10 * time.Microsecond), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}
