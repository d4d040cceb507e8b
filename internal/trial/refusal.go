package trial

import (
	"errors"
	"fmt"
	"strings"
)

// Refusal says that the tool did not do what is needed to go on.
type Refusal struct {
	Doing    string // as "print the pipeline"
	Ending   Ending
	Messages string // what it said
}

func (r *Refusal) Error() string {
	return "asked to " + r.Doing + ", the tool " + r.Ending.String()
}

// Refuse returns the error for an outcome that is of no use.
func Refuse(doing string, o Outcome) error {
	return &Refusal{Doing: doing, Ending: o.Ending, Messages: o.Messages}
}

// IsRefusal reports whether err is a [*Refusal].
func IsRefusal(err error) bool {
	var refusal *Refusal
	return errors.As(err, &refusal)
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
