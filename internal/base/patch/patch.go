// Package patch finds how two sequences differ, and shows how a text changes.
package patch

import (
	"fmt"
	"slices"
	"strings"
)

// context is the number of unchanged lines on each side of a change.
const context = 3

// A Change replaces the lines from Old to OldEnd by those from New to NewEnd.
type Change struct{ Old, OldEnd, New, NewEnd int }

// Lines splits a text after each line end.
func Lines(text string) []string {
	return slices.DeleteFunc(strings.SplitAfter(text, "\n"), func(line string) bool { return line == "" })
}

// Changes returns what turns one list of lines into the other, in order.
func Changes(before, after []string) []Change {
	var changes []Change
	var next Change
	partners := Align(before, after, func(line string) string { return line })
	for i, j := range append(partners, len(after)) { // the two ends are partners too
		if j < 0 {
			continue
		}
		if next.Old < i || next.New < j {
			changes = append(changes, Change{next.Old, i, next.New, j})
		}
		next = Change{Old: i + 1, New: j + 1}
	}
	return changes
}

// Unified returns a patch that `patch -p0` applies to the named file.
func Unified(name, before, after string) string {
	if before == after {
		return ""
	}
	return "--- " + name + ".orig\n+++ " + name + "\n" + Hunks(before, after)
}

// Hunks returns a unified diff without its header. The library's own printer numbers
// later hunks wrongly, and takes quadratic time.
func Hunks(before, after string) string {
	old, updated := Lines(before), Lines(after)
	var out strings.Builder
	for changes := Changes(old, updated); len(changes) > 0; {
		count := 1
		for count < len(changes) && changes[count].Old-changes[count-1].OldEnd <= 2*context {
			count++
		}
		writeHunk(&out, old, updated, changes[:count])
		changes = changes[count:]
	}
	return out.String()
}

func writeHunk(out *strings.Builder, old, updated []string, changes []Change) {
	write := func(mark string, lines []string) {
		for _, line := range lines {
			out.WriteString(mark + line)
			if !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	first, last := changes[0], changes[len(changes)-1]
	lead, trail := min(context, first.Old), min(context, len(old)-last.OldEnd)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(first.Old-lead, last.OldEnd+trail), lineRange(first.New-lead, last.NewEnd+trail))
	at := first.Old - lead
	for _, c := range changes {
		write(" ", old[at:c.Old])
		write("-", old[c.Old:c.OldEnd])
		write("+", updated[c.New:c.NewEnd])
		at = c.OldEnd
	}
	write(" ", old[at:at+trail])
}

// lineRange counts from 1. An empty range is named after the line before it.
func lineRange(start, end int) string {
	return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
}
