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
	cmd := exec.Command("sh", "-c", `read line; echo "$line" >made; cat made absent; cd /`)
	dir := t.TempDir()
	cmd.Args[2] = strings.NewReplacer("made", dir+"/made", "absent", dir+"/absent").Replace(cmd.Args[2])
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
		{Stdin, "", true}, {Write, "/made", true}, {Read, "/made", false}, {Read, "/absent", false}, {Escape, "chdir", true},
	} {
		if !slices.Contains(all, want) {
			t.Errorf("%v is not among %v", want, all)
		}
	}
	if _, err := os.ReadFile(dir + "/made"); err != nil {
		t.Errorf("afterwards, this process cannot open files: %v", err)
	}
}
