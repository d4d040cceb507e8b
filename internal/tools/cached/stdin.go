package cached

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/spool"
	"github.com/pipeopt/pipeopt/internal/tools/identity"
)

// A standardInput is the tool's input, which has been read for the key. The tool gets a
// regular file as it is, since it may map or measure it. It gets a copy of anything else.
type standardInput struct {
	from io.Reader
	sum  string

	file  *os.File // if it is regular
	info  os.FileInfo
	start int64

	kept    spool.Spool
	refused []byte // by a full disk
	unread  bool   // from has more
}

// readStdin digests standard input, and keeps it for the tool.
func (j *job) readStdin() *Refusal {
	file, _ := j.Stdin.(*os.File)
	if file != nil && isTerminal(file) {
		return refuse(UnusableInput, "the input comes from a terminal")
	}
	s := &standardInput{from: j.Stdin}
	j.stdin = s
	source := io.TeeReader(s.from, s)
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 { // those of /proc have no size
		if s.start, err = file.Seek(0, io.SeekCurrent); err == nil {
			s.file, s.info = file, info
			source = s.content()
		}
	}
	signs := content.Search{Words: j.tool.ir().signs}
	var err error
	if s.sum, err = content.Reader(io.TeeReader(source, &signs)); err != nil {
		s.unread = true
		return refuse(UnusableInput, "standard input cannot be kept: %v", err)
	}
	if signs.Found != "" {
		return refuseSign("standard input", signs.Found)
	}
	return nil
}

// Write keeps what has been read.
func (s *standardInput) Write(p []byte) (int, error) {
	n, err := s.kept.Write(p)
	s.refused = append(s.refused, p[n:]...)
	return n, err
}

func (s *standardInput) content() *io.SectionReader {
	if s.file != nil {
		return io.NewSectionReader(s.file, s.start, max(s.info.Size()-s.start, 0))
	}
	return s.kept.Section()
}

// forTool returns the input from its start.
func (s *standardInput) forTool() io.Reader {
	switch {
	case s.file != nil:
		_, _ = s.file.Seek(s.start, io.SeekStart) // it has been seen to seek
		return s.file
	case s.unread:
		return io.MultiReader(s.content(), bytes.NewReader(s.refused), s.from)
	}
	return s.content()
}

// consume leaves the input as a tool would that has read it.
func (s *standardInput) consume() {
	if s != nil && s.file != nil {
		_, _ = s.file.Seek(0, io.SeekEnd) // it has been seen to seek
	}
}

func (s *standardInput) changed() bool {
	if s == nil || s.file == nil {
		return false
	}
	now, statErr := s.file.Stat()
	sum, err := content.Reader(s.content())
	return statErr != nil || err != nil || sum != s.sum || !identity.Unchanged(s.info, now)
}

// describe returns what a tool may learn of the input besides its content.
func (s *standardInput) describe() string {
	if s == nil || s.file == nil {
		return "no file"
	}
	before, _ := content.Reader(io.NewSectionReader(s.file, 0, s.start)) // a map of the file shows that too
	return fmt.Sprint("a file after ", before)
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}
