package complete

import (
	_ "embed" // for the scripts
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// Cobra's own scripts evaluate the command line, which fails inside the open
// quote that a spec stands in. These hand the line over as text, and print what
// Shell.Reply returns: a line that says "files", "word" or "part", then matches.
var (
	//go:embed pipeopt.bash
	bashScript string
	//go:embed pipeopt.zsh
	zshScript string
	//go:embed pipeopt.fish
	fishScript string
)

// Shell is a shell that can be taught to complete.
type Shell struct {
	Name, Script string
	format       func(Request, []match) []string
}

// Shells returns the shells that are supported.
func Shells() []Shell {
	return []Shell{{"bash", bashScript, forBash}, {"zsh", zshScript, forZsh}, {"fish", fishScript, forFish}}
}

// Request is a shell's question, and what the command makes of it.
type Request struct {
	Line
	Candidates []Candidate
	Files      bool // names of files fit too
	Part       bool // the argument goes on after a candidate

	Replaced string // bash: the end of the line that a match replaces
	Action   string // bash: COMP_TYPE
}

// match is a candidate, cut up.
type match struct {
	word, rest string // the name that is being typed, in full; and what it lacks so far
	help       string
}

// Reply returns the answer that the shell's script expects.
func (s Shell) Reply(r Request) string {
	typed := r.Words[len(r.Words)-1]
	_, value, _ := strings.Cut(typed, "=")
	var matches []match
	for _, c := range r.Candidates {
		rest, ok := strings.CutPrefix(c.Text, typed)
		if !ok && strings.HasPrefix(typed, "-") { // for --flag=value, cobra gives the value alone
			rest, ok = strings.CutPrefix(c.Text, value)
		}
		if ok && printable.Line(rest) == rest {
			matches = append(matches, match{lastWord(typed) + rest, rest, printable.Line(c.Help)})
		}
	}
	mode := "word"
	switch {
	case r.Files && len(matches) == 0:
		mode = "files"
	case r.Part:
		mode = "part"
	}
	return strings.Join(append([]string{mode}, s.format(r, matches)...), "\n") + "\n"
}

func lastWord(typed string) string { return typed[strings.LastIndexAny(typed, "(){}<>=,;'\" \t\n")+1:] }

// undecided adds a twin to a lone match. Bash and fish take a lone match for the
// end of the argument and close its quote; of two, they insert what is common.
func undecided(matches []match) []match {
	if len(matches) != 1 {
		return matches
	}
	m := matches[0]
	return []match{m, {m.word + " ", m.rest + " ", m.help}}
}

func forBash(r Request, matches []match) (lines []string) {
	const list, cycle, insertAll = "63", "37", "42"
	if r.Action == list && len(matches) > 1 {
		width := len(slices.MaxFunc(matches, func(a, b match) int { return len(a.word) - len(b.word) }).word)
		for _, m := range matches {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%-*s  %.60s", width, m.word, m.help)))
		}
		return lines
	}
	if r.Part && r.quote != 0 && !slices.Contains([]string{list, cycle, insertAll}, r.Action) {
		matches = undecided(matches)
	}
	// A match cannot span lines, so bash completes only on the first line of a spec.
	if strings.Contains(r.Replaced, "\n") {
		return nil
	}
	for _, m := range matches {
		lines = append(lines, r.Replaced+r.escape(m.rest))
	}
	return lines
}

// forZsh gives the part of the word that is typed already, then lines for _describe.
func forZsh(r Request, matches []match) []string {
	lines := []string{lastWord(r.Words[len(r.Words)-1])}
	escape := strings.NewReplacer(`\`, `\\`, ":", `\:`)
	for _, m := range matches {
		lines = append(lines, escape.Replace(m.word))
		if m.help != "" {
			lines[len(lines)-1] += ":" + m.help
		}
	}
	return lines
}

func forFish(r Request, matches []match) (lines []string) {
	typed := r.Words[len(r.Words)-1]
	if strings.ContainsAny(typed, "\t\n") {
		return nil
	}
	if r.Part && len(matches) == 1 && !strings.HasSuffix(matches[0].word, "=") { // fish knows that = leads on
		matches = undecided(matches)
	}
	for _, m := range matches {
		lines = append(lines, typed+m.rest+"\t"+m.help)
	}
	return lines
}
