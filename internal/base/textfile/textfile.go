// Package textfile reads text as editors save it.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Decode drops a byte-order mark and turns the UTF-16 that one announces into
// UTF-8. Other bytes pass unchanged, so that two different files stay different.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns the decoded text of r with LF line ends. It stops reading past
// limit bytes and returns a *diag.Error, in which name stands for r.
func Read(r io.Reader, name string, limit int) (string, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(Decode(r), int64(limit)+1)); err != nil {
		return "", fmt.Errorf("reading %s: %w", name, err)
	}
	list := report.List{File: name}
	switch {
	case text.Len() > limit:
		list.Errorf(report.Nowhere, report.Limit, "the input is larger than the limit of %d MiB", limit>>20)
	case strings.Contains(text.String(), "\x00"):
		list.Errorf(report.Nowhere, report.Encoding, "the input holds NUL bytes").Hint =
			"if it is UTF-16 without a byte-order mark, save it as UTF-8"
	default:
		return strings.ReplaceAll(text.String(), "\r\n", "\n"), nil
	}
	return "", list.Finish(nil)
}

// ReadFile is Read on the named file.
func ReadFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Read(file, path, limit)
}
