package job_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

func TestQuoteSurvivesAShell(t *testing.T) {
	words := []string{"--p=a(b{c='d' e=\"$f\"})", "`x`;", "two\nlines", "--empty=", "", "~", "*"}
	line := job.Quote(append([]string{"printf", "%s|"}, words...)...)
	out, err := exec.Command(jobtest.Tool(t, "bash"), "-c", line).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want || strings.Contains(line, "\n") {
		t.Errorf("%s prints %q, %v", line, out, err)
	}
}

func TestPassFlagsBecomeText(t *testing.T) {
	input := jobtest.File(t, "in.mlir", "")
	j := jobtest.Open(t, "mlir-opt-22", input, "-cse", "--affine-loop-tile=tile-size=4 separate", "--convert-func-to-llvm",
		"--sparsifier=vl=4", "--mlir-print-debuginfo", "--canonicalize")
	want := "builtin.module(cse,func.func(affine-loop-tile{tile-size=4 separate}),convert-func-to-llvm,sparsifier{vl=4},canonicalize)"
	if j.Pipeline.String() != want {
		t.Errorf("got %s", j.Pipeline)
	}
}

func TestDumpRunsNoPass(t *testing.T) {
	snapshot := t.TempDir() + "/snapshot.mlir"
	j := jobtest.Open(t, "mlir-opt-22", jobtest.File(t, "in.mlir", ""), "--snapshot-op-locations=filename="+snapshot)
	dumped, err := j.Dump(context.Background(), j.Pipeline)
	if err != nil || !strings.Contains(dumped.String(), "tag=") {
		t.Errorf("got %s, %v", dumped, err)
	}
	if _, err := os.Stat(snapshot); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the pass has run: %v", err)
	}
}

func TestReproducerAsSaved(t *testing.T) {
	const text = "module {}\n\n{-#\n  external_resources: {\n    mlir_reproducer: {\n" +
		"      pipeline: \"builtin.module(cse, print-ir{label=\\22a b\\22})\",\n" +
		"      disable_threading: true,\n      verify_each: false\n    }\n  }\n#-}\n"
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		j := jobtest.Open(t, "mlir-opt-22", "--run-reproducer", jobtest.File(t, "r.mlir", saved))
		want := `--mlir-disable-threading --verify-each=false --pass-pipeline='builtin.module(cse,print-ir{label="a b"})'`
		if got := j.CommandLine(&j.Pipeline, ""); !strings.HasSuffix(got, want) || strings.Contains(got, "run-reproducer") {
			t.Errorf("got %s", got)
		}
	}
}
