package console

// StatusLine is a line of a terminal that is written over. Elsewhere it is nothing.
type StatusLine struct {
	stream *Stream
	width  int
}

// NewStatusLine returns an empty status line on s.
func NewStatusLine(s *Stream) *StatusLine { return &StatusLine{stream: s} }

// Show replaces the line with text, which is ASCII. The empty text clears it.
func (l *StatusLine) Show(text string) {
	if l.stream.terminal {
		l.stream.Printf("%-*s\r", l.width, text)
		l.width = len(text)
	}
}
