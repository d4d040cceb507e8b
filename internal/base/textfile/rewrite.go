package textfile

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Rewrite hands the text of a file, as [Decode] gives it, to change, and returns
// the result with the file's own encoding and byte-order mark.
func Rewrite(content []byte, change func(text string) (string, error)) ([]byte, error) {
	mark := ""
	codec := encoding.Nop
	switch {
	case bytes.HasPrefix(content, []byte("\xef\xbb\xbf")):
		mark = "\xef\xbb\xbf"
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		mark = "\xff\xfe"
		codec = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		mark = "\xfe\xff"
		codec = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	body := string(content[len(mark):])
	text, err := codec.NewDecoder().String(body)
	if err != nil {
		return nil, err
	}
	if again, err := codec.NewEncoder().String(text); err != nil || again != body {
		return nil, errors.New("it is not valid UTF-16, so writing it would change other bytes")
	}
	changed, err := change(text)
	if err != nil {
		return nil, err
	}
	encoded, err := codec.NewEncoder().String(changed)
	return []byte(mark + encoded), err
}
