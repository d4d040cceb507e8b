package agreement

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// recorded is a row of testdata/mlir-cases.jsonl: a spec, or flags, and what we make
// of it without our relaxations.
type recorded struct {
	Spec      string
	Args      []string
	Canonical string
	Error     string // the code of the first error
	Then      string // that of the second, where it is the one that matters
	Differs   string // why the tool has the other verdict, if it has
}

func eachCase(t *testing.T, check func(*testing.T, recorded)) {
	for _, c := range readRows[recorded](t, filepath.Join(testenv.Root(t), "testdata", "mlir-cases.jsonl")) {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			t.Logf("%q %q", c.Spec, c.Args)
			check(t, c)
		})
	}
}

// TestRecordedCases needs no LLVM.
func TestRecordedCases(t *testing.T) {
	eachCase(t, func(t *testing.T, c recorded) {
		p, err := upstream().Parse(c.Spec, pipeline.Strict())
		if c.Args != nil {
			p, err = upstream().ParseFlags(c.Args, pipeline.Strict())
		}
		var text string
		if err == nil {
			text, err = p.Text()
		}
		if text != c.Canonical || codeOf(t, err) != c.Error {
			t.Errorf("got %q and the error %v, want %q and %q", text, err, c.Canonical, c.Error)
		}
		var invalid *diag.Error
		if c.Then != "" && (!errors.As(err, &invalid) || len(invalid.Diagnostics) != 2 || invalid.Diagnostics[1].Code != c.Then) {
			t.Errorf("got %v, want %q as the second error", err, c.Then)
		}
	})
}

func TestRecordedCasesAreTheTools(t *testing.T) {
	m := newTool(t, "mlir-opt-22")
	eachCase(t, func(t *testing.T, c recorded) {
		var theirs verdict
		if c.Args != nil {
			theirs = m.judgeFlags(t, c.Args)
		} else {
			theirs = m.judge(t, c.Spec)
		}
		if agrees := theirs.accepts() == (c.Error == ""); agrees != (c.Differs == "") {
			t.Fatalf("the tool says: %s%s", theirs.dump, theirs.complaint)
		}
		if c.Error == "" && c.Differs == "" && m.judge(t, c.Canonical).dump != theirs.dump {
			t.Errorf("the tool gives %s another meaning", c.Canonical)
		}
	})
}
