package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"strconv"
	"strings"
)

// An entry is the line "pipeopt-entry 1 NAME SIZE...", that many bytes for each
// section, and the SHA-256 of all that. It holds no path: whoever reads it says
// where each section goes.
const (
	entryMagic     = "pipeopt-entry"
	entryFormat    = "1"
	maxEntryHeader = 256
)

var errDamaged = errors.New("the entry is damaged")

// Name is what an entry is stored under: the digest of a key.
type Name [sha256.Size]byte

func (n Name) String() string { return fmt.Sprintf("%x", n[:]) }

// Entry is a stored result whose checksum has been verified.
type Entry struct {
	Name     Name
	Sections []*io.SectionReader
	Remote   bool // it came from the remote store
	release  func()
}

// Close ends the use of the sections.
func (e *Entry) Close() { e.release() }

// Event returns what to count when the entry is used.
func (e *Entry) Event() Event {
	if e.Remote {
		return RemoteHit
	}
	return Hit
}

// Bytes makes a section of data.
func Bytes(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// FromStart returns a reader of all of a section, however much of it has been read.
func FromStart(section *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(section, 0, section.Size())
}

// A source returns some bytes from their start, as often as it is called.
type source func() io.Reader

// encode returns the bytes of an entry, and their number.
func encode(name Name, sections []*io.SectionReader) (source, int64) {
	header := fmt.Sprint(entryMagic, " ", entryFormat, " ", name)
	var size int64
	for _, section := range sections {
		header += fmt.Sprint(" ", section.Size())
		size += section.Size()
	}
	header += "\n"
	return func() io.Reader {
		parts := []io.Reader{strings.NewReader(header)}
		for _, section := range sections {
			parts = append(parts, FromStart(section))
		}
		sum := sha256.New()
		return io.MultiReader(io.TeeReader(io.MultiReader(parts...), sum), &trailer{sum: sum})
	}, int64(len(header)) + size + sha256.Size
}

// A trailer yields a checksum as it stands at the first read.
type trailer struct {
	sum  hash.Hash
	rest io.Reader
}

func (t *trailer) Read(p []byte) (int, error) {
	if t.rest == nil {
		t.rest = bytes.NewReader(t.sum.Sum(nil))
	}
	return t.rest.Read(p)
}

// decode checks all of an entry that should have count sections, and returns them.
func decode(name Name, data *io.SectionReader, count int) ([]*io.SectionReader, error) {
	start, err := io.ReadAll(io.NewSectionReader(data, 0, maxEntryHeader))
	if err != nil {
		return nil, err
	}
	header, _, ended := strings.Cut(string(start), "\n")
	fields := strings.Split(header, " ")
	switch {
	case !ended || len(fields) < 3 || fields[0] != entryMagic:
		return nil, errDamaged
	case fields[1] != entryFormat:
		return nil, errors.New("the entry has a format that this release cannot read")
	case fields[2] != name.String():
		return nil, errors.New("the entry belongs to another key")
	case len(fields) != 3+count:
		return nil, errDamaged
	}

	var sections []*io.SectionReader
	offset := int64(len(header)) + 1
	for _, field := range fields[3:] {
		size, err := strconv.ParseInt(field, 10, 64)
		if err != nil || size < 0 || size > data.Size()-offset {
			return nil, errDamaged
		}
		sections = append(sections, io.NewSectionReader(data, offset, size))
		offset += size
	}
	if data.Size()-offset != sha256.Size {
		return nil, errDamaged
	}

	sum := sha256.New()
	if _, err := io.Copy(sum, io.NewSectionReader(data, 0, offset)); err != nil {
		return nil, err
	}
	stored, err := io.ReadAll(io.NewSectionReader(data, offset, sha256.Size))
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(stored, sum.Sum(nil)) {
		return nil, errDamaged
	}
	return sections, nil
}
