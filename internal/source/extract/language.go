package extract

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// MaxProgram is the size of the largest script, build file or source that is read.
const MaxProgram = 4 << 20

// A Language finds the commands and the literals of a program, given the text
// that [Whole] makes of it.
type Language func(program origin.Text, visit func(Item))

var (
	shellShebang  = lazy.Regexp(`^#!.*\b(ba|da|k|z)?sh\b`)
	pythonShebang = lazy.Regexp(`^#!.*\bpython`)
)

// LanguageOf tells a file's language by its name or its first line, or returns nil.
func LanguageOf(path, firstLine string) Language {
	name := filepath.Base(path)
	switch strings.ToLower(filepath.Ext(name)) {
	case ".sh", ".bash", ".zsh":
		return ShellCommands
	case ".cmake":
		return readCMake
	case ".py":
		return readPython
	case ".bazel", ".bzl":
		return readBazel
	case ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".hh", ".cu":
		return readCPP
	case ".yml", ".yaml":
		return readYAML
	}
	switch {
	case isMakefile(name):
		return readMakefile
	case name == "CMakeLists.txt":
		return readCMake
	case name == "BUILD":
		return readBazel
	case shellShebang().MatchString(firstLine):
		return ShellCommands
	case pythonShebang().MatchString(firstLine):
		return readPython
	}
	return nil
}

func isMakefile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	stem, _, _ := strings.Cut(name, ".")
	return stem == "makefile" || stem == "gnumakefile" || slices.Contains([]string{".mk", ".mak", ".make"}, filepath.Ext(name))
}
