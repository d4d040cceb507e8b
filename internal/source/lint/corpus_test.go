package lint

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

type corpusRow struct {
	Spec string
	Args []string
	OK   bool
}

func corpus(t testing.TB, names ...string) (rows []corpusRow) {
	t.Helper()
	for _, name := range names {
		file, err := os.Open(testenv.Shared(t, "corpus/"+name+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		for decoder := json.NewDecoder(file); decoder.More(); {
			var row corpusRow
			if err := decoder.Decode(&row); err != nil {
				t.Fatal(err)
			}
			if row.Args == nil {
				row.Args = []string{"--pass-pipeline=" + row.Spec}
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func (row corpusRow) runLine(program string) string {
	line := "// RUN: " + program + " %s"
	for _, arg := range row.Args {
		line += " '" + strings.NewReplacer("'", `'\''`, "%", "%%", "\n", " ").Replace(arg) + "'"
	}
	return line + " | FileCheck %s\n"
}

func TestCorpusVerdicts(t *testing.T) {
	check := func(row corpusRow, program string) Summary {
		r := record(Config{})
		r.Stream("a.mlir", strings.NewReader(row.runLine(program)))
		return r.Summary
	}
	for _, row := range corpus(t, "judged", "flags") {
		if sum := check(row, "mlir-opt"); sum.Pipelines != 1 || sum.Skipped > 0 || (sum.Passed == 1) != row.OK {
			t.Errorf("%.200q, which the tool takes: %v, gives %+v", row.Args, row.OK, sum)
		}
	}
	for _, row := range corpus(t, "downstream") {
		if sum := check(row, "other-opt"); sum != (Summary{Files: 1, Pipelines: 1, Skipped: 1}) {
			t.Errorf("%.200q gives %+v", row.Args, sum)
		}
	}
}
