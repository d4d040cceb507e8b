package paste

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// commands takes apart the text that follows the first program. The result has
// that program's command first, then those after a pipe or the like.
func (f *commandFinder) commands(text origin.Text) ([]shellCommand, error) {
	if f.closer != "" {
		if end := strings.LastIndex(text.String(), f.closer); end >= 0 {
			text = text.Slice(0, end)
		}
	}
	text = protectPipelines(f.joinLines(text))
	const standIn = "first-program"
	var script origin.Builder
	script.Supply(standIn+" ", text.Slice(0, 0))
	script.Add(text)

	var commands []shellCommand
	var err error
	extract.ShellCommands(script.Text(), func(item extract.Item) {
		switch {
		case item.Kind != extract.Command:
			err = fail(f.name, text.TrimLeft(origin.Blanks), report.Syntax, "this command cannot be read: "+item.Reason, f.unreadableHint())
		case item.Text.String() == standIn:
			commands = append([]shellCommand{{f.program, markSubstitutions(item.Args), item.HasStdin}}, commands...)
		default:
			commands = append(commands, shellCommand{item.Text.String(), markSubstitutions(item.Args), item.HasStdin})
		}
	})
	return commands, err
}

func (f *commandFinder) unreadableHint() string {
	if f.quote != 0 {
		return "a `" + string(f.quote) + "` is never closed"
	}
	return "give the command alone, as a shell would take it"
}

// markSubstitutions marks the words that hold one of lit's own variables.
func markSubstitutions(words []extract.Word) []extract.Word {
	for i, word := range words {
		words[i].Vague = word.Vague || strings.Contains(word.String(), "%{")
	}
	return words
}

var (
	// secondPrompt is what a shell shows while a command goes on.
	secondPrompt = lazy.Regexp(`^(?:d?quote|pipe)?> `)
	// redirection is a last line that only looks as if it had that prompt.
	redirection = lazy.Regexp(`^> +[\w./%$~]\S*(?: +2>&1)? *$`)
)

// joinLines returns a command as its shell got it, without the prompts of its
// later lines and with each continuation spelt as a backslash.
func (f *commandFinder) joinLines(text origin.Text) origin.Text {
	var b origin.Builder
	var lines []origin.Text
	for line := range text.Split("\n") {
		lines = append(lines, line)
	}
	prompted := len(lines) > 1
	for _, line := range lines[1:] {
		prompted = prompted && secondPrompt().MatchString(line.String())
	}
	if len(lines) == 2 && redirection().MatchString(lines[1].String()) {
		prompted = false
	}
	for i, line := range lines {
		if i > 0 && prompted {
			line = line.From(len(secondPrompt().FindString(line.String())))
		}
		continuation := goesOn().FindStringIndex(line.String())
		switch {
		case continuation == nil:
			b.Add(line)
			b.Pad("\n")
		case f.inRunLine(): // lit joins the lines before a shell sees them, inside quotes too
			b.AddRange(line, 0, continuation[0])
		case line.String()[continuation[0]] == '\\':
			b.AddRange(line, 0, continuation[0]+1)
			b.Pad("\n")
		default:
			b.AddRange(line, 0, continuation[0]+1)
			b.Pad("\\\n")
		}
	}
	return b.Text()
}

// protectPipelines puts quotes around the parentheses of each pipeline that has none,
// as where a program has printed its arguments. No shell takes `name(` in an argument.
func protectPipelines(t origin.Text) origin.Text {
	var b origin.Builder
	done := 0
	insert := func(at int, s string) {
		b.AddRange(t, done, at)
		b.Pad(s)
		done = at
	}
	text := t.String()
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case depth == 0 && (c == '"' || c == '\''):
			quote = c
		case depth == 0 && c == '(' && i > 0 && 'a' <= text[i-1] && text[i-1] <= 'z':
			insert(i, `"`)
			depth = 1
		case depth == 0:
		case c == '"':
			insert(i, `\`)
		case c == '(':
			depth++
		case c == ')':
			depth--
			if depth == 0 {
				insert(i+1, `"`)
			}
		}
	}
	if depth > 0 { // the parser will point at the open parenthesis
		insert(len(text), `"`)
	}
	b.AddRange(t, done, len(text))
	return b.Text()
}
