package paste

import (
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// stackDumpLead stands before the command in what LLVM prints after a crash.
const stackDumpLead = "Program arguments:"

// stackDumpFinder finds that command, which is on one line and not quoted for a shell.
type stackDumpFinder struct{ commandFinder }

func (f *stackDumpFinder) start(line string) int {
	if !strings.Contains(line, stackDumpLead) {
		return -1
	}
	f.started = true // the first word of this line is no program
	return f.arguments(line)
}

func (*stackDumpFinder) ends(string) bool { return true }

func (f *stackDumpFinder) read(text origin.Text) ([]Pipeline, error) {
	return f.pipelinesOf([]shellCommand{{program: f.program, args: stackDumpWords(text)}})
}

// stackDumpWord matches an argument as LLVM prints it after a crash: in quotes if it
// holds a space, and with C's escapes either way.
var stackDumpWord = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\S+`)

func stackDumpWords(line origin.Text) []extract.Word {
	var words []extract.Word
	for _, span := range stackDumpWord().FindAllStringIndex(line.String(), -1) {
		word := line.Slice(span[0], span[1])
		if text := word.String(); len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
			word = word.Slice(1, word.Len()-1)
		}
		words = append(words, extract.Word{Text: unescapeC(word)})
	}
	return words
}

var cEscape = lazy.Regexp(`\\(?:[0-3][0-7]{2}|[nt"\\])`)

func unescapeC(t origin.Text) origin.Text {
	var b origin.Builder
	done := 0
	for _, span := range cEscape().FindAllStringIndex(t.String(), -1) {
		escape := t.Slice(span[0], span[1])
		meaning, _ := strconv.Unquote(`"` + escape.String() + `"`) // Go has all that cEscape matches
		b.AddRange(t, done, span[0])
		b.Decode(meaning, escape)
		done = span[1]
	}
	b.AddRange(t, done, t.Len())
	return b.Text()
}
