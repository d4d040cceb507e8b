package gen

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// userModule is a module outside this one, which so cannot reach what is internal.
type userModule struct {
	t             *testing.T
	dir           string
	imports, body strings.Builder
	comparisons   int
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (m *userModule) write(name, text string) {
	path := filepath.Join(m.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		m.t.Fatal(err)
	}
}

// add generates a package. The driver is to compare each of its passes, without
// options and with all of them, to what the catalog of the Go expression parses.
func (m *userModule) add(pkg string, c *catalog.Catalog, expression string, names ...string) {
	m.write(pkg+"/gen.go", generate(m.t, c, pkg, names...))
	fmt.Fprintf(&m.imports, "import %q\n", "user/"+pkg)
	fmt.Fprintf(&m.body, "registry = must(pipeline.NewRegistry(%s))\n", expression)
	for _, p := range nameAll(model.TableOf(c)) {
		if names != nil && !slices.Contains(names, p.Name) {
			continue
		}
		m.comparisons++
		fmt.Fprintf(&m.body, "same(registry, %s.%s, %q)\n", pkg, p.definition, p.Name)
		if len(p.options) == 0 {
			continue
		}
		m.comparisons++
		fmt.Fprintf(&m.body, "each = func() {\no := %s.%s.New()\n", pkg, p.definition)
		var given []string
		for _, o := range p.options {
			value, text := sample(pkg, o)
			if o.List || o.Kind == model.Unknown {
				value, given = value+", "+value, append(given, o.Name+"="+text)
			}
			given = append(given, o.Name+"="+text)
			fmt.Fprintf(&m.body, "o.%s.Set(%s)\n", o.field, value)
		}
		fmt.Fprintf(&m.body, "same(registry, %s.%s.With(&o), %q)\n}\neach()\n", pkg, p.definition, p.Name+"{"+strings.Join(given, " ")+"}")
	}
}

// sample returns one value for o, in Go and in a spec.
func sample(pkg string, o option) (value, text string) {
	switch {
	case o.Kind == model.Bool:
		return "false", "0"
	case o.Kind == model.Int:
		return "-16", "-0x10"
	case o.Kind == model.Uint:
		return "16", "0x10"
	case o.Kind == model.Float:
		return "0.3", "3e-1"
	case o.Kind == model.Enum:
		return pkg + "." + o.constants[0], o.Enum[0]
	case o.Kind == model.Pipeline:
		return `under("func.func", ` + pkg + ".Cse)", "func.func(cse)"
	case o.HoldsPipeline:
		const reads = "transform-preload-library{transform-library-paths=go.mod}"
		return `"` + reads + `"`, reads
	}
	return `"go.mod"`, "go.mod" // it may have to name a file
}

func TestGeneratedCodeBuildsWhatIsParsed(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the Go compiler")
	}
	root := testenv.Root(t)
	m := &userModule{t: t, dir: t.TempDir()}
	m.write("go.mod", strings.Replace(read(t, root, "go.mod"), module, "user", 1)+
		fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, root))
	m.write("go.sum", read(t, root, "go.sum"))
	m.write("driver.go", read(t, "testdata", "driver.go"))
	m.write("hostile.json", read(t, "testdata", "hostile.json"))

	m.add("all", mlir.V22(), "mlir.V22()")
	if entries := len(model.TableOf(mlir.V22()).Names()); m.comparisons <= entries {
		t.Errorf("there are %d comparisons for %d entries", m.comparisons, entries)
	}
	m.add("old", mlir.V19(), "mlir.V19()", "affine-loop-unroll")
	// From a file. The pipeline in an option of inline names a pass that is not declared.
	m.add("some", catalog.MustParse(read(t, root, "passes", "mlir", "mlir-22.json")), "mlir.V22()", "cse", "inline")
	m.add("hostile", hostile(t), `must(catalog.Load("hostile.json"))`)
	m.write("empty/gen.go", generate(t, catalog.MustParse(`{"format": 1, "tool": "t"}`), "empty"))
	m.write("run.go", fmt.Sprintf(`package main
import ("%s/passes/mlir"; "%[1]s/pipeline"; "%[1]s/pipeline/catalog"; _ "user/empty")
%s
func run() {
var registry *pipeline.Registry
var each func()
%s}`, module, &m.imports, &m.body))

	// Without inlining and optimisation, hundreds of generic types compile much sooner.
	cmd := exec.Command(testenv.Tool(t, "go"), "run", "-gcflags=user/...=-N -l", ".")
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off", "GOFLAGS=-mod=mod")
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != fmt.Sprintln(m.comparisons, "agree") {
		t.Errorf("%v\n%s", err, out)
	}
}
