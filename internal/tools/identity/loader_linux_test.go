package identity

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func TestReplacingChangesAndMovingDoesNot(t *testing.T) {
	for _, cc := range []string{"gcc", "musl-gcc"} {
		t.Run(cc, func(t *testing.T) {
			b := newBench(t)
			b.cc = testenv.Tool(t, cc)
			b.install()
			expect := b.witness()
			expect("app/bin/tool", "1")

			const moved = "new place (0x1) => é"
			b.must(os.Rename(b.path("app"), b.path(moved)))
			expect(moved+"/bin/tool", "1")
			b.must(os.Symlink(moved+"/bin/tool", b.path("tool-22"))) // $ORIGIN is where the link leads
			expect("tool-22", "1")

			b.library(moved+"/lib/libvalue.so", 2)
			expect("tool-22", "2")
			b.library("libfirst.so", 3)
			t.Setenv("LD_PRELOAD", b.path("libfirst.so"))
			expect("tool-22", "3")
		})
	}
}

func TestLibraryOfALibrary(t *testing.T) {
	b := newBench(t)
	deep := func(n int) {
		b.compile("lib/deep/libdeep.so", fmt.Sprintf("int deep(void) { return %d; }", n), "-shared", "-fPIC")
	}
	deep(1)
	b.compile("lib/libvalue.so", "int deep(void); int value(void) { return deep(); }",
		"-shared", "-fPIC", "-Llib/deep", "-ldeep", "-Wl,-rpath,$ORIGIN/deep")
	b.compile("tool", printValue, "-Llib", "-lvalue", "-Wl,-rpath,$ORIGIN/lib")
	expect := b.witness()
	expect("tool", "1")
	deep(2)
	expect("tool", "2")
}

func TestLibraryPathComesAfterRPATHAndBeforeRUNPATH(t *testing.T) {
	for flag, want := range map[string]string{"--disable-new-dtags": "1", "--enable-new-dtags": "2"} {
		t.Run(flag, func(t *testing.T) {
			b := newBench(t)
			b.install("-Wl," + flag)
			expect := b.witness()
			t.Setenv("LD_LIBRARY_PATH", b.path("other"))
			expect("app/bin/tool", "1")
			b.library("other/libvalue.so", 2) // shadows, while no known file changes
			expect("app/bin/tool", want)
			b.must(os.Remove(b.path("other/libvalue.so")))
			expect("app/bin/tool", "1")
		})
	}
}

func TestLibraryInTheWorkingDirectory(t *testing.T) {
	b := newBench(t)
	b.install("-Wl,--enable-new-dtags")
	expect := b.witness()
	b.chdir(".")
	t.Setenv("LD_LIBRARY_PATH", b.path("none")+":") // as `export X=dir:$X` leaves it
	expect("app/bin/tool", "1")
	for n := 2; n <= 3; n++ {
		b.library("libvalue.so", n)
		expect("app/bin/tool", fmt.Sprint(n))
	}
}

func TestPreloadOrder(t *testing.T) {
	b := newBench(t)
	b.install()
	b.library("two.so", 2)
	b.library("three.so", 3)
	expect := b.witness()
	t.Setenv("LD_PRELOAD", b.path("two.so")+":"+b.path("three.so"))
	expect("app/bin/tool", "2")
	t.Setenv("LD_PRELOAD", b.path("three.so")+":"+b.path("two.so"))
	expect("app/bin/tool", "3")
}

func TestWaysToNameAProgram(t *testing.T) {
	b := newBench(t)
	b.install()
	want := b.identity("app/bin/tool")
	b.must(os.Symlink("app/lib", b.path("link")))
	b.chdir("app/bin")
	t.Setenv("PATH", b.path("app/bin"))
	t.Setenv("LD_SHOW_AUXV", "1")
	t.Setenv("LD_DEBUG", "help")
	for _, program := range []string{"tool", "./tool", "../bin/tool", "../../link/../bin/tool"} {
		if got, err := Of(program); got.Sum != want {
			t.Errorf("%s: got %s (%v), want %s", program, got.Sum, err, want)
		}
	}
	b.must(os.Link("tool", "alter-ego"))
	if b.identity("app/bin/alter-ego") == want {
		t.Error("one file under two names has one identity")
	}
}

