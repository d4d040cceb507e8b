package extract

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// maxLine is how much of a line, or of a command, is kept. It has room for the
// largest spec; constants in IR make far longer lines, which are passed over.
const maxLine = 2 * syntax.MaxSize

// lineReader streams the lines of a file. They end in LF, CRLF or CR.
type lineReader struct {
	in *bufio.Reader

	bytes          []byte // the current line, until the next is read
	ending         string // what ends it
	number, offset int
	cut            bool // the line is longer than maxLine

	read int
	err  error
}

func newLineReader(r io.Reader) *lineReader {
	return &lineReader{in: bufio.NewReader(textfile.Decode(r))}
}

// next reads a line. After false, err tells a failure from the end of the file.
func (r *lineReader) next() bool {
	r.bytes = r.bytes[:0]
	r.ending = ""
	r.cut = false
	r.offset = r.read
	r.number++
	for {
		chunk := r.buffered()
		if len(chunk) == 0 {
			return r.err == nil && r.read > r.offset
		}
		end := lineEnd(chunk)
		if end < 0 {
			r.keep(chunk)
			continue
		}
		r.ending = "\n"
		if chunk[end] == '\r' {
			r.ending = "\r"
		}
		r.keep(chunk[:end])
		r.skip(1)
		if r.ending == "\r" && bytes.HasPrefix(r.buffered(), []byte("\n")) {
			r.ending = "\r\n"
			r.skip(1)
		}
		return true
	}
}

// lineEnd is bytes.IndexAny(chunk, "\r\n") at several times its speed.
func lineEnd(chunk []byte) int {
	feed := bytes.IndexByte(chunk, '\n')
	if feed >= 0 {
		chunk = chunk[:feed]
	}
	if end := bytes.IndexByte(chunk, '\r'); end >= 0 {
		return end
	}
	return feed
}

// start returns the first few kilobytes of a file of which no line has been read.
func (r *lineReader) start() []byte {
	chunk, err := r.in.Peek(r.in.Size())
	if !errors.Is(err, io.EOF) {
		r.err = err
	}
	return chunk
}

func (r *lineReader) buffered() []byte {
	if _, err := r.in.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	chunk, _ := r.in.Peek(r.in.Buffered()) // what is buffered is there to see
	return chunk
}

func (r *lineReader) keep(chunk []byte) {
	room := maxLine - len(r.bytes)
	r.cut = r.cut || len(chunk) > room
	r.bytes = append(r.bytes, chunk[:min(len(chunk), room)]...)
	r.skip(len(chunk))
}

func (r *lineReader) skip(n int) {
	skipped, _ := r.in.Discard(n) // only ever bytes that are buffered
	r.read += skipped
}

// line returns a lasting copy of the current line.
func (r *lineReader) line() origin.Text { return origin.Excerpt(string(r.bytes), r.number, r.offset) }
