package trial

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

var (
	// What ends the process, whatever was said before.
	fatalError = lazy.Regexp(`(?m)(LLVM ERROR: .*|Assertion .*failed.*|UNREACHABLE executed.*|AddressSanitizer: [a-zA-Z-]+)`)
	// A diagnostic can quote another. The greedy start skips the places of both.
	diagnostic = lazy.Regexp(`(?m)^(?:.*[: ])?error: (.*)`)
	// opt says that it cannot read a pipeline or an input after its own name alone.
	afterProgram = lazy.Regexp(`(?m)^\S*opt\S*: (.*)`)
)

// Complaints returns the errors in a tool's messages without their places, the most telling first.
func Complaints(messages string) []string {
	var complaints []string
	for _, pattern := range []*regexp.Regexp{fatalError(), diagnostic(), afterProgram()} {
		for _, match := range pattern.FindAllStringSubmatch(messages, -1) {
			complaints = append(complaints, strings.TrimSpace(match[1]))
		}
	}
	return complaints
}

// FromFirstError returns the messages from the line of the first error on, or else all of them.
func FromFirstError(messages string) string {
	first := len(messages)
	for _, pattern := range []*regexp.Regexp{fatalError(), diagnostic()} {
		if at := pattern.FindStringIndex(messages); at != nil {
			first = min(first, at[0])
		}
	}
	if first == len(messages) {
		return messages
	}
	return messages[strings.LastIndexByte(messages[:first], '\n')+1:]
}

// Shorten returns the start of a tool's messages, which can quote all of the IR. It
// leaves out LLVM's report of a crash, whose stack has no symbols in our runs.
func Shorten(messages string) string {
	const mostLines, widest = 20, 400
	messages, _, _ = strings.Cut(messages, "PLEASE submit a bug report")
	var lines []string
	for _, line := range strings.Split(strings.TrimRight(messages, "\r\n"), "\n") {
		if len(line) > widest {
			line = strings.ToValidUTF8(line[:widest], "") + " ..."
		}
		lines = append(lines, strings.TrimSuffix(line, "\r"))
	}
	if more := len(lines) - mostLines; more > 1 {
		lines = append(lines[:mostLines], fmt.Sprintf("... and %d more lines", more))
	}
	return strings.Join(lines, "\n")
}
