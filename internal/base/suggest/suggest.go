// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// longest bounds the cost of a comparison; no real name comes near it.
const longest = 96

// Nearest returns the name most like word, or "" if none is close. A name that
// merely contains word, or the reverse, is the last resort.
func Nearest(word string, names []string) string {
	if word == "" || len(word) > longest {
		return ""
	}
	best, limit := "", max(1, min(len(word)/3, 5))
	for _, name := range names {
		if d := Distance(word, name, limit); d <= limit {
			best, limit = name, d-1
		}
	}
	if best != "" || len(word) < 4 {
		return best
	}
	for _, name := range names {
		related := strings.Contains(name, word) || 2*len(name) > len(word) && strings.Contains(word, name)
		if related && (best == "" || len(name) < len(best)) {
			best = name
		}
	}
	return best
}

// Hint returns "did you mean ...?", or fallback if no name is close.
func Hint(word string, names []string, fallback string) string {
	if name := Nearest(word, names); name != "" {
		return "did you mean " + printable.Quote(name) + "?"
	}
	return fallback
}

// Distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b, taking cases as equal and `_` as `-`. Past limit it only
// promises a result above limit.
func Distance(a, b string, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit || len(b) > longest {
		return limit + 1
	}
	var rows [3][longest + 1]int
	older, old, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		old[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		least := i
		for j := 1; j <= len(b); j++ {
			change := old[j-1]
			if fold(a[i-1]) != fold(b[j-1]) {
				change++
			}
			row[j] = min(change, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
			least = min(least, row[j])
		}
		if least > limit {
			return least
		}
		older, old, row = old, row, older
	}
	return old[len(b)]
}

func fold(c byte) byte {
	switch {
	case c == '_':
		return '-'
	case 'A' <= c && c <= 'Z':
		return c - 'A' + 'a'
	}
	return c
}

// Slip returns the name that word is a slip for, or "". It is stricter than [Nearest],
// for a word that is more often right than wrong.
func Slip(word string, names []string) string {
	limit := min(len(word)/8+1, 2)
	withoutDigits := strings.NewReplacer("0", "", "1", "", "2", "", "3", "", "4", "", "5", "", "6", "", "7", "", "8", "", "9", "")
	best := ""
	for _, name := range names {
		distance := Distance(word, name, limit)
		// Names such as demote-f64 and demote-f32 come in families.
		if distance <= limit && withoutDigits.Replace(word) != withoutDigits.Replace(name) {
			best = name
			limit = distance - 1
		}
	}
	return best
}
