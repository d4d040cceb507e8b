package identity

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// TestMain lets the tests run this binary as a program that prints an identity.
func TestMain(m *testing.M) {
	of := flag.String("identify", "", "print the identity of a `program`, or of self, and exit")
	flag.Parse()
	switch *of {
	case "":
		m.Run()
	case "self":
		fmt.Println(selfIdentity())
	case "removed self":
		fmt.Print(os.Remove(os.Args[0]), " ")
		fmt.Println(selfIdentity())
	default:
		program, err := Of(*of)
		fmt.Println(program.Sum, err)
	}
}

func TestConcurrentProcessesShareTheMemo(t *testing.T) {
	b := newBench(t)
	b.install()
	self, err := os.Executable()
	b.must(err)
	var outputs [8]bytes.Buffer
	var children []*exec.Cmd
	for i := range outputs {
		child := exec.Command(self, "-identify", b.path("app/bin/tool"))
		child.Stdout = &outputs[i]
		b.must(child.Start())
		children = append(children, child)
	}
	for _, child := range children {
		b.must(child.Wait())
	}
	t.Setenv("XDG_CACHE_HOME", b.path("empty cache"))
	want := b.identity("app/bin/tool") + " <nil>\n"
	for i := range outputs {
		if got := outputs[i].String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSelfFollowsTheExecutable(t *testing.T) {
	b := bench{T: t, dir: t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", b.path("cache"))
	executable, err := os.ReadFile(runningExecutable)
	b.must(err)
	run := func(content []byte, mode string) string {
		b.write("copy", content)
		out, err := exec.Command(b.path("copy"), "-identify", mode).Output()
		b.must(err)
		return string(out)
	}
	id, err := selfIdentity()
	b.must(err)
	want := id + " <nil>\n"
	if got := run(executable, "self"); got != want {
		t.Errorf("a copy: got %q, want %q", got, want)
	}
	if got := run(executable, "removed self"); got != "<nil> "+want {
		t.Errorf("removed while running: got %q, want %q", got, want)
	}
	if got := run(append(executable, 0), "self"); got == want || !strings.HasPrefix(got, "sha256:") {
		t.Errorf("another build: got %q, want another identity", got)
	}
}

func TestSelfFollowsLoadedCode(t *testing.T) {
	b := bench{T: t, dir: t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", b.path("cache"))
	before, err := selfIdentity()
	b.must(err)

	b.write("lib x.so", []byte("code"))
	file, err := os.Open(b.path("lib x.so"))
	b.must(err)
	defer file.Close()
	code, err := syscall.Mmap(int(file.Fd()), 0, 4, syscall.PROT_READ|syscall.PROT_EXEC, syscall.MAP_PRIVATE)
	b.must(err)
	defer func() { b.must(syscall.Munmap(code)) }()
	if after, err := selfIdentity(); err != nil || after == before {
		t.Errorf("with a library: got %s (%v), want another identity", after, err)
	}

	b.write("upgrade", []byte("new code"))
	b.must(os.Rename(b.path("upgrade"), b.path("lib x.so")))
	if _, err := Self(); err == nil || !strings.Contains(err.Error(), "lib x.so was replaced") {
		t.Errorf("after an upgrade: got %v", err)
	}
}

func TestMappedLibrariesAreFilesOfCode(t *testing.T) {
	got, err := mappedLibraries(`1-2 r-xp 0 fe:00 1    /bin/driver
2-3 r--p 0 fe:00 2    /data/weights
3-4 r-xp 0 fe:00 3    /lib/libc.so.6
4-5 r-xs 0 00:01 4    /memfd:jit (deleted)
5-6 rwxp 0 00:00 0 
6-7 r-xp 0 00:00 0    [vdso]
7-8 r-xp 9 fe:00 3    /lib/libc.so.6
`, "/bin/driver")
	if err != nil || !slices.Equal(got, []string{"/lib/libc.so.6"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
