package cmdline

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// The limits of one expansion. A file counts each time that it is named, so files
// that each name the next twice are refused quickly.
const (
	MaxResponseBytes = 16 << 20
	MaxResponseFiles = 1000
	MaxResponseWords = 500_000
)

// Expansion is a command line whose response files are replaced by their words.
type Expansion struct {
	Words []string
	From  []int // for each word, the index of the argument that it came from
	Files []ResponseFile

	// Missing lists the names after "@" that are no file. As in the tools, such a
	// word stays as it is.
	Missing []string
}

// ResponseFile is a file that an expansion has read.
type ResponseFile struct {
	Name    string // as it stood after "@"
	Content []byte
}

// Expand replaces each word "@FILE" by the words in that file, wherever it stands,
// and so on within those. Every relative name starts at dir, which is empty for the
// working folder. It reads only regular files, since reading a pipe would leave
// nothing for the tool.
func Expand(args []string, dir string) (*Expansion, error) {
	e := expander{dir: dir}
	for i, arg := range args {
		if err := e.add(arg, i); err != nil {
			return nil, err
		}
	}
	return &e.Expansion, nil
}

type expander struct {
	Expansion
	dir     string
	reading []fs.FileInfo // the files whose words are being added
	bytes   int
}

func (e *expander) add(word string, from int) error {
	name, isResponse := strings.CutPrefix(word, "@")
	if !isResponse {
		return e.keep(word, from)
	}
	path := name
	if e.dir != "" && !filepath.IsAbs(name) {
		// filepath.Join would resolve ".." without regard to links.
		path = e.dir + string(filepath.Separator) + name
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && name != "" {
		e.Missing = append(e.Missing, name)
		return e.keep(word, from)
	}
	text := ""
	if err == nil {
		text, err = e.read(name, path, info)
	}
	if err != nil {
		return fmt.Errorf("the response file %s cannot be read: %w", printable.Quote(name), withoutPath(err))
	}
	e.reading = append(e.reading, info)
	for _, token := range Tokenize(text) {
		if err := e.add(token.Text, from); err != nil {
			return err
		}
	}
	e.reading = e.reading[:len(e.reading)-1]
	return nil
}

func (e *expander) keep(word string, from int) error {
	if len(e.reading) > 0 && len(e.Words) >= MaxResponseWords {
		return fmt.Errorf("the response files hold more than the limit of %d words", MaxResponseWords)
	}
	e.Words = append(e.Words, word)
	e.From = append(e.From, from)
	return nil
}

func withoutPath(err error) error {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		return failure.Err
	}
	return err
}

// read returns the text of a response file, and records it.
func (e *expander) read(name, path string, info fs.FileInfo) (string, error) {
	switch {
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case slices.ContainsFunc(e.reading, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
		return "", errors.New("it includes itself")
	case len(e.Files) == MaxResponseFiles:
		return "", fmt.Errorf("the limit is %d response files", MaxResponseFiles)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(MaxResponseBytes-e.bytes)+1))
	if err != nil {
		return "", err
	}
	e.bytes += len(content)
	if e.bytes > MaxResponseBytes {
		return "", fmt.Errorf("the limit for all response files is %d MiB", MaxResponseBytes>>20)
	}
	e.Files = append(e.Files, ResponseFile{Name: name, Content: content})
	text := decode(content)
	if strings.Contains(text, "\x00") {
		return "", errors.New("it holds NUL bytes; if it is UTF-16 without a byte-order mark, save it as UTF-8")
	}
	return text, nil
}

// decode follows a byte-order mark, as the tools do. Package textfile would also
// change line ends inside quotes, and would add x/text to what pipeline imports.
func decode(content []byte) string {
	var order binary.ByteOrder
	switch text := string(content); {
	case strings.HasPrefix(text, "\xff\xfe"):
		order = binary.LittleEndian
	case strings.HasPrefix(text, "\xfe\xff"):
		order = binary.BigEndian
	default:
		return strings.TrimPrefix(text, "\xef\xbb\xbf")
	}
	var units []uint16
	for rest := content[2:]; len(rest) >= 2; rest = rest[2:] {
		units = append(units, order.Uint16(rest))
	}
	return string(utf16.Decode(units))
}
