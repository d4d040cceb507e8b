// Package patch shows how a file changes, as a unified diff.
package patch

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Unified returns a patch that `patch -p0` applies to the named file.
func Unified(name, before, after string) (string, error) {
	diff, err := udiff.ToUnifiedDiff(name+".orig", name, before, edits(before, after), udiff.DefaultContextLines)
	if err != nil {
		return "", err
	}
	// The library miscounts the new lines once a hunk has several changes.
	added := 0
	for _, hunk := range diff.Hunks {
		hunk.ToLine = hunk.FromLine + added
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Insert:
				added++
			case udiff.Delete:
				added--
			}
		}
	}
	return diff.String(), nil
}

// edits compares line by line where it can. In a repetitive file with many changes,
// a search for common lines gives up and shows unchanged ones as changed.
func edits(before, after string) []udiff.Edit {
	oldLines := strings.SplitAfter(before, "\n")
	newLines := strings.SplitAfter(after, "\n")
	if len(oldLines) != len(newLines) {
		return udiff.Bytes([]byte(before), []byte(after))
	}
	var changed []udiff.Edit
	at := 0
	for i, line := range oldLines {
		if line != newLines[i] {
			changed = append(changed, udiff.Edit{Start: at, End: at + len(line), New: newLines[i]})
		}
		at += len(line)
	}
	return changed
}
