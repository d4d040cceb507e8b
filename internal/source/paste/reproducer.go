package paste

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// reproducerFinder finds the resource `mlir_reproducer` of a crash reproducer. It
// needs none of the text around that, which people often leave out.
type reproducerFinder struct {
	name  string
	lines int
}

var reproducerStart = lazy.Regexp(`"?mlir_reproducer"?\s*:\s*\{`)

// mostResourceLines bounds the search for the pipeline. The resource has three fields.
const mostResourceLines = 20

func (f *reproducerFinder) start(line string) int {
	if !strings.Contains(line, "mlir_reproducer") {
		return -1
	}
	at := reproducerStart().FindStringIndex(line)
	if at == nil || isComment(line[:at[0]]) {
		return -1
	}
	f.lines = 0
	return at[0]
}

func (f *reproducerFinder) ends(line string) bool {
	f.lines++
	return strings.Contains(line, "#-}") || strings.TrimSpace(line) == "}" || f.lines == mostResourceLines
}

func (f *reproducerFinder) read(text origin.Text) ([]Pipeline, error) {
	var found []Pipeline
	var err error
	extract.Resources(text, func(item extract.Item) {
		if item.Kind == extract.Reproducer {
			found = append(found, Pipeline{Text: item.Text.String(), place: item.Text.Text})
			return
		}
		err = fail(f.name, item.Text.Text, report.Unclosed, "the reproducer's pipeline does not end on its line",
			"a terminal or a log may have wrapped or cut it")
	})
	if found == nil && err == nil {
		first, _, _ := text.Cut("\n")
		err = fail(f.name, first, report.Empty, "this reproducer has no pipeline", "copy it up to `#-}`")
	}
	return found, err
}
