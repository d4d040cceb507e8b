package cached

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/identity"
	"github.com/pipeopt/pipeopt/internal/tools/watch"
)

// harmless lists what a tool may read although it is not in the key.
var harmless = []string{
	os.DevNull,
	// These steer the loader, whose choices are in the identity.
	"/etc/ld.so.cache", "/etc/ld.so.preload", "/etc/ld-musl-*.path",
	// These size thread pools, stacks and heaps.
	"/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm/*",
	"/proc/self/auxv", "/proc/self/cgroup", "/proc/self/maps", "/proc/self/mountinfo", "/proc/self/statm",
}

// harmlessFolders holds more files that size thread pools and heaps.
var harmlessFolders = []string{"/sys/devices/system/", "/sys/fs/cgroup/", "/sys/kernel/mm/"}

// judge returns why a run that made this access cannot be stored, or nil.
func (j *job) judge(a watch.Access) *Refusal {
	if !os.SameFile(a.Executable, j.tool.identity.Files[0].Info) {
		return refuse(OtherProgram, "the tool started another program")
	}
	switch a.Kind {
	case watch.Stdin:
		if !j.readsStdin {
			return refuse(HiddenInput, "the tool read standard input, although the command seemed to name its input")
		}
	case watch.Escape:
		return refuse(SideOutput, "the tool called %s", a.Path)
	case watch.Write, watch.Update:
		replacesOutput := a.Kind == watch.Write && j.output != nil && a.Path == j.output.path
		if !replacesOutput && a.Path != os.DevNull {
			return refuse(SideOutput, "the tool wrote %s", quote(a.Path))
		}
	case watch.Read:
		if !j.covers(a.Path) {
			return refuse(HiddenInput, "the tool looked for %s, which is not in the key", quote(a.Path))
		}
	}
	return nil
}

// covers reports whether the key decides what opening the path yields.
func (j *job) covers(path string) bool {
	// Older releases ask terminfo whether a terminal has colours; TERM stands for that.
	if matchesAny(harmless, path) || hasAnyPrefix(path, harmlessFolders...) || strings.Contains(path, "terminfo/") {
		return true
	}
	info, err := os.Stat(path)
	if err != nil {
		// The loader tries each library in several folders. A file that the command
		// names would enter the key if it came to exist.
		isLibrary := func(f identity.File) bool { return filepath.Base(f.Path) == filepath.Base(path) }
		return slices.ContainsFunc(j.tool.identity.Files, isLibrary) || slices.Contains(j.paths, path)
	}
	return j.tool.consistsOf(info) || j.namesInput(path, info)
}

// namesInput reports whether the path leads to an input, and by a way that the key
// covers. Another path to the same file, as a link gives, could lead elsewhere next time.
func (j *job) namesInput(path string, info os.FileInfo) bool {
	absolute, err := filepath.Abs(path)
	return err == nil && slices.ContainsFunc(j.inputs, func(in input) bool {
		if !os.SameFile(in.info, info) {
			return false
		}
		named, err := filepath.Abs(in.path)
		return err == nil && named == absolute
	})
}

// doubtUnwatched refuses to store what only watching the tool could have shown to be sound.
func (j *job) doubtUnwatched(streams captured) *Refusal {
	const unwatched = ", and the tool cannot be watched here"
	main, _ := j.inv.Last(cmdline.Input)
	switch {
	case main.Guessed && !j.readsStdin:
		return refuse(HiddenInput, "%s may be a flag's value and not the input"+unwatched+"; name the input first", quote(main.Value))
	case j.tool.ir().hidesSigns && j.hasBitcode():
		return refuse(HiddenInput, "inline assembly in bitcode may name a file"+unwatched)
	case j.tool.ir().quotesFiles && streams.mayHoldDiagnostics():
		return refuse(HiddenInput, "a diagnostic may quote a file that a location names"+unwatched)
	}
	return nil
}

// hasBitcode reports whether an input is LLVM bitcode, in which the signs in IR cannot be seen.
func (j *job) hasBitcode() bool {
	if j.readsStdin && isBitcode(j.stdinSpool.Section()) {
		return true
	}
	return slices.ContainsFunc(j.inputs, func(in input) bool {
		file, err := os.Open(in.path)
		if err != nil {
			return true
		}
		defer file.Close()
		return isBitcode(file)
	})
}

func isBitcode(r io.ReaderAt) bool {
	var magic [4]byte
	_, _ = r.ReadAt(magic[:], 0) // what is shorter is no bitcode
	const plain, wrapped = "BC\xc0\xde", "\xde\xc0\x17\x0b"
	return string(magic[:]) == plain || string(magic[:]) == wrapped
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are well formed
		return matched
	})
}
