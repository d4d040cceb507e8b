package paste

import (
	"errors"
	"strings"
	"unicode"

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
	pipelineFlag = lazy.Regexp(`(?:^|\s)(["']?--?pass-pipeline(?:=|\s+["']?[\w.]*\(|\s+\\\s*$))`)
	// anyCommand is a word, perhaps after a prompt, and then a flag or a continuation.
	anyCommand = lazy.Regexp(`^\s*(?:\S*[$%#>] +)?([\w./~$%][\w./\\~$%{}:+-]*)(?:\s.*?)??\s(?:--?[a-zA-Z]|\\\s*$)`)
)

func (f *commandFinder) start(line string) int {
	at := f.arguments(line)
	if at < 0 || strings.Contains(f.lead, stackDumpLead) {
		return -1
	}
	return at
}

// arguments returns the offset of the arguments of a command in the line, or -1.
func (f *commandFinder) arguments(line string) int {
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

// afterTool returns the end of the last word before a flag that is named as a tool
// is, or -1. An earlier one may be a folder in a prompt.
func (f *commandFinder) afterTool(line string) int {
	if !mayNameTool(line) {
		return -1
	}
	end := -1
	tool := ""
	for rest := line; ; {
		var word string
		if word, rest = nextWord(rest); word == "" {
			return -1
		}
		isArgument := showsRun(word)
		if isArgument && tool != "" {
			break
		}
		if !isArgument && runsPipelines(strings.Trim(word, quotes)) {
			end = len(line) - len(rest)
			tool = word
		}
	}
	f.program = strings.Trim(tool, quotes)
	if opener := tool[:1]; strings.Contains(quotes, opener) && !strings.HasSuffix(tool, opener) {
		f.closer = opener
	}
	return end
}

// mayNameTool spares most of a large log a closer look.
func mayNameTool(text string) bool {
	return strings.Contains(text, "opt") || strings.Contains(text, "llc")
}

func nextWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

// showsRun reports whether a word after a tool's name shows that the tool is run,
// and not just mentioned: it is a flag, a response file or a line continuation.
func showsRun(word string) bool {
	bare := strings.TrimLeft(word, `"'`)
	flag, isFlag := cmdline.SplitFlag(bare)
	if isFlag {
		return flag.Name != "" && unicode.IsLetter(rune(flag.Name[0]))
	}
	return strings.HasPrefix(bare, "@") || word == `\` || word == "^" || word == "`"
}

func runsPipelines(program string) bool {
	if !mayNameTool(program) {
		return false
	}
	family := cmdline.FamilyOf(program)
	return family != cmdline.Other && family != cmdline.Translate
}

// goesOn matches the end of a line that a shell, PowerShell or cmd.exe continues. A
// web page may have added spaces.
var goesOn = lazy.Regexp(`(\\| [\^` + "`" + `])[ \t]*$`)

func (f *commandFinder) ends(line string) bool {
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
	return f.pipelinesOf(commands)
}

func (f *commandFinder) pipelinesOf(commands []shellCommand) ([]Pipeline, error) {
	var found []Pipeline
	for i, c := range commands {
		wanted, err := f.wants(c, i == 0)
		if err != nil {
			return nil, err
		}
		if !wanted {
			continue
		}
		p, err := f.command(f.name, c)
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
	fed     bool // on standard input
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
