// Package spool keeps bytes for later: a few in memory, many in a temporary file.
package spool

import (
	"bytes"
	"io"
	"os"
)

const inMemory = 4 << 20

// Spool is a writer whose bytes can be read again. The zero value is empty.
type Spool struct {
	memory []byte
	file   *os.File
	size   int64 // of the file
	err    error
}

// Write keeps p. After a failure all writes fail, but what was accepted can still be read.
func (s *Spool) Write(p []byte) (int, error) {
	if s.file == nil && s.err == nil {
		if len(s.memory)+len(p) <= inMemory {
			s.memory = append(s.memory, p...)
			return len(p), nil
		}
		if s.file, s.err = os.CreateTemp("", "pipeopt-"); s.err == nil {
			_ = os.Remove(s.file.Name()) // where an open file can be, an interrupt then leaves nothing behind
			s.moveToFile()
		}
	}
	n := s.spill(p)
	return n, s.err
}

func (s *Spool) moveToFile() {
	s.spill(s.memory)
	if s.err != nil {
		s.Discard()
		s.file = nil
		return
	}
	s.memory = nil
}

func (s *Spool) spill(p []byte) (n int) {
	if s.err == nil {
		n, s.err = s.file.Write(p)
		s.size += int64(n)
	}
	return n
}

// Reader returns what has been written so far.
func (s *Spool) Reader() io.ReadSeeker { return s.Section() }

// Section is [Spool.Reader] for those who need the size, or to read at offsets.
func (s *Spool) Section() *io.SectionReader {
	if s.file == nil {
		return io.NewSectionReader(bytes.NewReader(s.memory), 0, int64(len(s.memory)))
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

// Discard removes the temporary file, if there is one.
func (s *Spool) Discard() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name()) // it is usually gone already
	}
}
