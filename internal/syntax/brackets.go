package syntax

import "strings"

// Closing returns the index of the bracket that closes the `(`, `{` or `<` at the start
// of s, or the length of s and false. Like the tools, it heeds neither quotes nor
// brackets of another kind.
func Closing(s string) (index int, closed bool) {
	opener := s[0]
	closer := ")}>"[strings.IndexByte("({<", opener)]
	open := 0
	for i := range len(s) {
		switch s[i] {
		case opener:
			open++
		case closer:
			open--
		}
		if open == 0 {
			return i, true
		}
	}
	return len(s), false
}

// Balanced reports whether the braces of s pair up, quoted or not.
func Balanced(s string) bool {
	for {
		start := strings.IndexAny(s, "{}")
		if start < 0 || s[start] == '}' {
			return start < 0
		}
		length, closed := Closing(s[start:])
		if !closed {
			return false
		}
		s = s[start+length+1:]
	}
}
