package cached

import (
	"bytes"
	"io"
)

// A search is a writer that looks for words in all that passes through it.
type search struct {
	words []string
	found string // the first word that was seen, or ""
	tail  []byte // the last bytes, in which a word may have begun
}

func (s *search) Write(p []byte) (int, error) {
	if s.found != "" {
		return len(p), nil
	}
	longest := 0
	s.tail = append(s.tail, p...)
	for _, word := range s.words {
		longest = max(longest, len(word))
		if s.found == "" && bytes.Contains(s.tail, []byte(word)) {
			s.found = word
		}
	}
	kept := copy(s.tail, s.tail[max(len(s.tail)-longest, 0):])
	s.tail = s.tail[:kept]
	return len(p), nil
}

// holdsAny reports whether r yields one of the words.
func holdsAny(r io.Reader, words ...string) (bool, error) {
	s := search{words: words}
	_, err := io.Copy(&s, r)
	return s.found != "", err
}
