package prove

import (
	"debug/elf"
	"path/filepath"
	"slices"

	"github.com/pipeopt/pipeopt/internal/tools/job"
)

// Library is one that a lowered program may call.
type Library struct {
	Name, Path string
	symbols    map[string]bool
}

// runtimeLibraries are those of MLIR's that every build for a CPU has.
var runtimeLibraries = []string{"libmlir_c_runner_utils", "libmlir_runner_utils", "libmlir_async_runtime", "libmlir_float16_utils"}

// IsRuntime reports whether the library is MLIR's, and so not loaded unless it is named.
func (l Library) IsRuntime() bool { return slices.Contains(runtimeLibraries, l.Name) }

// Libraries returns libc, libm and MLIR's runtime libraries, as far as they are found.
func Libraries(j *job.Job) []Library {
	var found []Library
	add := func(name string, patterns ...string) {
		for _, pattern := range patterns {
			paths, _ := filepath.Glob(pattern) // one that is malformed finds nothing
			for _, path := range slices.Backward(paths) {
				if symbols := symbolsOf(path); symbols != nil {
					found = append(found, Library{name, path, symbols})
					return
				}
			}
		}
	}
	for _, name := range []string{"libc", "libm"} {
		file := name + ".so.6"
		add(name, "/usr/lib/*-linux-gnu*/"+file, "/lib/*-linux-gnu*/"+file, "/usr/lib64/"+file, "/usr/lib/"+file)
	}
	translate := j.Installation()
	if program, err := filepath.EvalSymlinks(j.Companion("mlir-translate")); err == nil && filepath.IsAbs(program) {
		translate = filepath.Dir(filepath.Dir(program))
	}
	for _, name := range runtimeLibraries {
		file := name + ".so*"
		add(name, filepath.Join(j.Installation(), "lib", file), filepath.Join(translate, "lib", file), "/usr/lib/llvm-*/lib/"+file)
	}
	return found
}

// symbolsOf returns what a shared library defines, or nil if it cannot be read.
func symbolsOf(path string) map[string]bool {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return nil
	}
	defined := map[string]bool{}
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF {
			defined[symbol.Name] = true
		}
	}
	return defined
}
