package extract

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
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
	case ".go":
		return readBindings(true)
	case ".rs":
		return readBindings(false)
	case ".yml", ".yaml":
		return readYAML
	}
	switch {
	case isCPP(name):
		return readCPP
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

func isCPP(path string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".hh", ".cu"}, strings.ToLower(filepath.Ext(path)))
}

// StringsIn returns where the strings of a program stand, in order. It returns nil for a
// language whose strings are not known. A RUN: line in a string is data, and no test.
func StringsIn(path string) func(content string) []report.Span {
	var split func(origin.Text) *tokens
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case isCPP(path) || extension == ".go" || extension == ".rs":
		split = func(t origin.Text) *tokens { return splitLikeCPP(t, extension == ".go") }
	case extension == ".py" || extension == ".bzl":
		split = func(t origin.Text) *tokens {
			var p python
			p.split(t)
			return &p.tokens
		}
	default:
		return nil
	}
	return func(content string) (spans []report.Span) {
		for _, t := range split(origin.Of(content)).list {
			for _, l := range t.literals {
				spans = append(spans, report.Span{Start: l.start, End: l.end})
			}
		}
		return spans
	}
}
