package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const sum = "2.096128e+06" // see testdata/sum.mlir

func TestCompileAndRun(t *testing.T) {
	p := newProject(t)
	for _, c := range []struct {
		flags   []string
		vectors string
	}{
		{nil, ""},
		{[]string{"-vectorize", "-tile-sizes", "16,16"}, "vector<8xf32>"},
		{[]string{"-spec", "lower<vectorize vector-size=4 tile-sizes=5,7 unroll=2>", "-schedule", p.schedule}, "vector<4xf32>"},
	} {
		for _, verdict := range []string{"miss", "hit"} {
			p.expect(verdict, append(c.flags, "-o", p.path(verdict))...)
			code := p.read(p.path(verdict))
			p.expectResult(code, sum)
			if strings.Contains(code, "vector<") != (c.vectors != "") || !strings.Contains(code, c.vectors) {
				t.Errorf("%q: want the vector type %q in\n%s", c.flags, c.vectors, code)
			}
		}
	}
}

func TestHitRunsNoTool(t *testing.T) {
	p := newProject(t)
	wrapper := p.wrapper("echo ran >>log")
	p.expect("miss", "-tool", wrapper, "-tool-id", "1")
	p.expect("hit", "-tool", wrapper, "-tool-id", "1")
	p.expect("miss", "-tool", wrapper, "-tool-id", "2")
	if log := p.read(p.path("log")); log != "ran\nran\n" {
		t.Errorf("the tool's log is %q, want two runs", log)
	}
}

// expectMiss expects a miss that is explained by a change of the subject.
func (p project) expectMiss(subject string, flags ...string) string {
	p.Helper()
	output, explanation := p.expect("miss", flags...)
	if !strings.Contains(explanation, subject) {
		p.Errorf("the explanation does not name %q:\n%s", subject, explanation)
	}
	return output
}

func TestChangedOptionMisses(t *testing.T) {
	p := newProject(t)
	if _, explanation := p.expect("miss", "-vectorize"); !strings.Contains(explanation, "no earlier run") {
		t.Errorf("the first build is explained as\n%s", explanation)
	}
	p.expectMiss("vector-size", "-vectorize", "-vector-size=16")
}

func TestChangedInputMisses(t *testing.T) {
	p := newProject(t)
	p.expect("miss")
	p.edit(p.kernel, "dense<0.0>", "dense<2.0>")
	p.expectResult(p.expectMiss(`part "input"`), "2.096130e+06")

	p.kernel = p.write("moved.mlir", p.read(p.kernel))
	if got, _ := p.expect("hit"); got != p.fresh(point{}) {
		t.Error("the hit for a moved input is not what a fresh compile gives")
	}
}

func TestChangedScheduleMisses(t *testing.T) {
	p := newProject(t)
	before, _ := p.expect("miss", "-schedule", p.schedule)
	p.edit(p.schedule, "[1, 0]", "[0, 1]")
	after := p.expectMiss("schedule.mlir", "-schedule", p.schedule)
	if after == before || after != p.fresh(point{schedule: p.schedule}) {
		t.Error("the output does not follow the schedule")
	}
}

func TestChangedToolMissesAndMovedToolHits(t *testing.T) {
	p := newProject(t)
	p.expect("miss")

	// A second installation: a copy of the program, with links to the libraries.
	program, err := filepath.EvalSymlinks(p.mlirOpt)
	p.must(err)
	moved := p.write("llvm/bin/"+filepath.Base(program), p.read(program))
	libraries, err := filepath.Glob(filepath.Join(filepath.Dir(program), "../lib/lib*.so.22*"))
	p.must(err)
	p.must(os.Mkdir(p.path("llvm/lib"), 0o755))
	for _, library := range libraries {
		p.must(os.Symlink(library, p.path("llvm/lib/"+filepath.Base(library))))
	}
	p.expect("hit", "-tool", moved)

	core, err := filepath.Glob(p.path("llvm/lib/libMLIR.so.*"))
	if err != nil || len(core) != 1 {
		t.Fatalf("want one libMLIR, got %q (%v)", core, err)
	}
	for _, file := range []string{core[0], moved} {
		rebuilt := p.read(file) + "\x00"
		p.must(os.Remove(file)) // the link, so that the real library is left alone
		p.must(os.WriteFile(file, []byte(rebuilt), 0o755))
		p.expectMiss(`part "tool"`, "-tool", moved)
	}
}

