package cmdline

import "strings"

// Flag is a word that starts with a dash, taken apart.
type Flag struct {
	Name        string
	Value       string
	HasValue    bool // there is an equals sign
	NameOffset  int  // 1 or 2, the number of dashes
	ValueOffset int  // the word's length if there is no value
}

// SplitFlag takes "-name", "--name" or either with "=value" apart. It reports
// false for a word without a leading dash, and for "-". The name of "--" is empty.
func SplitFlag(word string) (Flag, bool) {
	if len(word) < 2 || word[0] != '-' {
		return Flag{}, false
	}
	flag := Flag{NameOffset: 1}
	if word[1] == '-' {
		flag.NameOffset = 2
	}
	flag.Name, flag.Value, flag.HasValue = strings.Cut(word[flag.NameOffset:], "=")
	flag.ValueOffset = len(word) - len(flag.Value)
	return flag, true
}

// Scanner steps through words, for a caller that knows which flags take values.
type Scanner struct {
	words     []string
	next      int
	separated bool
	arg       Arg
}

// NewScanner returns a scanner that stands before the first word.
func NewScanner(words []string) *Scanner { return &Scanner{words: words} }

// Scan moves to the next word, and reports whether there is one.
func (s *Scanner) Scan() bool {
	if s.next == len(s.words) {
		return false
	}
	index := s.next
	s.next++
	word := s.words[index]
	s.arg = Arg{Index: index, ValueIndex: index}
	flag, isFlag := SplitFlag(word)
	switch {
	case s.separated || !isFlag:
		s.arg.Role = Input
		s.arg.setValue(s.words, index, 0)
	case word == "--":
		s.separated = true
		s.arg.Role = Separator
		s.arg.ValueOffset = len(word)
	default:
		s.arg.Role = Unknown
		s.arg.Name = flag.Name
		s.arg.NameOffset = flag.NameOffset
		s.arg.Value = flag.Value
		s.arg.HasValue = flag.HasValue
		s.arg.ValueOffset = flag.ValueOffset
	}
	return true
}

// Arg returns the current word as an Input, the Separator or an Unknown flag.
func (s *Scanner) Arg() Arg { return s.arg }

// NeedValue returns the current flag with a value. If it has none, it takes the
// next word, whatever that looks like; at the end it is Unfinished.
func (s *Scanner) NeedValue(flag Arg) Arg {
	switch {
	case flag.HasValue:
	case s.next == len(s.words):
		flag.Unfinished = true
	default:
		flag.setValue(s.words, s.next, 0)
		s.next++
	}
	return flag
}