func TestStaticProgramHasTheDocumentedIdentity(t *testing.T) {
	b := newBench(t)
	b.compile("tool", "int main(void) {}", "-static")
	want := fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, "tool\x00%x", sha256.Sum256(b.read("tool")))))
	if got := b.identity("tool"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProgramWithALoaderButNoLibraries(t *testing.T) {
	b := newBench(t)
	b.compile("tool", "void _start(void) {}", "-nostdlib", "-pie")
	b.compile("static", "int main(void) {}", "-static-pie")
	b.identity("static")
	before := b.identity("tool")
	b.compile("tool", "int n; void _start(void) { n++; }", "-nostdlib", "-pie")
	if b.identity("tool") == before {
		t.Error("a rebuilt program has its old identity")
	}
	b.library("first.so", 1)
	t.Setenv("LD_PRELOAD", b.path("first.so"))
	b.refused("tool", "preloaded")
}

func TestTunablesCount(t *testing.T) {
	b := newBench(t)
	b.install()
	seen := map[string]bool{}
	for _, tunables := range []string{"", "glibc.cpu.hwcaps=-AVX2,-FMA", "glibc.cpu.hwcaps=-FMA", "glibc.malloc.perturb=1"} {
		t.Setenv("GLIBC_TUNABLES", tunables)
		seen[b.identity("app/bin/tool")] = true
	}
	if len(seen) != 4 {
		t.Errorf("four settings give %d identities", len(seen))
	}
}

func TestLibraryOfAPlugin(t *testing.T) {
	b := newBench(t)
	b.compile("tool", "int main(void) {}")
	b.library("libvalue.so", 1)
	b.compile("plugin.so", "int value(void); int call(void) { return value(); }",
		"-shared", "-fPIC", "-L.", "-lvalue", "-Wl,-rpath,$ORIGIN")
	before, err := WithPlugins(b.path("tool"), []string{b.path("plugin.so")})
	b.must(err)
	b.library("libvalue.so", 2)
	after, err := WithPlugins(b.path("tool"), []string{b.path("plugin.so")})
	b.must(err)
	if before.Sum == after.Sum {
		t.Error("the plug-in's library does not count")
	}
	for _, plugin := range []string{"plugin.so", b.path("none.so")} {
		if _, err := WithPlugins(b.path("tool"), []string{plugin}); !errors.Is(err, ErrNone) {
			t.Errorf("%s: got %v, want no identity", plugin, err)
		}
	}
}

func TestProgramIsNotRun(t *testing.T) {
	b := newBench(t)
	b.chdir(".")
	b.compile("libvalue.so", `#include <stdio.h>
		__attribute__((constructor)) static void start(void) { fopen("ran", "w"); }
		int value(void) { return 1; }`, "-shared", "-fPIC")
	b.compile("tool", printValue, "-L.", "-lvalue", "-Wl,-rpath,$ORIGIN")
	b.identity("tool")
	if _, err := os.Stat("ran"); err == nil {
		t.Fatal("the library's code ran")
	}
	b.must(exec.Command("./tool").Run())
	b.read("ran")
}

func TestRefusals(t *testing.T) {
	b := newBench(t)
	b.install()
	b.write("script", []byte("#!/bin/sh\nexec tool \"$@\"\n"))
	b.must(os.Symlink("script", b.path("link")))
	b.write("text", []byte("exec tool\n"))
	b.write("empty", nil)
	b.write("cut", b.read("app/bin/tool")[:200])
	b.write("alone", b.read("app/bin/tool"))
	b.write("app/bin/setgid", b.read("app/bin/tool"))
	b.must(os.Chmod(b.path("app/bin/setgid"), 0o700|fs.ModeSetgid))
	b.compile("odd", "int main(void) {}", "-Wl,--dynamic-linker="+b.path("script"))
	b.compile("foreign", "int main(void) {}", "-Wl,--dynamic-linker="+b.path("ld-linux-none.so"))
	b.compile("audited", "int main(void) {}", "-Wl,--audit=libnone.so")
	for name, reason := range map[string]string{
		"script":              "it is a script",
		"link":                "it is a script",
		"text":                "not an ELF executable",
		"empty":               "not an ELF executable",
		"cut":                 "damaged",
		"alone":               "libvalue.so: cannot open",
		"app/lib/libvalue.so": "not a program",
		"app/bin/setgid":      "raised privileges",
		"odd":                 "neither glibc's nor musl's",
		"foreign":             "running its loader",
		"audited":             "audit library",
	} {
		b.refused(name, reason)
	}

	b.must(os.Rename(b.path("app"), b.path("line\nbreak")))
	b.refused("line\nbreak/bin/tool", "names no file")
	t.Setenv("LD_AUDIT", "libnone.so")
	b.refused("alone", "audit library")

	for _, program := range []string{"", b.path("none"), b.dir} {
		if _, err := Of(program); err == nil || errors.Is(err, ErrNone) {
			t.Errorf("%q: got %v, want an error from looking it up", program, err)
		}
	}
}

// The real tool keeps nearly all of its code in one library found through
// $ORIGIN and others found through the system's cache.
func TestListingIsWhatMLIROptLoads(t *testing.T) {
	path, err := filepath.EvalSymlinks(testenv.Tool(t, "mlir-opt-22"))
	if err != nil {
		t.Fatal(err)
	}
	loader, err := loaderOf(path)
	if err != nil {
		t.Fatal(err)
	}
	listed, _, err := listLibraries(loader, path)
	if err != nil {
		t.Fatal(err)
	}
	run := exec.Command(path, "--version")
	run.Env = append(os.Environ(), "LD_DEBUG=libs")
	trace, err := run.CombinedOutput()
	if err != nil {
		t.Fatal(err)
	}
	var loaded []string
	for _, line := range strings.Split(string(trace), "\n") {
		if _, library, ok := strings.Cut(line, "calling init: "); ok {
			loaded = append(loaded, library)
		}
	}
	slices.Sort(listed)
	slices.Sort(loaded)
	if !slices.Equal(listed, loaded) || !strings.Contains(strings.Join(listed, " "), "libMLIR") {
		t.Errorf("listed %q\nloaded %q", listed, loaded)
	}
}

func FuzzParseListing(f *testing.F) {
	f.Add("\tlinux-vdso.so.1 (0x1)\n\tlibc.so.6 => /lib/libc.so.6 (0x2)\n\t/lib64/ld.so (0x3)\n\there.so (0x4)\n")
	f.Add("\tlibx.so => not found\n")
	f.Fuzz(func(t *testing.T, listing string) {
		paths, err := parseListing(listing)
		if err != nil {
			return
		}
		for _, line := range strings.Split(strings.TrimSuffix(listing, "\n"), "\n") {
			named := slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(line, path+" (0x") })
			if !named && !hasAnyPrefix(line, "\t (0x", "\tlinux-vdso", "\tlinux-gate") {
				t.Fatalf("line %q was skipped: %q", line, paths)
			}
		}
	})
}

func BenchmarkRememberedMLIROpt(b *testing.B) {
	program := testenv.Tool(b, "mlir-opt-22")
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	for i := range b.N + 1 {
		if _, err := Of(program); err != nil {
			b.Fatal(err)
		}
		if i == 0 {
			b.ResetTimer()
		}
	}
}
