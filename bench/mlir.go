package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/pipeline"
)

func runProgram(input, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), os.Stderr
	return strings.TrimSpace(string(must(cmd.Output())))
}

func textToKey(spec string) { sink = must(must(registry.Parse(spec)).Key()).Sum64() }

func compareWithMLIR(scratch string, specs []string) {
	peer, lib := filepath.Join(scratch, "mlirpeer"), runProgram("", "llvm-config-22", "--libdir")
	runProgram("", "g++", "-O2", "-std=c++17", "-fno-rtti", "-I"+runProgram("", "llvm-config-22", "--includedir"), "peer/mlirpeer.cpp",
		"-o", peer, "-L"+lib, "-lMLIR", "-lLLVM", "-Wl,-rpath,"+lib)
	for _, spec := range specs {
		options, isOptions := strings.CutPrefix(spec, "options:")
		// The two sides take turns, so that a slow moment of the machine falls on both.
		var theirPrint, theirWhole, first, later, whole []time.Duration
		for range 5 {
			var parse, all time.Duration
			must(fmt.Sscan(runProgram(spec, peer), &parse, &all))
			theirPrint, theirWhole = append(theirPrint, all-parse), append(theirWhole, all)
			if isOptions {
				whole = append(whole, perCall(func() { textToHash("pipeline{" + options + "}") }))
				continue
			}
			p := must(registry.Parse(spec))
			first, later = append(first, firstKey(spec)), append(later, perCall(func() { sink = must(p.Key()).Sum64() }))
			whole = append(whole, perCall(func() { textToKey(spec) }))
		}
		if isOptions {
			compare("text to hash, nine options", median(whole), "MLIR parse, print, hash", median(theirWhole))
			continue
		}
		size := fmt.Sprintf(", %d bytes", len(spec))
		compare("first key of a parsed pipeline"+size, median(first), "MLIR print, hash", median(theirPrint))
		compare("later keys"+size, median(later), "MLIR print, hash", median(theirPrint))
		compare("text to key"+size, median(whole), "MLIR parse, print, hash", median(theirWhole))
	}
}

func textToHash(text string) {
	options := must(jitrt.Pipeline.Parse(text))
	sink = must(jitrt.Pipeline.Hash(&options))
}

// firstKey times the key of pipelines that have not kept their key text yet.
func firstKey(spec string) time.Duration {
	batches := make([]time.Duration, 101)
	for i := range batches {
		var fresh [16]*pipeline.Pipeline
		for j := range fresh {
			fresh[j] = must(registry.Parse(spec))
		}
		start := time.Now()
		for _, p := range fresh {
			sink = must(p.Key()).Sum64()
		}
		batches[i] = time.Since(start) / time.Duration(len(fresh))
	}
	return median(batches)
}
