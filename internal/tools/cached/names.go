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

// The key leaves out what seldom shows in a result: how the passes and the program
// were spelt, where the tool lies, the output's path, the working folder, and where
// the streams lead. A result in which one of these may show is stored under an exact
// name, which covers them all. Any other has a portable name, and serves them all.

// A name also says on what evidence its result was stored, so that none serves a run
// that would have had more. Raise a number when that evidence grows.
const (
	watched = "watched 2"
	vouched = "vouched 2" // the user's word stands for watching the tool
)

func (r *run) portableName() store.Name {
	return sha256.Sum256([]byte(r.key.Text() + "\x00" + watched))
}

func (r *run) exactName() store.Name {
	evidence := watched
	if r.isVouched {
		evidence = vouched
	}
	return sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%q\x00%q\x00%q\x00%s\x00%s",
		r.key.Text(), evidence, r.Command, r.tool.path, workingFolders(), r.streams, r.stdin.describe()))
}

// workingFolders returns the working folder as it was entered, and without links. A
// tool cannot learn one that is empty either.
func workingFolders() []string {
	entered, _ := os.Getwd()
	resolved, _ := filepath.EvalSymlinks(entered)
	return []string{entered, resolved}
}

// names returns the names of the entries that could serve this run.
func (r *run) names() []store.Name {
	return []store.Name{r.portableName(), r.exactName()}
}

// fits reports whether a stored result serves this run. One that printed to a pipe
// says nothing of what the tool would print to a terminal.
func (r *run) fits(entry *store.Entry) bool {
	return resultOf(entry).stdout.Size() == 0 || !isTerminal(r.streams.stdout) || entry.Name == r.exactName()
}

// nameFor returns the name to store a result under.
func (r *run) nameFor(fresh result, a *attempt) store.Name {
	printed := fresh.stdout.Size() > 0
	if r.isVouched || !a.portable() || fresh.mayHoldDiagnostics() || printed && (r.output != nil || isTerminal(r.streams.stdout)) {
		return r.exactName()
	}
	// A tool can also take the folder from $PWD, which no watcher sees.
	all := io.MultiReader(store.FromStart(fresh.file), store.FromStart(fresh.stdout))
	if quotes, err := content.HoldsAny(all, workingFolders()...); quotes || err != nil {
		return r.exactName()
	}
	return r.portableName()
}
