package job_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/job/jobtest"
)

func parse(t testing.TB, text string) job.Pipeline {
	t.Helper()
	nodes, err := job.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return job.Pipeline{Nodes: nodes}
}

func TestCutting(t *testing.T) {
	p := parse(t, "a{x=1  y={p q} url=http://h},f<e>(b<k;l>,g(c)),d")
	for _, c := range []struct {
		got  job.Pipeline
		want string
	}{
		{p, "a{x=1 y={p q} url=http://h},f<e>(b<k;l>,g(c)),d"},
		{p.First(0), ""},
		{p.Without(0, 1).First(1), "f<e>(b<k;l>)"},
		{p.Without(0, 2), "f<e>(g(c)),d"},
		{p.Without(0, 3), "d"},
		{p.WithSteps(p.Steps()), p.String()},
		{p.WithSteps(parse(t, "f(a),f(b),any(c),any(d)").Steps()), "f(a,b),any(c),any(d)"},
		{parse(t, "a{x=1\ny z}"), "a{x=1\ny z}"}, // to the tool, x is "1\ny"
	} {
		if c.got.String() != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("builtin.module(a{x=1 y={p q}},f(b))")
	f.Add("function<eager-inv>(gvn<>,x<a;b;>)")
	f.Fuzz(func(t *testing.T, text string) {
		nodes, err := job.Parse(text)
		if err != nil {
			return
		}
		p := job.Pipeline{Nodes: nodes}
		for n := range min(len(p.Steps()), 5) {
			if got := len(p.First(n).Steps()); got != n {
				t.Fatalf("the first %d passes of %q are %d", n, text, got)
			}
		}
	})
}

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
		if got := j.CommandLine(job.Run{Pipeline: &j.Pipeline}); !strings.HasSuffix(got, want) || strings.Contains(got, "run-reproducer") {
			t.Errorf("got %s", got)
		}
	}
}