func TestChangedDriverMisses(t *testing.T) {
	p := newProject(t)
	p.expect("miss")
	self, err := os.Executable()
	p.must(err)
	out, err := p.process(p.write("rebuilt", p.read(self)+"\x00"), "-o", os.DevNull).CombinedOutput()
	if err != nil || !strings.Contains(string(out), `part "driver"`) {
		t.Errorf("want a miss that names the driver, got %v and\n%s", err, out)
	}
}

func TestFailureStoresNothing(t *testing.T) {
	p := newProject(t)
	output := p.write("output", "of an earlier build")

	p.refuse("power of two", "-vector-size=6")
	p.refuse("vector-size", "-spec", "lower{vector-sise=4}")
	p.refuse("none.mlir", "-schedule", p.path("none.mlir"))
	p.refuse("none", "-tool", p.path("none"))
	p.refuse("-tool-id", "-tool", p.wrapper("true"))
	// The next three print a whole output first.
	p.refuse("exit status 3", "-tool", p.wrapper("exit 3"), "-tool-id", "1")
	p.refuse("killed", "-tool", p.wrapper("kill -KILL $$"), "-tool-id", "1")
	p.refuse("changed during", "-tool", p.wrapper("echo >>schedule.mlir"), "-tool-id", "1", "-schedule", p.schedule)

	p.edit(p.kernel, "arith.muli", "arith.mull")
	p.refuse("arith.mull", "-o", output)
	if got := p.read(output); got != "of an earlier build" {
		t.Errorf("a failure left the output as %q", got)
	}
	p.edit(p.kernel, "arith.mull", "arith.muli")
	p.expect("miss")
}

func TestDamagedCacheMisses(t *testing.T) {
	p := newProject(t)
	want, _ := p.expect("miss")
	for _, file := range p.stored() {
		if strings.Contains(p.read(file), want) {
			p.edit(file, "llvm.fadd", "llvm.fsub")
		}
	}
	if got, explanation := p.expect("miss"); got != want || !strings.Contains(explanation, "that of the last run") {
		t.Errorf("the output was not made again:\n%s", explanation)
	}
	p.expect("hit")
}

func (p project) process(program string, flags ...string) *exec.Cmd {
	cmd := exec.Command(program, p.arguments(flags)...)
	cmd.Env = append(os.Environ(), asDriver+"=1")
	return cmd
}

func TestConcurrentDriversShareACache(t *testing.T) {
	p := newProject(t)
	self, err := os.Executable()
	p.must(err)
	points := grid(p.schedule)[20:23]
	var drivers [12]struct {
		cmd            *exec.Cmd
		stdout, stderr bytes.Buffer
	}
	for i := range drivers {
		d := &drivers[i]
		d.cmd = p.process(self, points[i%len(points)].flags()...)
		d.cmd.Stdout, d.cmd.Stderr = &d.stdout, &d.stderr
		p.must(d.cmd.Start())
	}
	for i := range drivers {
		if err := drivers[i].cmd.Wait(); err != nil {
			t.Errorf("%v\n%s", err, &drivers[i].stderr)
		}
	}
	for first, at := range points {
		want := p.fresh(at)
		for i := first; i < len(drivers); i += len(points) {
			if drivers[i].stdout.String() != want {
				t.Errorf("driver %d did not give what a fresh compile of %+v gives", i, at)
			}
		}
		if got, _ := p.expect("hit", at.flags()...); got != want {
			t.Errorf("what is stored for %+v is not what a fresh compile gives", at)
		}
	}
}

func TestUsesThePublicAPIAlone(t *testing.T) {
	imports, err := exec.Command("go", "list", "-f", `{{join .Imports "\n"}}`).Output()
	if err != nil || !bytes.Contains(imports, []byte("pipeopt/pipeline")) || bytes.Contains(imports, []byte("pipeopt/internal")) {
		t.Errorf("the driver imports (%v)\n%s", err, imports)
	}
}
