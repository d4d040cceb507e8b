package agreement

import (
	"slices"
	"strconv"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/pipeline"
)

type corpusRow struct {
	Spec   string
	Args   []string
	Source string
	OK     bool
}

func eachRow(t *testing.T, name string, check func(*testing.T, corpusRow)) {
	for i, row := range readRows[corpusRow](t, testenv.Shared(t, "corpus/"+name)) {
		t.Run(strconv.Itoa(i+1), func(t *testing.T) {
			t.Parallel()
			t.Logf("%s: %s%q", row.Source, row.Spec, row.Args)
			check(t, row)
		})
	}
}

func TestJudgedCorpus(t *testing.T) {
	m := newTool(t, "mlir-opt-22")
	eachRow(t, "judged.jsonl", func(t *testing.T, row corpusRow) {
		if accepted := m.agree(t, row.Spec); accepted != row.OK {
			t.Errorf("the tool's verdict is %v, but the corpus has %v", accepted, row.OK)
		}
	})
}

func TestFlagCorpus(t *testing.T) {
	m := newTool(t, "mlir-opt-22")
	eachRow(t, "flags.jsonl", func(t *testing.T, row corpusRow) {
		if accepted := m.agreeOnFlags(t, row.Args); accepted != row.OK {
			t.Errorf("the tool's verdict is %v, but the corpus has %v", accepted, row.OK)
		}
	})
}

func TestDownstreamCorpus(t *testing.T) {
	eachRow(t, "downstream.jsonl", func(t *testing.T, row corpusRow) { checkFormatting(t, row.Spec) })
}

func TestLLVMCorpus(t *testing.T) {
	opt := newTool(t, "opt-22")
	eachRow(t, "llvm.jsonl", func(t *testing.T, row corpusRow) {
		line := must(pipeline.FormatOneLine(checkFormatting(t, row.Spec)))(t)
		if _, stderr, ok := opt.run(t, "", "-disable-output", "-print-pipeline-passes", "-passes="+line); !ok {
			t.Errorf("opt refuses %s: %s", line, stderr)
		}
	})
}

// checkFormatting checks that formatting is idempotent and keeps the key, and
// returns the formatted spec.
func checkFormatting(t *testing.T, spec string) string {
	formatted := must(pipeline.Format(spec))(t)
	if again := must(pipeline.Format(formatted))(t); again != formatted {
		t.Errorf("formatting twice changes\n%s\nto\n%s", formatted, again)
	}
	texts := []string{spec, formatted, must(pipeline.FormatOneLine(formatted))(t)}
	for _, registry := range []*pipeline.Registry{must(pipeline.NewRegistry())(t), upstream()} {
		var keys []string
		for _, text := range texts {
			p := must(registry.Parse(text, pipeline.AllowUnknown()))(t)
			keys = append(keys, must(p.Key())(t).Text())
		}
		if len(slices.Compact(keys)) != 1 {
			t.Errorf("formatting changes the key: %q", keys)
		}
	}
	return formatted
}
