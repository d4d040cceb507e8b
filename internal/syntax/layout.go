package syntax

import "strings"

// width is the column past which a pass's options go on lines of their own.
const width = 100

// Layout prints a valid spec with one element a line. It keeps comments and single
// blank lines, and drops trailing commas. It gives up, returning false, once the
// text outgrows MaxSize.
func Layout(spec *Spec, kept KeptGaps) (string, bool) {
	p := layout{src: spec.Source, comments: spec.Comments, kept: kept}
	p.elements(spec.Elements)
	p.commentsBefore(len(p.src))
	p.out.WriteByte('\n')
	return p.out.String(), p.out.Len() <= MaxSize
}

// piece is what a layout has written last, as far as the next line depends on it.
type piece uint8

const (
	nothing piece = iota
	opener
	comment
	other
)

type layout struct {
	src      string
	comments []Span // those not yet written
	kept     KeptGaps

	out       strings.Builder
	depth     int
	lineStart int // in out
	done      int // in src: the end of what has been written
	last      piece
}

func (p *layout) elements(elements []Element) {
	for i := 0; i < len(elements) && p.out.Len() <= MaxSize; i++ {
		e := &elements[i]
		p.line(e.Name)
		for j := range e.Groups {
			p.group(&e.Groups[j])
		}
		if e.Body != nil {
			p.open(e.Body.Open)
			p.elements(e.Body.Elements)
			p.close(e.Body.Close, len(e.Body.Elements) > 0)
		}
		if i < len(elements)-1 {
			p.write(e.Comma, other)
		}
	}
}

func (p *layout) group(group *Group) {
	line := linePrinter{src: p.src, kept: p.kept}
	line.group(group)
	fits := p.out.Len()-p.lineStart+line.Len() < width || len(group.Options) < 2
	// Angle brackets may be LLVM's, which takes no white space, so length alone
	// does not break them.
	if (fits || group.Angled(p.src)) && !p.hasCommentBefore(group.Close.Start) {
		p.out.WriteString(line.String())
		p.done = group.Close.End
		p.last = other
		return
	}
	p.open(group.Open)
	for _, option := range group.Options {
		switch {
		case option.Blank():
		case p.kept[p.done]:
			p.write(Span{Start: p.done, End: option.Value.End}, other)
		default:
			p.line(option.Span())
		}
		if option.Semicolon {
			p.out.WriteByte(';')
			p.last = other
		}
	}
	p.close(group.Close, true)
}

func (p *layout) write(text Span, kind piece) {
	p.out.WriteString(text.In(p.src))
	p.done = max(p.done, text.End)
	p.last = kind
}

func (p *layout) open(bracket Span) {
	p.write(bracket, opener)
	p.depth++
}

// close ends an indented block, on a line of its own unless the block is empty.
func (p *layout) close(bracket Span, filled bool) {
	filled = filled || p.hasCommentBefore(bracket.Start)
	p.commentsBefore(bracket.Start)
	p.depth--
	if filled {
		p.newline(false)
	}
	p.write(bracket, other)
}

// line starts a line with text, after the comments that precede it.
func (p *layout) line(text Span) {
	p.commentsBefore(text.Start)
	p.newline(p.blankLineBefore(text))
	p.write(text, other)
}

func (p *layout) newline(blank bool) {
	if p.last == nothing {
		return
	}
	if blank && p.last != opener {
		p.out.WriteByte('\n')
	}
	p.out.WriteByte('\n')
	p.lineStart = p.out.Len()
	p.out.WriteString(strings.Repeat("  ", p.depth))
}

// gap returns the source between what has been written and offset.
func (p *layout) gap(offset int) string { return p.src[min(p.done, offset):offset] }

func (p *layout) blankLineBefore(text Span) bool { return strings.Count(p.gap(text.Start), "\n") > 1 }

func (p *layout) hasCommentBefore(offset int) bool {
	return len(p.comments) > 0 && p.comments[0].Start < offset
}

// commentsBefore writes the comments before offset. One that shared a line still does.
func (p *layout) commentsBefore(offset int) {
	for p.hasCommentBefore(offset) {
		text := p.comments[0]
		p.comments = p.comments[1:]
		if p.last == nothing || p.last == comment || strings.ContainsAny(p.gap(text.Start), "\r\n") {
			p.newline(p.blankLineBefore(text))
		} else {
			p.out.WriteByte(' ')
		}
		p.write(Trim(p.src, text), comment)
	}
}
