package identity

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// loaderTimeout ends a loader that hangs; listing takes milliseconds.
const loaderTimeout = 10 * time.Second

// programFiles returns the executable at path, which holds no symbolic link, its
// loader, its libraries in the order of loading, and then what plug-ins add.
func programFiles(path string, plugins []string) ([]File, error) {
	m := openMemo()
	subject := searchSubject(path, plugins)
	if files, ok := m.recallSearch(subject); ok {
		return files, nil
	}
	ask := func() (search, error) { return askLoader(path, plugins) }
	found, err := ask()
	if err != nil {
		return nil, err
	}
	files, err := m.identify(found.paths)
	if err == nil {
		m.rememberSearch(subject, found, ask)
	}
	return files, err
}

// askLoader has the program's own loader search, since only it knows all of its rules.
func askLoader(path string, plugins []string) (search, error) {
	loader, err := loaderOf(path)
	if err != nil {
		return search{}, err
	}
	if loader == "" && len(plugins) > 0 {
		return search{}, errors.New("it is linked statically, so the libraries of its plug-ins cannot be listed")
	}
	if loader == "" {
		return search{paths: []string{path}}, nil
	}
	libraries, trace, err := listLibraries(loader, path)
	if err != nil {
		return search{}, err
	}
	libraries = slices.DeleteFunc(libraries, func(library string) bool { return library == loader })
	paths := append([]string{path, loader}, libraries...)
	for _, plugin := range plugins {
		libraries, more, err := listWithPlugin(loader, path, plugin)
		if err != nil {
			return search{}, err
		}
		added := slices.DeleteFunc(libraries, func(library string) bool { return slices.Contains(paths, library) })
		paths = append(paths, added...)
		trace += more
	}
	return search{paths: paths, tried: triedIn(trace)}, nil
}

// listWithPlugin lists a program's libraries with a plug-in preloaded. A plug-in
// cannot be listed alone, since it counts on the libraries that the program has.
func listWithPlugin(loader, path, plugin string) (libraries []string, trace string, err error) {
	if !strings.Contains(plugin, "/") {
		return nil, "", fmt.Errorf("the plug-in %s is searched for; give its path", printable.Quote(plugin))
	}
	libraries, trace, err = listLibraries(loader, path, "LD_PRELOAD="+os.Getenv("LD_PRELOAD")+" "+plugin)
	if err == nil && !slices.Contains(libraries, plugin) {
		return nil, "", fmt.Errorf("its loader does not list the plug-in %s", printable.Quote(plugin))
	}
	return libraries, trace, err
}

// loaderOf returns the dynamic loader that a program names, or "" if it is static.
func loaderOf(path string) (string, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	magic := make([]byte, len(elf.ELFMAG))
	if _, err := file.ReadAt(magic, 0); err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	switch {
	case bytes.HasPrefix(magic, []byte("#!")):
		return "", errors.New("it is a script, which may run any program")
	case string(magic) != elf.ELFMAG:
		return "", errors.New("it is not an ELF executable")
	}
	program, err := elf.NewFile(file)
	if err != nil {
		return "", fmt.Errorf("it is a damaged ELF file: %w", err)
	}

	at := slices.IndexFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
	switch {
	case at < 0 && (hasTag(program, elf.DT_NEEDED) || program.Entry == 0):
		return "", errors.New("it is a library or an object file, not a program")
	case at < 0:
		return "", nil
	case privileged(path, info):
		return "", errors.New("it runs with raised privileges, under which the loader selects libraries by other rules")
	case os.Getenv("LD_AUDIT") != "" || hasTag(program, elf.DT_AUDIT) || hasTag(program, elf.DT_DEPAUDIT):
		return "", errors.New("an audit library (LD_AUDIT, or one linked in) may replace any of its code")
	}
	name, err := io.ReadAll(io.LimitReader(program.Progs[at].Open(), syscall.PathMax))
	if err != nil {
		return "", fmt.Errorf("it is a damaged ELF file: %w", err)
	}
	loader, _, _ := strings.Cut(string(name), "\x00")
	if !knownLoader(loader) {
		return "", fmt.Errorf("its loader %s is neither glibc's nor musl's", printable.Quote(loader))
	}
	return loader, nil
}

