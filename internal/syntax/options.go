package syntax

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// optionScan is the state of reading one run of options.
//
// MLIR reads them in two passes that disagree: the first finds the closing brace
// by counting braces, quoted or not, and the second splits at spaces that no
// quote or brace protects. Comments force one pass on us, so we keep both counts.
type optionScan struct {
	*Lexer
	opener  byte // '{', '<', or 0 for option text that has no brackets
	counted int  // open braces, as the first pass sees them
	nested  int  // open braces in the current value, as the second does
	angles  int  // open angle brackets in the current option
	loose   bool // a quote or brace in a value found no partner
}

// Options reads option text that has no brackets around it, such as the value of
// a nested struct or of a flag.
func (l *Lexer) Options(in Span) bool {
	l.at, l.end = in.Start, in.End
	scan := optionScan{Lexer: l}
	return scan.run()
}

func (l *Lexer) group(opener byte) bool {
	start := l.at
	if opener == '<' {
		l.liberty(Span{Start: start, End: start + 1}, "options in angle brackets", "write them in braces: `pass{a=1 b=2}`")
	}
	l.emit(Open)
	scan := optionScan{Lexer: l, opener: opener}
	if !scan.run() {
		return false
	}
	if l.at == l.end {
		hint := "add a `" + string(closerOf(opener)) + "` after the last option"
		if opener == '{' && strings.ContainsAny(l.Source[start:l.end], `"'`) {
			hint += "; braces must balance even inside quotes"
		}
		l.unclosed(start, hint)
		return false
	}
	if l.Source[l.at] != closerOf(opener) {
		return l.stray([]int{start})
	}
	l.emit(Close)
	if scan.loose && opener == '{' && l.at < l.end && !endsName[l.Source[l.at]] && l.Source[l.at] != '/' {
		l.Report.Errorf(Span{Start: l.at - 1, End: l.at}, report.Syntax, "this `}` ends the options, although it is inside quotes").Hint =
			"braces must balance even inside quotes; only the flag form can carry such a value"
		return false
	}
	return true
}

// run reads options up to the closing bracket or the end.
func (s *optionScan) run() bool {
	for {
		gap := s.at
		space := s.skipLayout()
		if s.at == s.end || s.closes(s.Source[s.at]) {
			return true
		}
		if s.opener == '<' && s.Source[s.at] == ';' {
			s.emit(Semicolon)
			continue
		}
		if !space && s.last() == Option {
			between := Span{Start: gap, End: s.at}
			if s.Source[s.at] == '=' {
				s.Report.Errorf(between, report.Spacing, "there is white space before `=`").Hint = "write `name=value`"
				return false
			}
			s.liberty(between, "a tab or newline as the only thing between options", "add a space")
		}
		if !s.option() {
			return false
		}
	}
}

func (s *optionScan) closes(c byte) bool {
	switch s.opener {
	case '{':
		return c == '}' && s.counted == 0
	case '<':
		return s.nested == 0 && (c == '}' || c == '>' && s.angles == 0)
	}
	return false
}

var plainInOption = func() (table [256]bool) {
	for c := range table {
		table[c] = !IsSpace(byte(c)) && !strings.ContainsRune(`{}<>;="'`, rune(c))
	}
	return table
}()

func (s *optionScan) option() bool {
	token := Token{Kind: Option, Span: Span{Start: s.at}, Eq: -1}
	for ; s.at < s.end; s.at++ {
		c := s.Source[s.at]
		if plainInOption[c] {
			continue
		}
		separates := IsSpace(c) || c == ';' && s.opener == '<'
		if s.closes(c) || separates && s.nested == 0 && s.angles == 0 {
			break
		}
		if c == '=' && token.Bare() && s.angles == 0 {
			token.Eq = int32(s.at - token.Start)
		}
		if !s.track(c, !token.Bare()) {
			return false
		}
		if max(s.counted, s.nested, s.angles) > MaxDepth {
			TooDeep(s.Report, Span{Start: s.at, End: s.at + 1})
			return false
		}
	}
	s.loose = s.loose || s.nested > 0
	s.nested, s.angles = 0, 0
	token.End = s.at
	s.Tokens = append(s.Tokens, token)
	return true
}

// track follows brackets and steps over quoted text. It returns false after a report.
func (s *optionScan) track(c byte, inValue bool) bool {
	switch c {
	case '"', '\'':
		if !inValue || s.quoted(c) {
			break
		}
		// Were it let pass, a quote in any later element would change the meaning of this one.
		if s.opener == '<' && !s.inWord() {
			s.unclosed(s.at, "close the quote, or write the options in braces")
			return false
		}
		s.loose = true
	case '{':
		s.counted++
		if inValue || s.opener == '<' {
			s.nested++
		}
	case '}':
		s.counted--
		s.nested = max(s.nested-1, 0)
	case '<', '>':
		if s.opener == '<' && s.nested == 0 {
			s.angles += angleStep(c)
		}
	}
	return true
}

func angleStep(c byte) int {
	if c == '<' {
		return 1
	}
	return -1
}

func (s *optionScan) inWord() bool {
	before := s.Source[s.at-1]
	return !IsSpace(before) && strings.IndexByte("=,{([<", before) < 0
}

// quoted moves to the quote that closes the one at hand. If the options end
// first, the quote is an ordinary character. Between angle brackets a quote that
// starts a word may hold a `>`, but the one in "it's" may not.
func (s *optionScan) quoted(quote byte) bool {
	counted := s.counted
	for i := s.at + 1; i < s.end; i++ {
		switch c := s.Source[i]; c {
		case quote:
			s.at, s.counted = i, counted
			return true
		case '{':
			counted++
		case '}':
			if counted--; counted < 0 && s.opener == '{' {
				return false
			}
		case '>':
			if s.opener == '<' && s.inWord() {
				return false
			}
		}
	}
	return false
}
