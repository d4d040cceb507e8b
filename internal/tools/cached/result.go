package cached

import (
	"io"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/tools/store"
)

// A result is all that a successful run leaves behind.
type result struct {
	file *io.SectionReader // empty if the command writes none
	captured
}

// The sections of an entry, as people know them.
var sectionNames = [...]string{"the output file", "standard output", "standard error"}

func (r result) sections() []*io.SectionReader {
	return []*io.SectionReader{r.file, r.stdout, r.stderr}
}

func resultOf(entry *store.Entry) result {
	return result{file: entry.Sections[0], captured: captured{stdout: entry.Sections[1], stderr: entry.Sections[2]}}
}

// differences names the sections in which two results differ.
func (r result) differences(other result) []string {
	var names []string
	for i, section := range r.sections() {
		ours, ourErr := content.Reader(store.FromStart(section))
		theirs, theirErr := content.Reader(store.FromStart(other.sections()[i]))
		if ourErr == nil && theirErr == nil && ours != theirs {
			names = append(names, sectionNames[i])
		}
	}
	return names
}
