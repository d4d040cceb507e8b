package syntax

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// optionScan is the state of lexing one run of options.
//
// MLIR reads them in two passes that disagree: the first finds the closing brace
// by counting braces, quoted or not, and the second splits at spaces that no
// quote or brace protects. Comments force one pass on us, so we keep both counts.
type optionScan struct {
	*lexer
	opener      byte // '{', '<', or 0 for option text that has no brackets
	allBraces   int  // open braces, as the first pass sees them
	valueBraces int  // open braces in the current value, as the second does
	angles      int  // open angle brackets in the current option
	loose       bool // a quote or brace in a value found no partner
	failed      bool // an error has been reported
}

// group reads options with their brackets. It returns false past a limit.
func (l *lexer) group() bool {
	start := l.at
	scan := optionScan{lexer: l, opener: l.src[start]}
	l.take(Open)
	if !scan.options() {
		return false
	}
	scan.close(start)
	if scan.failed {
		l.damage(start)
	}
	return true
}

// close reads the bracket that ends the group which opens at start.
func (s *optionScan) close(start int) {
	closer := closerOf(s.opener)
	if s.at == s.end {
		hint := "add a `" + string(closer) + "` after the last option"
		if s.opener == '{' && strings.ContainsAny(s.src[start:s.end], `"'`) {
			hint += "; braces must balance even inside quotes"
		}
		if !s.failed {
			s.unclosed(start, hint, "")
		}
		s.failed = true
		s.emit(Close, At(s.end))
		return
	}
	if s.src[s.at] != closer {
		s.mismatched(start)
		s.failed = true
	}
	s.take(Close)
	textFollows := s.at < s.end && !endsName(s.src[s.at]) && s.src[s.at] != '/'
	if s.loose && s.opener == '{' && textFollows {
		s.Report.Errorf(Span{Start: s.at - 1, End: s.at}, report.Syntax, "this `}` ends the options, although it is inside quotes").Hint =
			"braces must balance even inside quotes; only the flag form can carry such a value"
		s.failed = true
		s.damage(s.at)
	}
}

// options reads up to the closing bracket or the end. It returns false past a limit.
func (s *optionScan) options() bool {
	for !s.overLimit() {
		gap := At(s.at)
		s.skipLayout()
		gap.End = s.at
		if s.at == s.end || s.closes(s.src[s.at]) {
			return true
		}
		afterOption := s.last() == Key || s.last() == Value
		if s.opener == '<' && s.src[s.at] == ';' {
			if !afterOption {
				s.emit(Key, At(s.at))
			}
			s.take(Semicolon)
			continue
		}
		if afterOption && s.src[s.at] == '=' && LacksSpace(gap.In(s.src)) {
			d := s.Report.Errorf(gap, report.Spacing, "there is white space before `=`")
			d.Hint = "write `name=value`"
			d.Edit = report.Replace(gap, "")
			s.failed = true
		}
		if !s.option() {
			return false
		}
	}
	return false
}

// LacksSpace reports whether a gap between options is only tabs and newlines, which
// do not separate options for mlir-opt.
func LacksSpace(gap string) bool { return gap != "" && !strings.ContainsAny(gap, " /") }

func (s *optionScan) closes(c byte) bool {
	switch s.opener {
	case '{':
		return c == '}' && s.allBraces == 0
	case '<':
		return s.valueBraces == 0 && (c == '}' || c == '>' && s.angles == 0)
	}
	return false
}

func (s *optionScan) separates(c byte) bool {
	return (IsSpace(c) || c == ';' && s.opener == '<') && s.valueBraces == 0 && s.angles == 0
}

// plainInOption holds the bytes that can neither end an option nor change the counts.
var plainInOption = func() (table [256]bool) {
	for c := range table {
		table[c] = !IsSpace(byte(c)) && !strings.ContainsRune(`{}<>;="'`, rune(c))
	}
	return table
}()

// option reads a key and any value. It returns false past the limit of nesting.
func (s *optionScan) option() bool {
	start := s.at
	equals := -1
	for ; s.at < s.end; s.at++ {
		c := s.src[s.at]
		if plainInOption[c] {
			continue
		}
		if s.closes(c) || s.separates(c) {
			break
		}
		if c == '=' && equals < 0 && s.angles == 0 {
			equals = s.at
		}
		s.track(c, equals >= 0)
		if max(s.allBraces, s.valueBraces, s.angles) > MaxDepth {
			TooDeep(s.Report, s.here())
			return false
		}
	}
	s.loose = s.loose || s.valueBraces > 0
	s.valueBraces = 0
	s.angles = 0
	s.counted++
	if equals < 0 {
		s.emit(Key, Span{Start: start, End: s.at})
		return true
	}
	s.emit(Key, Span{Start: start, End: equals})
	s.emit(Equals, Span{Start: equals, End: equals + 1})
	s.emit(Value, Span{Start: equals + 1, End: s.at})
	return true
}

// track follows brackets and steps over quoted text.
func (s *optionScan) track(c byte, inValue bool) {
	switch c {
	case '"', '\'':
		if inValue && !s.skipQuoted(c) {
			s.looseQuote()
		}
	case '{':
		s.allBraces++
		if inValue || s.opener == '<' {
			s.valueBraces++
		}
	case '}':
		s.allBraces--
		s.valueBraces = max(s.valueBraces-1, 0)
	case '<':
		if s.opener == '<' && s.valueBraces == 0 {
			s.angles++
		}
	case '>':
		if s.opener == '<' && s.valueBraces == 0 {
			s.angles--
		}
	}
}

func (s *optionScan) looseQuote() {
	s.loose = true
	// Were it let pass, a quote in any later element would change the meaning of this one.
	if s.opener == '<' && !s.inWord() && !s.failed {
		s.unclosed(s.at, "close the quote, or write the options in braces", "")
		s.failed = true
	}
}

func (s *optionScan) inWord() bool {
	before := s.src[s.at-1]
	return !IsSpace(before) && strings.IndexByte("=,{([<", before) < 0
}

// skipQuoted moves to the quote that closes the one at hand. If the options end
// first, the quote is an ordinary character. Between angle brackets a quote that
// starts a word may hold a `>`, but the one in "it's" may not.
func (s *optionScan) skipQuoted(quote byte) bool {
	braces := s.allBraces
	for i := s.at + 1; i < s.end; i++ {
		switch s.src[i] {
		case quote:
			s.at = i
			s.allBraces = braces
			return true
		case '{':
			braces++
		case '}':
			braces--
			if braces < 0 && s.opener == '{' {
				return false
			}
		case '>':
			if s.opener == '<' && s.inWord() {
				return false
			}
		}
	}
	if s.Unfinished && !s.inWord() {
		s.at = s.end - 1
		return true
	}
	return false
}

// scanOptions lexes option text that has no brackets around it, and reports nothing.
func scanOptions(text string) (scan optionScan, ok bool) {
	parser := Parser{Report: &report.List{Source: text}}
	scan = optionScan{lexer: parser.newLexer(Whole(text))}
	return scan, scan.options() && !scan.failed && scan.comments == nil
}

// SplitsInto reports whether the options, joined by spaces, read back as those options.
func SplitsInto(options []string) bool {
	scan, ok := scanOptions(strings.Join(options, " "))
	start := 0
	for _, token := range scan.tokens {
		if token.Kind != Key {
			continue
		}
		if len(options) == 0 || token.Start != start {
			return false
		}
		start += len(options[0]) + 1
		options = options[1:]
	}
	return ok && len(options) == 0
}
