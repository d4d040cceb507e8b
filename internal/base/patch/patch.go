// Package patch shows how a text changes, as a unified diff.
package patch

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Hunks returns a unified diff without its header. It takes n log n time, even where
// every line has changed.
func Hunks(before, after []byte) []byte {
	_, hunks, _ := bytes.Cut(diff.Diff("before", before, "after", after), []byte("+++ after\n"))
	return hunks
}

// Unified returns a patch that `patch -p0` applies to the named file.
func Unified(name, before, after string) string {
	if before == after {
		return ""
	}
	// The search goes by lines that occur once, so in a repetitive file it would show
	// unchanged ones as changed. Numbers make each line unique.
	inPlace := strings.Count(before, "\n") == strings.Count(after, "\n")
	hunks := Hunks(numbered(before, inPlace), numbered(after, inPlace))
	return "--- " + name + ".orig\n+++ " + name + "\n" + withoutNumbers(hunks)
}

// numbered puts before each line its place in the text or, where lines may have moved,
// among the lines that are equal to it.
func numbered(text string, inPlace bool) []byte {
	var out []byte
	seen := map[string]int{}
	for number, line := range strings.SplitAfter(text, "\n") {
		if !inPlace {
			number = seen[line]
			seen[line]++
		}
		if line != "" {
			out = fmt.Appendf(out, "%d:%s", number, line)
		}
	}
	return out
}

func withoutNumbers(hunks []byte) string {
	var out strings.Builder
	for _, line := range strings.SplitAfter(string(hunks), "\n") {
		// The other lines start a hunk, or say that a newline is missing.
		if _, text, isOfText := strings.Cut(line, ":"); isOfText {
			line = line[:1] + text
		}
		out.WriteString(line)
	}
	return out.String()
}
