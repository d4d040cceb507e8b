package cached

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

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

// An audit compares what a tool does with what its key covers.
type audit struct {
	*job
	refusal *Refusal // for the first access that the key does not cover

	// situated says that the tool has learnt something that only an exact name covers,
	// such as the working folder. It may print that in any spelling.
	situated bool

	askedOwnPath bool   // and has not loaded a library since, as the loader would for $ORIGIN
	searched     string // the folder in which the loader has last looked for a library
}

// portable reports whether the tool has learnt nothing but what is in the key.
func (a *audit) portable() bool { return !a.situated && !a.askedOwnPath }

func (a *audit) observe(access watch.Access) {
	if a.refusal == nil {
		a.refusal = a.judge(access)
	}
}

// judge returns why a run that made this access cannot be stored, or nil.
func (a *audit) judge(access watch.Access) *Refusal {
	if !os.SameFile(access.Executable, a.tool.identity.Files[0].Info) {
		return refuse(OtherProgram, "the tool started another program")
	}
	switch path := access.Path; access.Kind {
	case watch.Descriptor:
		return a.judgeDescriptor(access)
	case watch.Escape:
		return refuse(SideOutput, "the tool called %s", access.Call)
	case watch.Locate:
		a.situated = true
	case watch.Write, watch.Update:
		if replacesOutput := access.Kind == watch.Write && a.isOutput(path); !replacesOutput && path != os.DevNull {
			return refuse(SideOutput, "the tool wrote %s", quote(path))
		}
	case watch.Read:
		if a.isLibrary(path) {
			a.searched, a.askedOwnPath = filepath.Dir(path), false
		}
		if !a.covers(path) {
			return refuse(HiddenInput, "the tool looked for %s, which is not in the key", quote(path))
		}
	case watch.Look:
		if !a.coversLook(path) {
			return refuse(HiddenInput, "the tool asked about %s, which is not in the key", quote(path))
		}
	}
	return nil
}

func (a *audit) judgeDescriptor(access watch.Access) *Refusal {
	switch {
	case access.Descriptor != 0:
		return refuse(HiddenInput, "the tool used descriptor %d, which it did not open", access.Descriptor)
	case a.stdin == nil:
		return refuse(HiddenInput, "the tool used standard input, although the command seemed to name its input")
	case access.Call != "read": // the others can tell a file from a pipe
		a.situated = true
	}
	return nil
}

func (a *audit) isOutput(path string) bool { return a.output != nil && path == a.output.path }

func (a *audit) isLibrary(path string) bool {
	return slices.ContainsFunc(a.tool.identity.Files, func(f identity.File) bool { return filepath.Base(f.Path) == filepath.Base(path) })
}

// coversLook reports whether a name for the result can decide what the tool learns by
// asking about the path.
func (a *audit) coversLook(path string) bool {
	switch {
	case path == "/proc/self/exe":
		a.askedOwnPath = true
	case filepath.Clean(path) == a.searched: // the loader asks whether to try that folder again
	case path == "/proc/self/cwd" || strings.HasPrefix(path, "/proc/self/fd") || leadsToWorkingFolder(path):
		a.situated = true
	default:
		return a.covers(path)
	}
	return true
}

// leadsToWorkingFolder reports whether a path is the working folder or one above it.
func leadsToWorkingFolder(path string) bool {
	absolute, err := filepath.Abs(path)
	return err == nil && slices.ContainsFunc(workingFolders(), func(folder string) bool {
		return strings.HasPrefix(folder+"/", strings.TrimSuffix(absolute, "/")+"/")
	})
}

// covers reports whether the key decides what opening the path yields.
func (a *audit) covers(path string) bool {
	if matchesAny(harmless, path) || hasAnyPrefix(path, harmlessFolders...) || isTerminfo(path) {
		return true
	}
	info, err := os.Stat(path)
	if err != nil {
		// The loader tries each library in several folders. A file that the command
		// names would enter the key if it came to exist.
		return a.isLibrary(path) || slices.Contains(a.paths, path)
	}
	return a.tool.consistsOf(info) || a.namesInput(path, info)
}

// isTerminfo reports whether a path is a folder of terminals' descriptions, or that of TERM in one.
// Older releases ask there whether a terminal has colours, and TERM stands for the answer.
func isTerminfo(path string) bool {
	folder := filepath.Clean(path)
	if filepath.Base(folder) == os.Getenv("TERM") {
		folder = filepath.Dir(filepath.Dir(folder))
	}
	if !filepath.IsAbs(folder) || strings.TrimPrefix(filepath.Base(folder), ".") != "terminfo" {
		return false
	}
	info, err := os.Stat(folder)
	return err != nil || info.IsDir()
}

// namesInput reports whether the path leads to an input, and by a way that the key
// covers. Another path to the same file, as a link gives, could lead elsewhere next time.
func (a *audit) namesInput(path string, info os.FileInfo) bool {
	absolute, err := filepath.Abs(path)
	at := slices.IndexFunc(a.inputs, func(in input) bool {
		if !os.SameFile(in.info, info) {
			return false
		}
		named, err := filepath.Abs(in.path)
		return err == nil && named == absolute
	})
	if err != nil || at < 0 {
		return false
	}
	// From another folder, the two paths would lead to two files.
	a.situated = a.situated || filepath.Clean(path) != filepath.Clean(a.inputs[at].path)
	return true
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are well formed
		return matched
	})
}
