package keytext

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Part is something other than options that a key covers.
type Part struct {
	name string
	fact func() (string, error) // the rest of its line
}

// StringPart returns the part for a string.
func StringPart(name, value string) Part {
	return Part{name, func() (string, error) { return quotedFact("string ", value), nil }}
}

// FilePart returns the part for what a file or folder holds at the time of keying.
func FilePart(name, path string) Part {
	return Part{name, func() (string, error) {
		kind, sum, err := content.Path(path)
		return kind + " " + sum, err
	}}
}

// ReaderPart returns the part for all that r yields. It reads r once.
func ReaderPart(name string, r io.Reader) Part {
	return Part{name, sync.OnceValues(func() (string, error) {
		if r == nil {
			return "", errors.New("its reader is nil")
		}
		sum, err := content.Reader(r)
		return "file " + sum, err
	})}
}

// BytesPart returns the part for a file that holds data.
func BytesPart(name string, data []byte) Part {
	fact := "file " + content.Bytes(data)
	return Part{name, func() (string, error) { return fact, nil }}
}

// EnvPart returns the part for an environment variable at the time of keying.
func EnvPart(name string) Part {
	return Part{name, func() (string, error) {
		if strings.Contains(name, "=") {
			return "", errors.New("no environment variable can have `=` in its name")
		}
		value, set := os.LookupEnv(name)
		if !set {
			return "env unset", nil
		}
		return quotedFact("env ", value), nil
	}}
}

func quotedFact(kind, value string) string {
	return string(printable.AppendQuoted([]byte(kind), value))
}

// HasHost reports whether one of the parts stands for the machine.
func HasHost(parts []Part) bool {
	return slices.ContainsFunc(parts, func(part Part) bool { return part.name == "host" })
}

// AddParts returns the key text of elements with the parts, which it sorts.
func AddParts(elements string, parts []Part) (string, error) {
	slices.SortFunc(parts, func(a, b Part) int { return strings.Compare(a.name, b.name) })
	var lines []byte
	for i, part := range parts {
		if part.name == "" {
			return "", report.Fail(report.BadPart, "name it after what it stands for", "a key part has no name")
		}
		if i > 0 && part.name == parts[i-1].name {
			return "", report.Fail(report.BadPart, "rename one of them", "two key parts are named %s", printable.Quote(part.name))
		}
		fact, err := part.fact()
		if err != nil {
			return "", fmt.Errorf("there is no key, because the part %s cannot be read: %w", printable.Quote(part.name), err)
		}
		lines = append(lines, "part "...)
		lines = printable.AppendQuoted(lines, part.name)
		lines = append(lines, ' ')
		lines = append(lines, fact...)
		lines = append(lines, '\n')
	}
	return elements + string(lines), nil
}
