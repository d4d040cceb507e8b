package syntax

import (
	"slices"
	"strings"
)

// width is the column past which a pass's options go on lines of their own.
const width = 100

// Layout prints the tokens and comments of a valid spec with one element a line.
// It keeps single blank lines and drops trailing commas. It gives up, returning
// false, once the text outgrows MaxSize.
func Layout(src string, tokens, comments []Token) (string, bool) {
	p := layout{src: src, comments: comments}
	tokens = WithoutTrailingCommas(tokens)
	for i := 0; i < len(tokens) && p.out.Len() <= MaxSize; i++ {
		switch t := tokens[i]; t.Kind {
		case Name:
			p.line(t)
		case LParen:
			p.write(t)
			p.depth++
		case RParen:
			p.close(t, tokens[i-1].Kind != LParen)
		case Open:
			end := i
			for tokens[end].Kind != Close {
				end++
			}
			p.group(tokens[i : end+1])
			i = end
		default:
			p.write(t)
		}
	}
	p.flush(len(src))
	p.out.WriteByte('\n')
	return p.out.String(), p.out.Len() <= MaxSize
}

// WithoutTrailingCommas returns the tokens that formatting keeps.
func WithoutTrailingCommas(tokens []Token) []Token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t Token) bool { return t.Kind == LastComma })
}

type layout struct {
	src       string
	comments  []Token // those not yet written
	out       strings.Builder
	depth     int
	lineStart int  // in out
	done      int  // in src: the end of what has been written
	last      Kind // of what has been written
}

func (p *layout) write(t Token) {
	p.out.WriteString(t.In(p.src))
	p.done, p.last = max(p.done, t.End), t.Kind
}

// gap returns the source between what has been written and offset.
func (p *layout) gap(offset int) string { return p.src[min(p.done, offset):offset] }

func (p *layout) newline(blank bool) {
	if p.last == 0 {
		return
	}
	if blank && p.last != LParen && p.last != Open {
		p.out.WriteByte('\n')
	}
	p.out.WriteByte('\n')
	p.lineStart = p.out.Len()
	p.out.WriteString(strings.Repeat("  ", p.depth))
}

func (p *layout) blankBefore(t Token) bool { return strings.Count(p.gap(t.Start), "\n") > 1 }

// line starts a line with t, after the comments that precede it.
func (p *layout) line(t Token) {
	p.flush(t.Start)
	p.newline(p.blankBefore(t))
	p.write(t)
}

func (p *layout) commentBefore(offset int) bool {
	return len(p.comments) > 0 && p.comments[0].Start < offset
}

// flush writes the comments before offset. One that shared a line still does.
func (p *layout) flush(offset int) {
	for ; p.commentBefore(offset); p.comments = p.comments[1:] {
		comment := p.comments[0]
		if p.last == 0 || p.last == Comment || strings.ContainsAny(p.gap(comment.Start), "\r\n") {
			p.newline(p.blankBefore(comment))
		} else {
			p.out.WriteByte(' ')
		}
		comment.Span = Trim(p.src, comment.Span)
		p.write(comment)
	}
}

// close ends an indented block, on a line of its own unless the block is empty.
func (p *layout) close(t Token, filled bool) {
	filled = filled || p.commentBefore(t.Start)
	p.flush(t.Start)
	p.depth--
	if filled {
		p.newline(false)
	}
	p.write(t)
}

func (p *layout) group(tokens []Token) {
	open, inner, closer := tokens[0], tokens[1:len(tokens)-1], tokens[len(tokens)-1]
	text := Join(p.src, tokens)
	fits := p.out.Len()-p.lineStart+len(text) < width || len(inner) < 2
	// Angle brackets may be LLVM's, which takes no white space, so length alone
	// does not break them.
	if (fits || p.src[open.Start] == '<') && !p.commentBefore(closer.Start) {
		p.out.WriteString(text)
		p.done, p.last = closer.End, Close
		return
	}
	p.write(open)
	p.depth++
	for _, t := range inner {
		if t.Kind == Semicolon {
			p.write(t)
		} else {
			p.line(t)
		}
	}
	p.close(closer, true)
}