func hasTag(program *elf.File, tag elf.DynTag) bool {
	values, _ := program.DynValue(tag) // a damaged table is for the loader to refuse
	return len(values) > 0
}

func privileged(path string, info fs.FileInfo) bool {
	size, err := syscall.Getxattr(path, "security.capability", nil)
	return info.Mode()&(fs.ModeSetuid|fs.ModeSetgid) != 0 || err == nil && size > 0
}

// knownLoader reports whether the loader is one that understands --list.
func knownLoader(path string) bool {
	return filepath.IsAbs(path) && hasAnyPrefix(filepath.Base(path), "ld-linux", "ld64.so", "ld.so", "ld-musl-")
}

// listLibraries has the loader map a program's libraries without running it.
// The trace is where the loader of glibc says that it has looked.
func listLibraries(loader, path string, settings ...string) (libraries []string, trace string, err error) {
	if !filepath.IsAbs(path) {
		path = "./" + path // or the loader would search for it, or read it as a flag
	}
	ran, err := process.Run(context.Background(), process.Command{
		Path: loader, Args: []string{"--list", path}, Env: append(settings, "LD_DEBUG=libs"), Timeout: loaderTimeout,
		// These only make the loader print more, or something else.
		Unset: []string{"LD_DEBUG_OUTPUT", "LD_SHOW_AUXV", "LD_TRACE_LOADED_OBJECTS", "LD_TRACE_PRELINKING", "LD_VERBOSE", "LD_WARN"},
	})
	listing := string(ran.Stdout)
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("running its loader: %w", err)
	case ran.OK() && listing == noLibraries && preloading():
		return nil, "", errors.New("it needs no library, so its loader does not list the preloaded ones")
	case ran.OK() && listing == noLibraries:
		return nil, "", nil
	case ran.OK():
		libraries, err = parseListing(listing)
		return libraries, string(ran.Stderr), err
	case ran.How == process.Hung:
		return nil, "", fmt.Errorf("its loader gave no answer in %v", loaderTimeout)
	}
	for _, line := range strings.Split(string(ran.Stderr), "\n") {
		if _, isTrace := cutTraceLine(line); !isTrace && line != "" {
			return nil, "", fmt.Errorf("its loader says: %s", printable.Line(line))
		}
	}
	return nil, "", fmt.Errorf("its loader %s", ran.Ending)
}

// noLibraries is all that glibc lists for a program that has a loader but needs no library.
const noLibraries = "\tstatically linked\n"

func preloading() bool {
	forAll, _ := os.ReadFile("/etc/ld.so.preload") // usually absent
	return os.Getenv("LD_PRELOAD") != "" || len(bytes.TrimSpace(forAll)) > 0
}

// parseListing returns the paths in lines of the form "\t[NAME => ]PATH (0xADDRESS)".
// Any other line is an error, since to skip it might be to skip a library.
func parseListing(listing string) ([]string, error) {
	var paths []string
	for i, line := range strings.Split(strings.TrimSuffix(listing, "\n"), "\n") {
		end := strings.LastIndex(line, " (0x")
		if end < 0 || !strings.HasPrefix(line, "\t") || !strings.HasSuffix(line, ")") {
			return nil, fmt.Errorf("its loader lists %s, which names no file", printable.Quote(strings.TrimSpace(line)))
		}
		// Under some GLIBC_TUNABLES the program itself comes first, without a name.
		if i == 0 && line[1:end] == "" {
			continue
		}
		name, path, searched := strings.Cut(line[1:end], " => ")
		if !searched {
			path = name
		}
		// The kernel's library has no file. Any other bare name is a library
		// in the working directory, found through an empty search path entry.
		if !strings.Contains(path, "/") && hasAnyPrefix(name, "linux-vdso", "linux-gate") {
			continue
		}
		paths = append(paths, path)
	}
	return paths, nil
}
