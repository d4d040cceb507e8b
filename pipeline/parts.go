package pipeline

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
	"github.com/pipeopt/pipeopt/internal/model"
)

// KeyPart adds something other than options to a key: the input, the target, the
// environment or the compiler. The order of parts does not matter; a repeated
// name is an error. A part named "host" stands for the machine, and is needed where
// a value such as "native" asks it. Package pipeline/tool makes a compiler's part.
type KeyPart struct {
	name string
	fact func() (string, error) // the rest of its line in the key text
}

// Part adds a string.
func Part(name, value string) KeyPart {
	return KeyPart{name, func() (string, error) { return string(model.AppendQuoted([]byte("string "), value)), nil }}
}

// FilePart adds what a file or folder holds at the time of keying, but not its path.
func FilePart(name, path string) KeyPart {
	return KeyPart{name, func() (string, error) {
		kind, sum, err := content.Path(path)
		return kind + " " + sum, err
	}}
}

// ReaderPart adds all that r yields, like a [FilePart] with the same bytes. It
// reads r once, for the first key that it is used in.
func ReaderPart(name string, r io.Reader) KeyPart {
	return KeyPart{name, sync.OnceValues(func() (string, error) {
		if r == nil {
			return "", errors.New("its reader is nil")
		}
		sum, err := content.Reader(r)
		return "file " + sum, err
	})}
}

// EnvPart adds the environment variable of that name as it is at the time of
// keying. Unset differs from empty. The value shows in the key text.
func EnvPart(name string) KeyPart {
	return KeyPart{name, func() (string, error) {
		if strings.Contains(name, "=") {
			return "", errors.New("no environment variable can have `=` in its name")
		}
		if value, set := os.LookupEnv(name); set {
			return string(model.AppendQuoted([]byte("env "), value)), nil
		}
		return "env unset", nil
	}}
}

func (w *keyWriter) parts(parts []KeyPart) {
	parts = slices.Clone(parts)
	slices.SortFunc(parts, func(a, b KeyPart) int { return strings.Compare(a.name, b.name) })
	for i := 0; i < len(parts) && w.err == nil; i++ {
		part := parts[i]
		if part.name == "" {
			w.err = report.Fail(report.BadPart, "name it after what it stands for", "a key part has no name")
		} else if i > 0 && part.name == parts[i-1].name {
			w.err = report.Fail(report.BadPart, "rename one of them", "two key parts are named %s", printable.Quote(part.name))
		} else if fact, err := part.fact(); err != nil {
			w.err = fmt.Errorf("there is no key, because the part %s cannot be read: %w", printable.Quote(part.name), err)
		} else {
			w.line(0, "part ")
			w.text = append(append(append(model.AppendQuoted(w.text, part.name), ' '), fact...), '\n')
		}
	}
}
