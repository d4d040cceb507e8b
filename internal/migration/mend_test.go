package migration_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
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
	{19, 20, "half", "math-legalize-to-f32", "math-extend-to-supported-types", "cse"},
	{
		19, 20, "branch", "convert-func-to-llvm,reconcile-unrealized-casts",
		"convert-func-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts", "convert-func-to-llvm,reconcile-unrealized-casts",
	},
	{20, 21, "recompute", fusion + "{fusion-maximal})", fusion + "{maximal})", fusion + ")"},
	{20, 21, "recompute", fusion + "{fusion-compute-tolerance=9})", fusion + "{compute-tolerance=9})", fusion + ")"},
	{
		20, 21, "producer", fusion + "{fusion-fast-mem-space=2 fusion-local-buf-threshold=1})",
		fusion + "{fast-mem-space=2 local-buf-threshold=1})", fusion + "{fast-mem-space=2})",
	},
	{20, 21, "loop", "func.func(affine-data-copy-generate)", "func.func(affine-data-copy-generate{generate-dma=true})", "func.func(affine-data-copy-generate)"},
	{20, 21, "gpu", "rocdl-attach-target{O=3}", "rocdl-attach-target{abi=500 O=3}", "rocdl-attach-target{O=3}"},
	{21, 22, "gpu", "nvvm-attach-target{}", "nvvm-attach-target{features=+ptx60}", "nvvm-attach-target"},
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
		Release: *builtIn(max(to, 19)),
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

func compile(t *testing.T, release int, input string, args ...string) string {
	t.Helper()
	result, err := process.Run(context.Background(), process.Command{
		Path: testenv.MLIROpt(t, release), Args: args, Dir: t.TempDir(), Stdin: strings.NewReader(input), Timeout: time.Minute,
	})
	if err != nil || !result.OK() {
		t.Fatalf("release %d with %q: %v\n%s\n%s", release, args, err, result.Stderr, input)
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
		22: {"mesh.mesh", "shard.grid", "mesh.", "shard.", "[#nvvm.target]", `[#nvvm.target<features = "+ptx60">]`},
	}[release]...).Replace(ir)
}

func TestMendedTextGivesTheNewToolTheOldResult(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/inputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	inputs := map[string]string{}
	for _, file := range archive.Files {
		inputs[file.Name] = string(file.Data)
	}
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
	for _, job := range migration.AllJobChanges {
		if job.CertainBefore != "" && !tried(job.Last, []string{job.Pass, job.CertainBefore}, strings.Join(job.Add, ",")) {
			t.Errorf("no case tries %+v", job)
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
		"-convert-func-to-llvm -reconcile-unrealized-casts":      "-convert-func-to-llvm -convert-arith-to-llvm -convert-cf-to-llvm -reconcile-unrealized-casts",
		"--nvvm-attach-target":                                   "--nvvm-attach-target=features=+ptx60",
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
		"func-bufferize":                   "`one-shot-bufferize`",
		"tensor-bufferize":                 "`one-shot-bufferize`",
		"func.func(buffer-deallocation)":   "`buffer-deallocation-pipeline`",
		"arith-int-narrowing":              "`arith-int-range-narrowing` takes its place",
		"spv.module(cse)":                  "`spirv.module`",
		`symbol-privatize{exclude="g, f"}`: "treat quotes, braces and white space in a value differently",
	} {
		got, left := fix(t, 19, 22, "a.pipeline", inModule(old))
		if got != inModule(old) || len(left) == 0 || !strings.Contains(left[0].Hint, hint) {
			t.Errorf("%s becomes %s, with %v", old, got, left)
		}
	}
}
