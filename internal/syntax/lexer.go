package syntax

import (
	"iter"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Lexer turns text into tokens. It also matches brackets, because it has to
// bound the nesting before the grammar recurses.
type Lexer struct {
	Source string
	Report *report.List
	Strict bool // report what mlir-opt itself would not take

	Tokens, Comments []Token

	at, end int
}

// Spec reads the elements in the span, which lies depth levels deep. After false,
// the reason is in the report and the tokens are of no use.
func (l *Lexer) Spec(in Span, depth int) bool {
	l.at, l.end = in.Start, in.End
	parens := make([]int, 0, 8)
	for l.skipLayout(); l.at < l.end; l.skipLayout() {
		here := Span{Start: l.at, End: l.at + 1}
		switch c := l.Source[l.at]; c {
		case ',':
			l.emit(Comma)
		case '(':
			if parens = append(parens, l.at); depth+len(parens) > MaxDepth {
				TooDeep(l.Report, here)
				return false
			}
			if last := l.last(); last == 0 || last == Comma || last == LParen {
				l.Tokens = append(l.Tokens, Token{Kind: Name, Span: Span{Start: l.at, End: l.at}})
			}
			l.emit(LParen)
		case ')':
			if len(parens) == 0 {
				return l.stray(parens)
			}
			parens = parens[:len(parens)-1]
			l.trailingComma()
			l.emit(RParen)
		case '{', '<':
			if !l.group(c) {
				return false
			}
		case '}', '>':
			return l.stray(parens)
		default:
			l.name()
		}
	}
	if len(parens) > 0 {
		l.unclosed(parens[len(parens)-1], "add a `)` where its passes end")
		return false
	}
	l.trailingComma()
	return true
}

// TooDeep reports nesting past the limit.
func TooDeep(list *report.List, at Span) {
	list.Errorf(at, report.Limit, "the nesting is deeper than the limit of %d levels", MaxDepth).Hint =
		"anchors, nested option values and expansions each count as a level"
}

func (l *Lexer) emit(kind Kind) {
	l.Tokens = append(l.Tokens, Token{Kind: kind, Span: Span{Start: l.at, End: l.at + 1}})
	l.at++
}

func (l *Lexer) last() Kind {
	if len(l.Tokens) == 0 {
		return 0
	}
	return l.Tokens[len(l.Tokens)-1].Kind
}

var endsName = func() (table [256]bool) {
	for _, c := range ",(){}<> \t\n\v\f\r" {
		table[c] = true
	}
	return table
}()

// Words yields every run of text that could be the name of a pass, also inside
// quotes and option values. The text need not be valid.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && !endsName[text[i]] && strings.IndexByte(`="'`, text[i]) < 0 {
				continue
			}
			if start < i && !yield(text[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func (l *Lexer) name() {
	src, i := l.Source[:l.end], l.at
	for i < len(src) && !endsName[src[i]] && (src[i] != '/' || !strings.HasPrefix(src[i:], "//")) {
		i++
	}
	l.Tokens = append(l.Tokens, Token{Kind: Name, Span: Span{Start: l.at, End: i}})
	l.at = i
}

// skipLayout passes white space and comments, and reports whether it saw a space.
func (l *Lexer) skipLayout() (space bool) {
	for l.at < l.end {
		switch c := l.Source[l.at]; {
		case IsSpace(c):
			space = space || c == ' '
			l.at++
		case c == '/' && strings.HasPrefix(l.Source[l.at:l.end], "//"):
			length := strings.IndexAny(l.Source[l.at:l.end], "\r\n")
			if length < 0 {
				length = l.end - l.at
			}
			comment := Span{Start: l.at, End: l.at + length}
			l.Comments = append(l.Comments, Token{Kind: Comment, Span: comment})
			l.liberty(comment, "comments", "`pipeopt fmt --oneline` removes them")
			l.at, space = comment.End, true
		default:
			return space
		}
	}
	return space
}

// liberty notes a use of something that only pipeopt allows.
func (l *Lexer) liberty(at Span, what, hint string) {
	if l.Strict {
		l.Report.Errorf(at, report.NotMLIR, "mlir-opt does not take %s", what).Hint = hint
	}
}

func (l *Lexer) trailingComma() {
	if l.last() == Comma {
		comma := &l.Tokens[len(l.Tokens)-1]
		comma.Kind = LastComma
		l.liberty(comma.Span, "a trailing comma", "remove it")
	}
}

func (l *Lexer) unclosed(opener int, hint string) {
	l.Report.Errorf(Span{Start: opener, End: opener + 1}, report.Unclosed,
		"this `%c` is never closed", l.Source[opener]).Hint = hint
}

// stray reports a closing bracket that belongs to none of the open ones.
func (l *Lexer) stray(open []int) bool {
	closer := l.Source[l.at]
	if len(open) == 0 {
		l.Report.Errorf(Span{Start: l.at, End: l.at + 1}, report.Unclosed, "this `%c` closes nothing", closer).Hint =
			"remove it, or add the bracket that opens it"
		return false
	}
	opener := open[len(open)-1]
	l.Report.Errorf(Span{Start: opener, End: opener + 1}, report.Unclosed,
		"this `%c` is closed by `%c`", l.Source[opener], closer).Hint =
		"close it with `" + string(closerOf(l.Source[opener])) + "`, or remove the `" + string(closer) + "`"
	return false
}

func closerOf(opener byte) byte {
	if opener == '(' {
		return ')'
	}
	return opener + 2 // in ASCII, that holds for {, < and [
}
