package migration_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// mend is a pipeline for one release, and what `check --fix` makes of it for the next.
type mend struct {
	from, to  int
	input     string
	old, want string
	unlike    string // a pipeline that gives the new tool another result, so that the input shows the mend
}

const fusion = "func.func(affine-loop-fusion"

var mends = []mend{
	{16, 17, "dim", "convert-memref-to-llvm", "finalize-memref-to-llvm", "cse"},
	{16, 17, "parallel", "scf-parallel-loop-collapsing{collapsed-indices-0=0,1}", "test-scf-parallel-loop-collapsing{collapsed-indices-0=0,1}", "cse"},
	{17, 19, "blocks", "canonicalize{region-simplify=true}", "canonicalize{region-simplify=aggressive}", "canonicalize"},
	{17, 19, "blocks", "canonicalize{region-simplify=0}", "canonicalize{region-simplify=disabled}", "canonicalize"},
	{17, 19, "dim", "finalize-memref-to-llvm{use-opaque-pointers}", "finalize-memref-to-llvm", "cse"},
	{17, 19, "branch", "convert-func-to-llvm{use-opaque-pointers=1 index-bitwidth=32}", "convert-func-to-llvm{index-bitwidth=32}", "cse"},
	{20, 21, "recompute", fusion + "{fusion-maximal})", fusion + "{maximal})", fusion + ")"},
	{20, 21, "recompute", fusion + "{fusion-compute-tolerance=9})", fusion + "{compute-tolerance=9})", fusion + ")"},
	{
		20, 21, "producer", fusion + "{fusion-fast-mem-space=2 fusion-local-buf-threshold=1})",
		fusion + "{fast-mem-space=2 local-buf-threshold=1})", fusion + "{fast-mem-space=2})",
	},
	{20, 21, "loop", "func.func(affine-data-copy-generate)", "func.func(affine-data-copy-generate{generate-dma=true})", "func.func(affine-data-copy-generate)"},
	{20, 21, "gpu", "rocdl-attach-target{O=3}", "rocdl-attach-target{abi=500 O=3}", "rocdl-attach-target{O=3}"},
	{21, 22, "sharded", "func.func(mesh-spmdization)", "func.func(shard-partition)", "cse"},
	{21, 22, "rank", "convert-mesh-to-mpi", "convert-shard-to-mpi", "cse"},
	{21, 22, "depthwise", "linalg-named-op-conversion", "simplify-depthwise-conv", "cse"},
	{21, 22, "loop", "func.func(affine-loop-unroll{unroll-full})", "func.func(affine-loop-unroll{unroll-factor=-1})", "func.func(affine-loop-unroll{unroll-full-threshold=1})"},
	{21, 22, "loop", "func.func(affine-loop-unroll{unroll-factor=2 unroll-full=false})", "func.func(affine-loop-unroll{unroll-factor=2})", "func.func(affine-loop-unroll)"},
	{21, 22, "contract", "convert-vector-to-llvm{vector-contract-lowering=matmul}", "convert-vector-to-llvm{vector-contract-lowering=llvmintr}", "convert-vector-to-llvm"},
	{21, 22, "transpose", "convert-vector-to-llvm{vector-transpose-lowering=flat}", "convert-vector-to-llvm{vector-transpose-lowering=llvmintr}", "convert-vector-to-llvm"},
}

func inModule(passes string) string { return "builtin.module(" + passes + ")" }

func builtIn(number int) *release.Release {
	name := fmt.Sprint("mlir-", number)
	c, ok := mlir.Lookup(name)
	if !ok {
		return nil
	}
	r := builtin.Release(name, c)
	return &r
}

// fix returns a file as `check --fix` leaves it, and what is still reported.
func fix(t *testing.T, from, to int, name, text string) (string, []diag.Diagnostic) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var left []diag.Diagnostic
	lint.New(lint.Config{
		Grammar: syntax.GrammarOf(pipeline.Registry{}),
		Shelf:   builtin.Shelf(),
		Release: *builtIn(to),
		From:    builtIn(from),
		Mend: func(m lint.Mended) (bool, error) {
			text = string(m.After)
			return true, nil
		},
		Silenced: func(diag.Diagnostic) bool { return false },
		Report:   func(d diag.Diagnostic) { left = append(left, d) },
		Skip:     func(lint.Skip) {},
	}).Path(path)
	return text, left
}

