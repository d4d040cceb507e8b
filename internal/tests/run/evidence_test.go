//go:build linux

package run

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tools/store"
)

func TestFolderInAnySpelling(t *testing.T) {
	p := newProject(t, "fir-opt-22")
	p.buildHabits()
	p.sh("for f in josé/x zoë/x; do mkdir -p $f; cp my-opt $f; cp 'with space.mlir' $f/a.fir; done")
	for _, command := range []string{
		"fir-opt-22 a.fir --add-debug-info=file-name=a.f90 --mlir-print-debuginfo",
		"./my-opt a.fir --folder", "./my-opt a.fir --parent", "./my-opt a.fir --own-path",
	} {
		for _, verdict := range []string{"miss", "hit"} {
			p.expect(verdict, "cd josé/x; $RUN "+command)
			p.expect(verdict, "cd zoë/x; $RUN "+command)
		}
	}
	p.expect("miss", "cd josé/x; $RUN ./my-opt a.fir --plain")
	p.expect("hit", "cd zoë/x; $RUN ./my-opt a.fir --plain")
}

func TestWhatIsNotOpenedCountsToo(t *testing.T) {
	p := newProject(t)
	p.buildHabits()
	for _, rest := range []string{
		"--map-stdin <notes.txt", "--map-stdin </dev/null", "--copy-stdin <notes.txt", "--read-3 3<notes.txt", "--read-3",
		"--write-3 3>out", "--write-3", "--measure-notes", "--test-marker",
	} {
		p.expect("hidden-input", "$RUN ./my-opt a.mlir "+rest)
	}
	// A descriptor that is only passed on, as make's are, does not count.
	p.expect("miss", "$RUN ./my-opt a.mlir --plain 3<notes.txt")
	p.expect("hit", "$RUN ./my-opt a.mlir --plain")

	// As the input, a file can be mapped and a pipe cannot.
	for _, verdict := range []string{"miss", "hit"} {
		p.expect(verdict, "{ $RUN ./my-opt --map-stdin; cat; } <notes.txt")
		p.expect(verdict, "cat notes.txt | $RUN ./my-opt --map-stdin")
	}
}

func TestBlindRunStoresOnlyWhatIsVouchedFor(t *testing.T) {
	needBlindness(t)
	p := newProject(t, "opt-22")
	p.buildHabits()
	const reads = "$RUN ./my-opt a.mlir --read-notes"
	p.expect("unwatched", blind+reads)
	p.expect("hidden-input", "echo new >notes.txt; "+reads)
	p.expect("side-output", blind+"$RUN opt-22 a.ll -dot-regions -disable-output && rm reg.f.dot reg.g.dot") // they hold addresses

	p.expect("miss", "PIPEOPT_TOOL_ID=1 "+blind+reads)
	p.expect("hit", "PIPEOPT_TOOL_ID=1 "+blind+reads)
	p.expect("hidden-input", "echo newer >notes.txt; PIPEOPT_TOOL_ID=1 "+reads)

	p.expect("miss", "$RUN mlir-opt-22 a.mlir")
	p.expect("hit", blind+"$RUN mlir-opt-22 a.mlir")
}

// That release stored a result under the key's digest, with no sign of what it had seen.
func TestEntryOfTheLastReleaseIsAMiss(t *testing.T) {
	p := newProject(t)
	const command = "mlir-opt-22 a.mlir --cse"
	digest, err := hex.DecodeString(strings.TrimSpace(p.sh("pipeopt key --sha256 -- " + command)))
	p.must(err)
	old, err := store.Open(store.Options{Dir: p.cache})
	p.must(err)
	old.Put(context.Background(), [sha256.Size]byte(digest), store.Bytes(nil), store.Bytes([]byte("another folder's")), store.Bytes(nil))
	p.expect("miss", "$RUN "+command)
	if p.seen.Entries != 2 || p.seen.StoreErrors != 0 {
		t.Errorf("the old entry is gone or an error: %+v", p.seen)
	}
}

func TestLauncherInAVariableSharesResults(t *testing.T) {
	p := newProject(t, "make")
	p.expect("miss", "$RUN mlir-opt-22 a.mlir -o out")
	p.sh(`printf 'all:\n\t$(MLIR_OPT) a.mlir -o out\n' >Makefile; make MLIR_OPT='pipeopt run -- mlir-opt-22'`)
	p.expectVerdict("make", "hit")
}
