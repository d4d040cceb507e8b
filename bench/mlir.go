package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/passes/jitrt"
)

func run(input, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), os.Stderr
	return strings.TrimSpace(string(must(cmd.Output())))
}

func textToKey(spec string) { sink = must(must(registry.Parse(spec)).Key()).Sum64() }

func compareWithMLIR(scratch string, specs []string) {
	peer, lib := filepath.Join(scratch, "mlirpeer"), run("", "llvm-config-22", "--libdir")
	run("", "g++", "-O2", "-std=c++17", "-fno-rtti", "-I"+run("", "llvm-config-22", "--includedir"), "peer/mlirpeer.cpp",
		"-o", peer, "-L"+lib, "-lMLIR", "-lLLVM", "-Wl,-rpath,"+lib)
	for _, spec := range specs {
		var parse, whole time.Duration
		must(fmt.Sscan(run(spec, peer), &parse, &whole))
		if options, ok := strings.CutPrefix(spec, "options:"); ok {
			text := "pipeline{" + options + "}"
			compare("text to hash, nine options", perCall(func() {
				parsed := must(jitrt.Pipeline.Parse(text))
				sink = must(jitrt.Pipeline.Hash(&parsed))
			}), "MLIR parse, print, hash", whole)
			continue
		}
		size, p := fmt.Sprintf(", %d bytes", len(spec)), must(registry.Parse(spec))
		compare("parsed pipeline to key"+size, perCall(func() { sink = must(p.Key()).Sum64() }), "MLIR print, hash", whole-parse)
		compare("text to key"+size, perCall(func() { textToKey(spec) }), "MLIR parse, print, hash", whole)
	}
}
