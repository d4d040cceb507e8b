package model

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// MapEntries collects the entries of a Map from any source. Of two with one key, the
// first wins. The zero value is empty.
type MapEntries struct {
	entries map[string]string
	invalid bool
}

// Add adds an entry of f. It returns a warning if another value has that key.
func (m *MapEntries) Add(f *Field, key, value string) *diag.Diagnostic {
	first, repeated := m.entries[key]
	if repeated && first != value {
		return &diag.Diagnostic{
			Severity: diag.SeverityWarning, Code: report.RepeatedOption, Option: f.Name,
			Message: "the key " + printable.Quote(key) + " is given again with another value",
			Hint:    "in a map the first one wins; remove the other",
		}
	}
	if m.entries == nil {
		m.entries = map[string]string{}
	}
	m.entries[key] = value
	return nil
}

// AddText adds an entry that is written "key=value", or returns what is wrong with it.
func (m *MapEntries) AddText(f *Field, entry string) *diag.Diagnostic {
	key, value, ok := strings.Cut(entry, "=")
	if !ok {
		m.invalid = true
		return f.bad(entry, "key=value entries", "write it like `a=1,b=2`")
	}
	return m.Add(f, key, value)
}

// Value returns the map, which is absent if an entry was wrong.
func (m *MapEntries) Value() Value {
	if m.invalid {
		return Value{}
	}
	return MapValue(m.entries)
}
