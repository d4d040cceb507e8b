package content

import (
	"bytes"
	"io"
)

// A Search is a writer that looks for words in all that passes through it.
type Search struct {
	Words []string
	Found string // the first word that was seen, or ""
	tail  []byte // the last bytes, in which a word may have begun
}

// Write never fails.
func (s *Search) Write(p []byte) (int, error) {
	if s.Found != "" {
		return len(p), nil
	}
	longest := 0
	s.tail = append(s.tail, p...)
	for _, word := range s.Words {
		longest = max(longest, len(word))
		if s.Found == "" && bytes.Contains(s.tail, []byte(word)) {
			s.Found = word
		}
	}
	kept := copy(s.tail, s.tail[max(len(s.tail)-longest, 0):])
	s.tail = s.tail[:kept]
	return len(p), nil
}

// HoldsAny reports whether r yields one of the words.
func HoldsAny(r io.Reader, words ...string) (bool, error) {
	s := Search{Words: words}
	_, err := io.Copy(&s, r)
	return s.Found != "", err
}
