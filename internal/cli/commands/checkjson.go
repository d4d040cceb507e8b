package commands

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/spool"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// checkJSON writes the document of docs/check.md piece by piece, so that its size
// costs no memory. Fields may be added to it; any other change needs a new format.
type checkJSON struct {
	out                *console.Stream
	skipped            spool.Spool // until the diagnostics are done
	diagnostics, skips int
	err                error
}

func newCheckJSON(out *console.Stream, catalog, from string) *checkJSON {
	j := &checkJSON{out: out}
	var optional *string
	if from != "" {
		optional = &from
	}
	putJSON(j, out, "{\n  \"format\": 1,\n  \"catalog\": ", catalog, "")
	putJSON(j, out, ",\n  \"from\": ", optional, "")
	out.Printf(",\n  \"diagnostics\": [")
	return j
}

// putJSON writes a value after some text, with a margin before its further lines.
func putJSON[T any](j *checkJSON, w io.Writer, before string, v T, margin string) {
	text, err := jsonvalue.Document(v)
	if err == nil {
		_, err = fmt.Fprint(w, before, strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin))
	}
	j.err = cmp.Or(j.err, err)
}

func putItem[T any](j *checkJSON, w io.Writer, items *int, v T) {
	before := ",\n    "
	if *items++; *items == 1 {
		before = before[1:]
	}
	putJSON(j, w, before, v, "    ")
}

func endOfList(items int) string {
	if items == 0 {
		return "]"
	}
	return "\n  ]"
}

func (j *checkJSON) diagnostic(d diag.Diagnostic) { putItem(j, j.out, &j.diagnostics, d) }

func (j *checkJSON) skip(s lint.Skip) { putItem(j, &j.skipped, &j.skips, s) }

func (j *checkJSON) finish(r checkResult) error {
	defer j.skipped.Discard()
	j.out.Printf("%s,\n  \"skipped\": [", endOfList(j.diagnostics))
	if _, err := io.Copy(j.out, j.skipped.Reader()); err != nil || j.err != nil {
		return cmp.Or(j.err, err)
	}
	putJSON(j, j.out, endOfList(j.skips)+",\n  \"summary\": ", r.Summary, "  ")
	j.out.Printf(",\n  \"ok\": %t\n}\n", r.ok)
	return j.err
}
