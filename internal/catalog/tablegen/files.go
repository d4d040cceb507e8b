package tablegen

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

// findFiles returns the files that are named, and those in the folders that have one of the endings.
func findFiles(paths []string, endings ...string) ([]string, error) {
	var files []string
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, root)
			continue
		}
		// The separator has the walk follow a root that is a link.
		start := root + string(filepath.Separator)
		err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != start && isForeign(path):
				return filepath.SkipDir
			case slices.Contains(endings, filepath.Ext(path)) && isRegular(path):
				files = append(files, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// isForeign reports whether a folder is hidden or a checkout of LLVM, which has
// thousands of files that belong to other tools.
func isForeign(dir string) bool {
	return strings.HasPrefix(filepath.Base(dir), ".") || isRegular(filepath.Join(dir, "mlir", "include", passBase))
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// passBase is the file that declares the classes of passes.
const passBase = "mlir/Pass/PassBase.td"

// passLike matches a use of Pass, of InterfacePass, or of a project's class that
// is named after them.
var passLike = lazy.Regexp(`:\s*\w*Pass\w*\s*<|PassBase\.td`)

// mayDeclarePasses spares llvm-tblgen the files of operations and types, which are
// most of them and by far the slowest.
func mayDeclarePasses(file, text string) bool {
	return strings.Contains(filepath.Base(file), "Passes") || strings.Contains(text, "Pass") && passLike().MatchString(text)
}

// textOf returns nothing of a pipe, whose content has to stay for llvm-tblgen.
func textOf(file string) (string, error) {
	if !isRegular(file) {
		return "", nil
	}
	text, err := os.ReadFile(file)
	return string(text), err
}

var ifdef = lazy.Regexp(`(?m)^\s*#ifdef\s+(\w+)`)

// buildOptions returns the macros that a file asks about. Include guards use #ifndef.
func buildOptions(text string) []string {
	var macros []string
	for _, match := range ifdef().FindAllStringSubmatch(text, -1) {
		macros = append(macros, match[1])
	}
	slices.Sort(macros)
	return slices.Compact(macros)
}

// likelyIncludes returns the folders from which a project's files commonly include
// each other: those above the file, and any "include" in them.
func likelyIncludes(file string) []string {
	var dirs []string
	path, err := filepath.Abs(file)
	for err == nil && filepath.Dir(path) != path {
		path = filepath.Dir(path)
		dirs = append(dirs, path, filepath.Join(path, "include"))
	}
	return dirs
}
