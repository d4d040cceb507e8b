//go:build unix

package probe_test

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// script writes a shell script, with a name that a shell would trip over. Tests that
// call it are not parallel: a file cannot be run while a forked child has it open.
func script(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my opt; $x")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// variant is the real mlir-opt-22 behind a script.
type variant struct {
	release int      // if not 22
	keep    []string // the only entries that its help lists
	help    []string // replacements in the help: old, new, old, new...
	cases   string   // branches of a shell `case` on the arguments
}

func (v variant) program(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts the real tool")
	}
	tool := testenv.MLIROpt(t, cmp.Or(v.release, 22))
	full, err := exec.Command(tool, "--help").Output()
	if err != nil {
		t.Fatal(err)
	}
	var help strings.Builder
	keep := true
	for _, line := range strings.SplitAfter(string(full), "\n") {
		if name, ok := strings.CutPrefix(line, "      --"); ok {
			keep = slices.Contains(v.keep, strings.Fields(name)[0])
		} else if strings.HasPrefix(line, "  -") || strings.HasPrefix(line, "    Pass") {
			keep = true
		}
		if keep {
			help.WriteString(line)
		}
	}
	text := help.String()
	for pair := range slices.Chunk(v.help, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the help lacks %q", pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	path := script(t, "case \"$*\" in\n"+v.cases+"\n--help) exec cat \"$0.help\";;\n--list-passes) exit;;\n--help-hidden) echo '  --verify-each - v'; exit;;\nesac\nexec '"+tool+"' \"$@\"")
	if err := os.WriteFile(path+".help", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// imported is the result of an import, as a user would load it.
type imported struct {
	*catalogfile.Table
	t        *testing.T
	problems string
}

func importOf(t *testing.T, program string, config probe.Config) imported {
	t.Helper()
	result, err := probe.Import(context.Background(), program, config)
	if err != nil {
		t.Fatal(err)
	}
	table, err := catalogfile.Decode(result.Encode(true), "import")
	if err != nil {
		t.Fatal(err)
	}
	im := imported{Table: table, t: t}
	for _, d := range result.Problems {
		im.problems += d.Message + "\n"
	}
	return im
}

func encoded(e *model.Entry) string {
	return catalogfile.Contents{Entries: []*model.Entry{e}}.Encode(false)
}

func (im imported) wantAsBuiltIn(names ...string) {
	im.t.Helper()
	for _, name := range names {
		if e := im.Lookup(name); e == nil {
			im.t.Errorf("%s is missing", name)
		} else if encoded(e) != encoded(model.TableOf(mlir.V22()).Lookup(name)) {
			im.t.Errorf("%s differs from the built-in one:\n%s", name, encoded(e))
		}
	}
}

func (im imported) wantUnknown(pass string, options ...string) {
	im.t.Helper()
	for _, name := range options {
		if f := im.Lookup(pass).Lookup(name); f.Kind != model.Unknown || f.ToolDefault.Present {
			im.t.Errorf("%s{%s} is %+v, want it unknown", pass, name, f)
		}
	}
}

func (im imported) wantProblems(lines ...string) {
	im.t.Helper()
	for _, line := range lines {
		if !strings.Contains(im.problems, line) {
			im.t.Errorf("no warning says %q:\n%s", line, im.problems)
		}
	}
	if lines == nil && im.problems != "" {
		im.t.Errorf("unexpected warnings:\n%s", im.problems)
	}
}

// bystanders have every common kind of option, anchor and scheduling between them.
var bystanders = []string{"affine-loop-fusion", "affine-loop-unroll", "buffer-deallocation-pipeline", "cse", "inline"}

func TestImportKeepsHelpReportsProgressAndCleansUp(t *testing.T) {
	program := variant{keep: bystanders, cases: `*) touch litter; [ "$1" = --help ] && exec cat "$0.help"; [ "$1" = --list-passes ] && exit;;`}.program(t)
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	var seen []probe.Progress
	im := importOf(t, program, probe.Config{Progress: func(p probe.Progress) { seen = append(seen, p) }})

	im.wantProblems()
	im.wantAsBuiltIn(bystanders...)
	if !slices.Equal(im.Names(), bystanders) || im.Program() != filepath.Base(program) || !slices.Contains(slices.Sorted(maps.Keys(im.FlagKinds())), "verify-each") {
		t.Errorf("the names are %v, the program is %q, and there are %d flags", im.Names(), im.Program(), len(slices.Sorted(maps.Keys(im.FlagKinds()))))
	}
	if e := im.Lookup("inline"); e.Help == "" || e.Fields[0].Help == "" {
		t.Error("the help is lost")
	}
	if last := seen[len(seen)-1]; seen[0].Step != 1 || last.Step != last.Steps || last.Starts != len(seen) {
		t.Errorf("the progress is %v", seen)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("the import left %v", left)
	}
	if _, err := os.Stat("litter"); err == nil {
		t.Error("the tool ran in the working folder")
	}
}

func TestImportGoesOnAfterACrash(t *testing.T) {
	im := importOf(t, variant{
		keep:  append([]string{"affine-loop-tile", "nvvm-attach-target", "test-options-pass-pipeline"}, bystanders...),
		cases: `*affine-loop-tile*|*test-options-pass-pipeline*|*"{l="*|*"{chip="*) ulimit -c 0; kill -SEGV $$;;`,
	}.program(t), probe.Config{})

	im.wantAsBuiltIn(bystanders...)
	im.wantUnknown("affine-loop-tile", "tile-size", "tile-sizes", "separate")
	im.wantUnknown("test-options-pass-pipeline", "list", "string", "enum")
	im.wantUnknown("nvvm-attach-target", "chip")
	im.wantProblems("`affine-loop-tile`: its nesting is unknown: the tool crashed",
		"`nvvm-attach-target{chip}`: its type is unknown: given a value, the tool crashed")
	if !im.Lookup("affine-loop-tile").NoFlagForm || !im.Lookup("test-options-pass-pipeline").NoFlagForm {
		t.Error("an entry of unknown nesting has a flag form")
	}
	if e := im.Lookup("nvvm-attach-target"); e.Lookup("triple").Kind != model.String || e.Lookup("chip").Host == nil {
		t.Errorf("one crash cost more than one type:\n%s", encoded(e))
	}
}

func TestImportGoesOnAfterAHang(t *testing.T) {
	program := variant{
		keep:  []string{"affine-loop-tile", "inline", "sparsifier"},
		cases: `*affine-loop-tile*|*sparsifier*) sleep 600 & echo $! >>"$0.sleepers"; wait;;`,
	}.program(t)
	im := importOf(t, program, probe.Config{Timeout: 3 * time.Second})

	im.wantAsBuiltIn("inline")
	im.wantUnknown("affine-loop-tile", "tile-size", "tile-sizes")
	im.wantUnknown("sparsifier", "vl")
	im.wantProblems("`affine-loop-tile`: its nesting and the types of its options are unknown: the tool did not end within 3s", "`sparsifier`: its nesting")
	// The batch of both passes, the pass alone, and the pipeline.
	if sleepers := wantEnded(t, program+".sleepers"); sleepers != 3 {
		t.Errorf("the import waited for the time limit %d times", sleepers)
	}
}

// wantEnded checks that none of the processes in a file still runs, and counts them.
func wantEnded(t *testing.T, path string) int {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	ids := strings.Fields(string(data))
	for _, id := range ids {
		// A process that has ended has no command line, even before it is reaped.
		if command, _ := os.ReadFile("/proc/" + id + "/cmdline"); strings.HasPrefix(string(command), "sleep") {
			t.Errorf("the process %s outlives the import", id)
		}
	}
	return len(ids)
}

func TestCancellingEndsTheImportAndItsProcesses(t *testing.T) {
	program := script(t, `sleep 600 & echo $! >"$0.new"; mv "$0.new" "$0.sleepers"; wait`)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		for ctx.Err() == nil {
			if _, err := os.Stat(program + ".sleepers"); err == nil {
				cancel()
			}
			time.Sleep(time.Millisecond)
		}
	}()
	if _, err := probe.Import(ctx, program, probe.Config{Timeout: time.Hour}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	wantEnded(t, program+".sleepers")
}

func TestDescriptionOfSeveralLinesIsNoRow(t *testing.T) {
	const prose = "\n      - a bullet - with a dash\nOther Options:\n  -x - y\n        --fake - no option\n      --nor - a pass\n"
	row := "\n        --compute-tolerance="
	im := importOf(t, variant{keep: bystanders, help: []string{row, prose + row}}.program(t), probe.Config{})
	im.wantProblems()
	im.wantAsBuiltIn(bystanders...)
	if !slices.Equal(im.Names(), bystanders) {
		t.Errorf("the names are %v", im.Names())
	}
}

// An author can have --help print any word for an option's type.
func TestRelabelledOptionIsUnknown(t *testing.T) {
	im := importOf(t, variant{
		keep: []string{"canonicalize", "gpu-lower-to-nvvm-pipeline", "print-ir", "snapshot-op-locations"},
		help: []string{
			"--max-iterations=<long>", "--max-iterations=<number>", "--opt-level=<int>", "--opt-level=<number>",
			"--label=<string>", "--label=<ulong>", "--tag=<string>", "--tag=<number>", "--filename=<string>", "--filename=<filename>",
		},
	}.program(t), probe.Config{})
	im.wantUnknown("canonicalize", "max-iterations")
	im.wantUnknown("gpu-lower-to-nvvm-pipeline", "opt-level")
	im.wantUnknown("print-ir", "label")
	im.wantUnknown("snapshot-op-locations", "tag", "filename")
}

func TestToolWithoutPassesGivesAnEmptyCatalog(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts the real tool")
	}
	tool, err := filepath.EvalSymlinks(testenv.Tool(t, "mlir-opt-22"))
	if err != nil {
		t.Fatal(err)
	}
	im := importOf(t, testenv.Tool(t, filepath.Join(filepath.Dir(tool), "mlir-minimal-opt")), probe.Config{})
	im.wantProblems("lists no passes")
	if len(im.Names()) > 0 || !slices.Equal(im.Dialects(), []string{"builtin"}) {
		t.Errorf("the names are %v and the dialects %v", im.Names(), im.Dialects())
	}
}

func TestImportInheritsMarks(t *testing.T) {
	old := catalog.MustParse(`{"format": 1, "tool": "old", "passes": [
		{"name": "print-ir", "options": [{"name": "label", "type": "string", "file": true, "host": ["here"]}]},
		{"name": "nvvm-attach-target", "options": [
			{"name": "chip", "type": "string", "host": ["auto", "native"]},
			{"name": "l", "type": "string"},
			{"name": "module", "type": "unknown", "holds_pipeline": true},
			{"name": "O", "type": "string", "file": true, "host": ["00", "best"]},
			{"name": "gone", "type": "string", "file": true}]},
		{"name": "removed", "options": [{"name": "marked", "type": "string", "file": true}, {"name": "plain", "type": "string"}]}]}`)
	im := importOf(t, variant{keep: []string{"nvvm-attach-target", "print-ir"}}.program(t),
		probe.Config{Marks: []model.Table{model.TableOf(old)}})

	nvvm := im.Lookup("nvvm-attach-target")
	if label := im.Lookup("print-ir").Lookup("label"); !label.File || !slices.Equal(label.Host, []string{"here"}) {
		t.Errorf("label is %+v", label)
	}
	if !nvvm.Lookup("l").File || !nvvm.Lookup("module").HoldsPipeline || nvvm.Lookup("triple").File ||
		!slices.Equal(nvvm.Lookup("chip").Host, []string{"auto", "native"}) || !slices.Equal(nvvm.Lookup("O").Host, []string{"0"}) {
		t.Errorf("the marks are wrong:\n%s", encoded(nvvm))
	}
	im.wantProblems("{O}`: its mark `file` is dropped", "{O}`: its mark `host` for `best` is dropped",
		"`nvvm-attach-target{gone}`: it was marked", "`removed{marked}`: it was marked")
	if n := strings.Count(im.problems, "\n"); n != 4 {
		t.Errorf("there are %d warnings:\n%s", n, im.problems)
	}
}

func wantNoTool(t *testing.T, program string, timeout time.Duration, want string) {
	t.Helper()
	_, err := probe.Import(context.Background(), program, probe.Config{Timeout: timeout})
	var invalid *diag.Error
	if !errors.As(err, &invalid) || invalid.Diagnostics[0].Code != probe.NotATool || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}

func TestProgramThatIsNoTool(t *testing.T) {
	const pretend = `[ "$1" = --help ] && echo --dump-pass-pipeline; `
	for i, c := range []struct{ body, want string }{
		{"", "does not list `--dump-pass-pipeline`"},
		{"cat; exit 1", "does not list"},
		{"echo 'libMLIR.so: not found' >&2; exit 127", "ended with status 127 after saying `libMLIR.so: not found`"},
		{pretend + "ulimit -c 0; kill -ABRT $$", "asked for its `--help`, it crashed"},
		{"exec yes", "printed more than 16 MiB"},
		{pretend + `printf 'no \033[2J' >&2`, "asked to dump an empty pipeline, it said `no \\x1b[2J`"},
		{pretend + "echo 'Pass Manager with ' >&2", "asked for its `--version`"},
	} {
		t.Run(strconv.Itoa(i), func(t *testing.T) { wantNoTool(t, script(t, c.body), 0, c.want) })
	}
	t.Run("hangs", func(t *testing.T) {
		wantNoTool(t, script(t, "sleep 600"), 50*time.Millisecond, "did not end within 50ms")
	})
	t.Run("LLVM's llc", func(t *testing.T) { wantNoTool(t, testenv.Tool(t, "llc-22"), 0, "does not list") })
	t.Run("no program", func(t *testing.T) {
		path := script(t, "")
		if err := os.WriteFile(path, []byte("just text"), 0o700); err != nil {
			t.Fatal(err)
		}
		wantNoTool(t, path, 0, "could not be run")
	})
}

func TestUnknownProgramIsOnlyAskedForHelp(t *testing.T) {
	program := script(t, `echo "$@" >>"$0.log"`)
	wantNoTool(t, program, 0, "is not a tool built on mlir-opt")
	if log, _ := os.ReadFile(program + ".log"); string(log) != "--help\n" {
		t.Errorf("it was run with %q", log)
	}
}
