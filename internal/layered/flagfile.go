package layered

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// flagFile is one that is being read.
type flagFile struct {
	name string
	info fs.FileInfo
}

// flagFile applies the file that name names.
func (g *gflags) flagFile(name word) {
	info, err := os.Stat(name.String())
	if err != nil {
		name.unreadable(err)
		return
	}
	if g.closesCircle(name, info) {
		return
	}
	text, err := textfile.ReadFile(name.String(), syntax.MaxSize)
	if err != nil {
		name.unreadable(err)
		g.exhausted = true // it may have cost a whole limit's worth of reading
		return
	}
	if !g.include(name, len(text)) {
		return
	}
	g.reading = append(g.reading, flagFile{name.String(), info})
	g.flagLines(g.open(name.String(), strings.ReplaceAll(text, "\r", "\n")))
	g.reading = g.reading[:len(g.reading)-1]
}

func (w word) unreadable(err error) {
	if problems := diagnosticsOf(err); problems != nil {
		w.errorf(problems[0].Code, "in the flag file %s, %s", w.quoted(), problems[0].Message).Hint = problems[0].Hint
		return
	}
	var failure *fs.PathError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	w.errorf(report.BadFlag, "the flag file %s cannot be read: %v", w.quoted(), err).Hint =
		"a relative path starts at the working folder, even inside another flag file"
}

func (g *gflags) closesCircle(name word, info fs.FileInfo) bool {
	start := slices.IndexFunc(g.reading, func(f flagFile) bool { return os.SameFile(f.info, info) })
	if start < 0 {
		return false
	}
	var names []string
	for _, f := range g.reading[start:] {
		names = append(names, f.name)
	}
	name.errorf(report.Cycle, "flag files include each other in a circle: %s", strings.Join(append(names, name.String()), " -> ")).Hint =
		"remove this --flagfile"
	return true
}

// flagLines applies a flag from each line. A run of other lines names the programs
// that the flags below it are for.
func (g *gflags) flagLines(file word) {
	var heading word
	applies, inHeading := true, false
	for line := range file.split("\n") {
		switch line = line.trimLeft(); {
		case line.String() == "":
		case line.String()[0] == '#':
			file.in.Silence(line.String())
		case line.String()[0] != '-':
			if !inHeading {
				heading, applies, inHeading = line, false, true
			}
			applies = g.namesProgram(line) || applies
		case applies:
			inHeading = false
			if !strings.Contains(line.String(), "=") {
				line = line.trimRight()
			}
			flag, _ := cmdline.SplitFlag(line.String()) // a lone dash has no name, and so is unknown
			m := mentionOf(line, flag)
			m.inFile = true
			g.flag(m)
		case inHeading:
			inHeading = false
			heading.warnf(report.SkippedSection, "the flags below are skipped, because this line names programs other than `%s`", g.program).Hint =
				"if it is a comment, start it with `#`"
		}
	}
}

// namesProgram reports whether one of the line's patterns matches. It refuses a
// flag that has lost its dashes, and a line that only looks like a flag or a comment,
// which would otherwise hide all that follow.
func (g *gflags) namesProgram(line word) bool {
	words := strings.Fields(line.String())
	if strings.Contains(line.String(), "=") || printable.Text(line.String()) != line.String() || slices.ContainsFunc(words, g.looksLikeFlag) {
		line.errorf(report.Syntax, "%s is neither a flag nor a list of programs", line.quoted()).Hint =
			"a flag starts with `--` and a comment with `#`"
		return true
	}
	// Only a space separates two patterns; a tab is part of one.
	return slices.ContainsFunc(strings.Split(line.String(), " "), func(glob string) bool {
		return fnmatch(glob, filepath.ToSlash(g.program)) || fnmatch(glob, filepath.Base(g.program))
	})
}

// fnmatch matches as C's function does with FNM_PATHNAME. Any glob also matches itself.
func fnmatch(glob, name string) bool {
	if glob == name {
		return true
	}
	expression, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return false
	}
	matched, _ := regexp.MatchString(expression, name) // a malformed glob matches nothing else
	// A wildcard cannot stand for a slash, so each of them must be written out.
	return matched && strings.Count(glob, "/") == strings.Count(name, "/")
}

func (g *gflags) looksLikeFlag(text string) bool {
	name := strings.TrimLeft(text, otherDashes+"-")
	return text != filepath.Base(g.program) && (g.entry.Lookup(name) != nil || g.entry.Lookup(strings.TrimPrefix(name, "no")) != nil)
}

// tidyUnquoted handles a value that runs to the end of its line. White space there
// is dropped unless it could belong to the value; then it gets a warning, as do
// quotes and what looks like a comment.
func tidyUnquoted(f *model.Field, value word) word {
	if !takesAnyText(f) && f.Kind != model.Text {
		return value.trimRight()
	}
	value.lintQuotes(f)
	if at := strings.Index(strings.ReplaceAll(value.String(), "\t", " "), " #"); at >= 0 {
		d := value.from(at+1).warnf(report.OddCharacter, "this is part of the value of `%s`, not a comment", f.Name)
		d.Option, d.Hint = f.Name, "a comment needs a line of its own"
	}
	return value
}