func start(t *testing.T, release int, input string, args ...string) process.Result {
	t.Helper()
	result, err := process.Run(context.Background(), process.Command{
		Path: testenv.MLIROpt(t, release), Args: args, Dir: t.TempDir(), Stdin: strings.NewReader(input), Timeout: time.Minute,
		Env: process.NoBacktrace(),
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func compile(t *testing.T, release int, input string, args ...string) string {
	t.Helper()
	result := start(t, release, input, args...)
	if !result.OK() {
		t.Fatalf("release %d with %q:\n%s\n%s", release, args, result.Stderr, input)
	}
	return string(result.Stdout)
}

// respell makes the changes to IR that a release brought whatever the pipeline. A target
// attribute leaves out what has the default of its own release, so that is written in.
func respell(release int, ir string) string {
	return strings.NewReplacer(map[int][]string{
		17: {"ptr<f32>", "ptr"},
		19: {` attributes {llvm.data_layout = ""}`, ""},
		21: {"#rocdl.target<O = 3>", `#rocdl.target<O = 3, abi = "500">`},
		22: {"mesh.mesh", "shard.grid", "mesh.", "shard."},
	}[release]...).Replace(ir)
}

func readInputs(t *testing.T) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/inputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	inputs := map[string]string{}
	for _, file := range archive.Files {
		inputs[file.Name] = string(file.Data)
	}
	return inputs
}

func TestMendedTextGivesTheNewToolTheOldResult(t *testing.T) {
	inputs := readInputs(t)
	for _, m := range mends {
		t.Run(m.old, func(t *testing.T) {
			t.Parallel()
			mended, left := fix(t, m.from, m.to, "a.pipeline", inModule(m.old))
			if mended != inModule(m.want) || left != nil {
				t.Fatalf("it is mended to %s, with %v", mended, left)
			}
			if testing.Short() {
				t.Skip("the rest starts real tools")
			}
			// The new tool prints both results, so that its printer makes no difference.
			before := compile(t, m.from, inputs[m.input], "--pass-pipeline="+inModule(m.old))
			before = compile(t, m.to, respell(m.to, before))
			input := respell(m.to, inputs[m.input])
			if after := compile(t, m.to, input, "--pass-pipeline="+mended); after != before {
				t.Errorf("release %d gives\n%s\nand %d gives\n%s", m.from, before, m.to, after)
			}
			if compile(t, m.to, input, "--pass-pipeline="+inModule(m.unlike)) == before {
				t.Errorf("the input does not tell the mend from %s", m.unlike)
			}
		})
	}
}

func TestEveryAutomaticMendIsTried(t *testing.T) {
	tried := func(from int, inOld []string, inNew string) bool {
		return slices.ContainsFunc(mends, func(m mend) bool {
			lacks := func(word string) bool { return !strings.Contains(m.old, word) }
			return (from == 0 || m.from == from) && !slices.ContainsFunc(inOld, lacks) && strings.Contains(m.want, inNew)
		})
	}
	for _, row := range migration.Migrations {
		if row.Certain && !tried(row.Last, []string{row.Pass, row.Option}, row.New) {
			t.Errorf("no case tries %+v", row)
		}
	}
	for changed, certain := range migration.ChangedDefaults {
		if certain && !tried(0, []string{changed.Pass}, changed.Option+"=") {
			t.Errorf("no case tries the default of %v", changed)
		}
	}
}

func TestMendsOfFlags(t *testing.T) {
	for old, want := range map[string]string{
		"--affine-loop-fusion=fusion-maximal --mesh-spmdization": "--affine-loop-fusion=maximal --shard-partition",
		"--rocdl-attach-target='O=3'":                            "--rocdl-attach-target='abi=500 O=3'",
	} {
		if got, _ := fix(t, 19, 22, "a.mlir", "// RUN: mlir-opt %s "+old+"\n"); got != "// RUN: mlir-opt %s "+want+"\n" {
			t.Errorf("%s is mended to %s", old, got)
		}
	}
}

func TestWhatIsNotCertainIsOnlyReported(t *testing.T) {
	for old, hint := range map[string]string{
		"func.func(affine-loop-unroll{unroll-full unroll-factor=2})": "write `unroll-factor=-1`",
		"func.func(affine-loop-unroll{unroll-full=yes})":             "write `unroll-factor=-1`",
		"func.func(affine-loop-unroll{unroll-full=1 unroll-full=0})": "write `unroll-factor=-1`",
		"func.func(affine-loop-fusion{fusion-maximal=0 maximal})":    "its new name is `maximal`",
		"convert-func-to-llvm": "add `convert-arith-to-llvm` and `convert-cf-to-llvm`",
		"convert-func-to-llvm{index-bitwidth=32},reconcile-unrealized-casts": "add `convert-arith-to-llvm`",
		"finalize-memref-to-llvm{use-opaque-pointers=0}":                     "typed pointers are gone",
		"convert-func-to-llvm,reconcile-unrealized-casts":                    "add `convert-arith-to-llvm`",
		"nvvm-attach-target":                  "`features=+ptx60`",
		"math-legalize-to-f32":                "`f80` and `f128`",
		"convert-vector-to-llvm":              "add `convert-ub-to-llvm`",
		"gpu.module(convert-gpu-to-llvm-spv)": "`use-64bit-index`",
		"tosa-validate{profile=bi}":           "`pro_int`",
		"scf-bufferize":                       "function-boundary-type-conversion=identity-layout-map",
		"func-bufferize":                      "`one-shot-bufferize{",
		"tensor-bufferize":                    "`one-shot-bufferize{",
		"func.func(buffer-deallocation)":      "`buffer-deallocation-pipeline`",
		"arith-int-narrowing":                 "`arith-int-range-narrowing` takes its place",
		"spv.module(cse)":                     "`spirv.module`",
		`symbol-privatize{exclude="g, f"}`:    "treat quotes, braces and white space in a value differently",
	} {
		got, left := fix(t, 19, 22, "a.pipeline", inModule(old))
		if got != inModule(old) || len(left) == 0 || !strings.Contains(left[0].Hint, hint) {
			t.Errorf("%s becomes %s, with %v", old, got, left)
		}
	}
}

// opsIn returns the names of the operations in generic IR, in order.
func opsIn(release int, ir []byte) string {
	return strings.Join(regexp.MustCompile(`"[a-z_]+\.[\w.]+"\(`).FindAllString(respell(release, string(ir)), -1), " ")
}

// Where the old tool takes a kind of IR, the mended text must do the same to it. A release may
// change a pass in other ways, so only whether it works and whether it acts are compared.
func TestMendsHoldOnEveryKindOfIR(t *testing.T) {
	testenv.Lengthy(t)
	for name, input := range readInputs(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := func(release int, input, passes string) process.Result {
				return start(t, release, input, "--mlir-print-op-generic", "--pass-pipeline="+inModule(passes))
			}
			unchanged := map[int]process.Result{}
			for _, release := range []int{16, 17, 19, 20, 21, 22} {
				unchanged[release] = run(release, respell(release, input), "")
			}
			for _, m := range mends {
				if !unchanged[m.from].OK() || !unchanged[m.to].OK() {
					continue
				}
				before := run(m.from, respell(m.from, input), m.old)
				if !before.OK() {
					continue
				}
				after := run(m.to, respell(m.to, input), m.want)
				acts := func(release int, result process.Result) bool {
					return opsIn(release, result.Stdout) != opsIn(release, unchanged[release].Stdout)
				}
				if !after.OK() || acts(m.from, before) != acts(m.to, after) {
					t.Errorf("%s gives\n%s\nbut %s gives\n%s%s", m.old, before.Stdout, m.want, after.Stdout, after.Stderr)
				}
			}
		})
	}
}
