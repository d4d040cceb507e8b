package agreement

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func registryOf(c pipeline.Source) *pipeline.Registry {
	registry, err := pipeline.NewRegistry(c)
	if err != nil {
		panic(err)
	}
	return registry
}

var upstream = sync.OnceValue(func() *pipeline.Registry { return registryOf(mlir.V22()) })

// tool is a program that runs in a scratch folder, because some passes write files.
type tool struct {
	path, dir string
	registry  *pipeline.Registry // what we know of it
	verdicts  map[string]verdict // of the specs that judgeAll was given
}

func newTool(t *testing.T, name string) tool {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts the real tool")
	}
	return tool{path: testenv.Tool(t, name), dir: t.TempDir(), registry: upstream(), verdicts: map[string]verdict{}}
}

// newRelease returns mlir-opt of a major release, with the passes of a catalog.
func newRelease(t *testing.T, release int, c pipeline.Source) tool {
	t.Helper()
	m := newTool(t, testenv.MLIROpt(t, release))
	m.registry = registryOf(c)
	return m
}

func (m tool) start(t *testing.T, limit time.Duration, input string, args ...string) process.Result {
	t.Helper()
	result, err := process.Run(context.Background(), process.Command{
		Path: m.path, Args: args, Dir: m.dir, Env: process.NoBacktrace(), Stdin: strings.NewReader(input), Timeout: limit,
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (m tool) run(t *testing.T, input string, args ...string) (stdout, stderr string, ok bool) {
	t.Helper()
	result := m.start(t, time.Minute, input, args...)
	if result.How == process.Hung {
		t.Fatalf("%s %q does not end", m.path, args)
	}
	return string(result.Stdout), string(result.Stderr), result.OK()
}

// verdict is what mlir-opt makes of a pipeline. It prints a dump exactly when it
// accepts the text.
type verdict struct{ dump, complaint string }

func (v verdict) accepts() bool { return v.dump != "" }

// judge has the pipeline built but not run: it does not fit the input's operation.
func (m tool) judge(t *testing.T, spec string) verdict {
	t.Helper()
	if known, ok := m.verdicts[spec]; ok {
		return known
	}
	_, stderr, _ := m.run(t, unfitInput, append([]string{"--pass-pipeline=" + spec}, onlyBuild...)...)
	return verdictOf(stderr)
}

const unfitInput = `"zz.zz"() : () -> ()`

var onlyBuild = []string{"--dump-pass-pipeline", "--allow-unregistered-dialect", "--no-implicit-module"}

// judgeAll gets the verdicts on many specs from few starts, for judge to return. Each
// spec is a reproducer in one split input, and the tool reads a reproducer's pipeline
// with the function that reads --pass-pipeline. A spec that aborts it is left to judge.
func (m tool) judgeAll(t *testing.T, specs []string) {
	t.Helper()
	const (
		batch     = 100 // the rest of a batch is written again after each abort
		separator = "\n// -----\n"
		end       = "zz_end" // no operation, so the tool complains of it after each spec
	)
	for len(specs) > 0 {
		var input strings.Builder
		count := min(len(specs), batch)
		for _, spec := range specs[:count] {
			fmt.Fprintf(&input, "%s\n{-# external_resources: {mlir_reproducer: {pipeline: %s}} #-}", unfitInput, literal(spec))
			input.WriteString(separator + end + separator)
		}
		result := m.start(t, time.Minute, input.String(), append([]string{"--split-input-file", "--run-reproducer"}, onlyBuild...)...)
		answers := strings.Split(string(result.Stderr), "custom op '"+end+"' is unknown")
		answers = answers[:len(answers)-1]
		for i, answer := range answers {
			m.verdicts[specs[i]] = verdictOf(answer)
		}
		if result.How == process.Hung {
			if len(answers) == count {
				t.Fatalf("%s does not end after its last spec", m.path)
			}
			// pipeopt must refuse the spec, for that or for an earlier mistake.
			m.verdicts[specs[len(answers)]] = verdict{complaint: "the tool never ends"}
		}
		specs = specs[min(len(answers)+1, count):]
	}
}

// literal returns text as a string of MLIR's IR.
func literal(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&out, `\%02X`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}

func (m tool) judgeFlags(t *testing.T, args []string) verdict {
	t.Helper()
	_, stderr, _ := m.run(t, "", append([]string{"--dump-pass-pipeline"}, args...)...)
	return verdictOf(stderr)
}

func verdictOf(stderr string) verdict {
	_, dump, found := strings.Cut(stderr, " passes:\n")
	if !found {
		return verdict{complaint: stderr}
	}
	// Since release 21 the outer anchor closes in the first column; before, a dump is one line.
	closer := ")\n"
	if strings.HasPrefix(dump[strings.IndexByte(dump, '(')+1:], "\n") {
		closer = "\n)"
	}
	if end := strings.Index(dump, closer); end >= 0 {
		dump = dump[:end+len(closer)]
	}
	return verdict{dump: dump}
}

// codeOf returns the code of the first error, or "" if err is nil.
func codeOf(t *testing.T, err error) string {
	t.Helper()
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		return invalid.Diagnostics[0].Code
	}
	if err != nil {
		t.Fatalf("not a *diag.Error: %v", err)
	}
	return ""
}

func readRows[Row any](t *testing.T, path string) []Row {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var rows []Row
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var row Row
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", path)
	}
	return rows
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
