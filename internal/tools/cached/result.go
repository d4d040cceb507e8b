package cached

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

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

// The key leaves out what seldom shows in a result: how the passes and the program
// were spelt, the output's path, the working folder, and where the streams lead. A
// result in which one of these may show is stored under an exact name, which covers
// them all. Any other is stored under the key's digest, and serves them all.

func (r *run) exactName() store.Name {
	dir, _ := os.Getwd() // without one, no tool can print it
	return sha256.Sum256(fmt.Appendf(nil, "%s\x00%q\x00%s\x00%s", r.key.Text(), r.Command, dir, r.streams))
}

// names returns the names of the entries that could serve this run.
func (r *run) names() []store.Name {
	return []store.Name{r.key.Digest(), r.exactName()}
}

// fits reports whether a stored result serves this run. One that printed to a pipe
// says nothing of what the tool would print to a terminal.
func (r *run) fits(entry *store.Entry) bool {
	return entry.Name == r.exactName() || resultOf(entry).stdout.Size() == 0 || !isTerminal(r.streams.stdout)
}

// nameFor returns the name to store a result under.
func (r *run) nameFor(fresh result) store.Name {
	printed := fresh.stdout.Size() > 0
	if fresh.mayHoldDiagnostics() || printed && (r.output != nil || isTerminal(r.streams.stdout)) {
		return r.exactName()
	}
	dir, err := os.Getwd()
	if err != nil {
		return r.exactName()
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return r.exactName()
	}
	all := io.MultiReader(store.FromStart(fresh.file), store.FromStart(fresh.stdout))
	if quotes, err := holdsAny(all, dir, resolved); quotes || err != nil {
		return r.exactName()
	}
	return r.key.Digest()
}
