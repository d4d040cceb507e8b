//go:build amd64 || arm64

package watch

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func TestAccessesAreSeenAndGoOn(t *testing.T) {
	// With one processor, a watched call that the runtime makes while it holds it would hang.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	shell, err := os.Stat(testenv.Tool(t, "sh"))
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", `read line; echo "$line" >made; cat made absent; test -e asked; cd /`)
	dir := t.TempDir()
	cmd.Args[2] = strings.NewReplacer("made", dir+"/made", "absent", dir+"/absent", "asked", dir+"/asked").Replace(cmd.Args[2])
	cmd.Stdin = strings.NewReader("text\n")

	type seen struct {
		kind    Kind
		path    string
		byShell bool
	}
	var all []seen
	var output []byte
	complete := Children(func() { output, err = cmd.Output() }, func(a Access) {
		all = append(all, seen{a.Kind, strings.TrimPrefix(a.Path, dir), os.SameFile(a.Executable, shell)})
	})
	if err != nil || string(output) != "text\n" {
		t.Fatalf("the shell printed %q (%v)", output, err)
	}
	if !complete {
		testenv.Missing(t, "this system does not let a process be watched")
	}
	for _, want := range []seen{
		{Descriptor, "", true}, {Write, "/made", true}, {Read, "/made", false}, {Read, "/absent", false}, {Look, "/asked", true}, {Escape, "", true},
	} {
		if !slices.Contains(all, want) {
			t.Errorf("%v is not among %v", want, all)
		}
	}
	if _, err := os.ReadFile(dir + "/made"); err != nil {
		t.Errorf("afterwards, this process cannot open files: %v", err)
	}
}

func TestDivertedWritesAreSeenOnlyByTheWriter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	dir, scratch, uncovered := t.TempDir(), t.TempDir(), t.TempDir()
	for _, name := range []string{"kept", "longer", "moved", "removed"} {
		if err := os.WriteFile(dir+"/"+name, []byte("old\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(testenv.Tool(t, "sh"), "-ec", `
		echo new >kept; echo more >>longer; mkdir made; echo inner >made/file; mv moved renamed; rm removed
		ln -s kept link; chmod 777 kept; echo absolute >"$PWD/absolute"; ! echo 2>/dev/null >absent/file
		echo real >"$0/file"; echo real >"$1/file"
		cat kept longer made/file renamed absolute`, scratch, uncovered)
	cmd.Dir = dir
	var output []byte
	var err error
	covers := func(path string) bool { return strings.HasPrefix(path, dir) }
	if !Divert(func() { output, err = cmd.CombinedOutput() }, Diversion{Scratch: scratch, Covers: covers}) {
		testenv.Missing(t, "this system does not let writes be diverted")
	}
	if want := "new\nold\nmore\ninner\nold\nabsolute\n"; err != nil || string(output) != want {
		t.Errorf("the shell printed %q (%v), want %q", output, err, want)
	}
	for folder, want := range map[string]string{dir: "kept old\nlonger old\nmoved old\nremoved old\n", scratch: "file real\n", uncovered: "file real\n"} {
		entries, _ := os.ReadDir(folder)
		got := ""
		for _, entry := range entries {
			content, _ := os.ReadFile(folder + "/" + entry.Name())
			got += entry.Name() + " " + string(content)
		}
		if got != want {
			t.Errorf("a folder holds %q, want %q", got, want)
		}
	}
}
