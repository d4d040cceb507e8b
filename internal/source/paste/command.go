package paste

import (
	"errors"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// commandFinder finds a command by its program. All that stands before that is
// passed over, so it need not know the shapes of prompts.
type commandFinder struct {
	Reader
	name    string
	started bool // a line that is not blank has been seen

	lead    string // what stands before the arguments
	program string // empty if the command was known by its --pass-pipeline
	guessed bool   // the program is only the first word of the text
	closer  string // the quote that opens before the program and encloses the command
	quote   byte   // that is open among the arguments
}

const quotes = "\"'`"

var (
	anyWord = lazy.Regexp(`\S+`)
	// firstArgument shows that a tool is run, not just mentioned.
	firstArgument = lazy.Regexp(`^["']?(--?[a-zA-Z]|@)|^[\\^` + "`" + `]$`)
	pipelineFlag  = lazy.Regexp(`(?:^|\s)(["']?--?pass-pipeline(?:=|\s+["']?[\w.]*\(|\s+\\\s*$))`)
	// anyCommand is a word, perhaps after a prompt, and then a flag or a continuation.
	anyCommand = lazy.Regexp(`^\s*(?:\S*[$%#>] +)?([\w./~$%][\w./\\~$%{}:+-]*)(?:\s.*?)??\s(?:--?[a-zA-Z]|\\\s*$)`)
)

func (f *commandFinder) start(line string) int {
	first := !f.started
	f.started = f.started || strings.TrimSpace(line) != ""
	*f = commandFinder{Reader: f.Reader, name: f.name, started: f.started}

	at := f.afterTool(line)
	if at < 0 && strings.Contains(line, "-pass-pipeline") {
		if match := pipelineFlag().FindStringSubmatchIndex(line); match != nil {
			at = match[2]
		}
	}
	if at < 0 && first && strings.ContainsAny(line, " \t") {
		if match := anyCommand().FindStringSubmatchIndex(line); match != nil {
			at = match[3]
			f.program = line[match[2]:at]
			f.guessed = true
		}
	}
	if at < 0 {
		return -1
	}
	f.lead = line[:at]
	if isComment(f.lead) && !f.inRunLine() && !strings.Contains(f.lead, "configuration:") {
		return -1
	}
	return at
}

func (f *commandFinder) inRunLine() bool { return strings.Contains(f.lead, "RUN:") }

func (f *commandFinder) inStackDump() bool { return strings.Contains(f.lead, "Program arguments:") }

// afterTool returns the end of the last word before a flag that is named as a tool
// is, or -1. An earlier one may be a folder in a prompt.
func (f *commandFinder) afterTool(line string) int {
	if !strings.Contains(line, "opt") && !strings.Contains(line, "llc") {
		return -1
	}
	end := -1
	tool := ""
	for at := 0; ; {
		span := anyWord().FindStringIndex(line[at:])
		if span == nil {
			return -1
		}
		word := line[at+span[0] : at+span[1]]
		at += span[1]
		isArgument := firstArgument().MatchString(word)
		if !isArgument && runsPipelines(strings.Trim(word, quotes)) {
			end = at
			tool = word
		}
		if isArgument && tool != "" {
			break
		}
	}
	f.program = strings.Trim(tool, quotes)
	if opener := tool[:1]; strings.Contains(quotes, opener) && !strings.HasSuffix(tool, opener) {
		f.closer = opener
	}
	return end
}

func runsPipelines(program string) bool {
	family := cmdline.FamilyOf(program)
	return family != cmdline.Other && family != cmdline.Translate
}

// goesOn matches the end of a line that a shell, PowerShell or cmd.exe continues. A
// web page may have added spaces.
var goesOn = lazy.Regexp(`(\\| [\^` + "`" + `])[ \t]*$`)

func (f *commandFinder) ends(line string) bool {
	if f.inStackDump() {
		return true
	}
	if f.closer == "" {
		f.followQuotes(line)
	}
	return f.quote == 0 && !goesOn().MatchString(line) && !strings.HasSuffix(strings.TrimSpace(line), "|")
}

func (f *commandFinder) followQuotes(line string) {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && f.quote != '\'':
			i++
		case f.quote != 0 && c == f.quote:
			f.quote = 0
		case f.quote == 0 && c == '#' && i > 0 && line[i-1] == ' ':
			return
		case f.quote == 0 && (c == '"' || c == '\''):
			f.quote = c
		}
	}
}

func (f *commandFinder) read(text origin.Text) ([]Pipeline, error) {
	commands, err := f.commands(text)
	if err != nil {
		return nil, err
	}
	var found []Pipeline
	for i, c := range commands {
		wanted, err := f.wants(c, i == 0)
		if err != nil {
			return nil, err
		}
		if !wanted {
			continue
		}
		p, err := f.command(f.name, c.program, c.args)
		if errors.Is(err, errNoPipeline) {
			continue
		}
		if err != nil {
			return nil, err
		}
		found = append(found, p)
	}
	return found, nil
}

// shellCommand is one simple command.
type shellCommand struct {
	program string
	args    []extract.Word
}

// wants tells the commands that may run a pipeline from FileCheck and the like.
func (f *commandFinder) wants(c shellCommand, first bool) (bool, error) {
	args := textsOf(c.args)
	switch {
	case first && f.guessed:
		return f.IsCommand(append([]string{c.program}, args...))
	case first || runsPipelines(c.program):
		return true, nil
	}
	_, hasPipeline := cmdline.Tool{}.Read(c.program, args).Last(cmdline.Pipeline)
	return hasPipeline, nil
}
