package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pipeopt/pipeopt/internal/cli"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"pipeopt": func() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// TestScripts runs testdata/script. With UPDATE=1 it rewrites the expected files.
// Besides testscript's own commands there are:
//
//	need TOOL...          skip the script unless the programs are installed
//	lengthy               skip the rest of the script, except in CI
//	status N COMMAND...   run a program and expect that exit status
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(testenv.Root(t), "testdata", "script"),
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Values[testerKey{}] = env.T()
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("NL", "\n")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"need": need, "lengthy": lengthy, "status": status},
	})
}

type testerKey struct{}

func need(ts *testscript.TestScript, _ bool, tools []string) {
	for _, tool := range tools {
		testenv.Tool(ts.Value(testerKey{}).(testscript.T), tool)
	}
}

func lengthy(ts *testscript.TestScript, _ bool, _ []string) {
	testenv.Lengthy(ts.Value(testerKey{}).(testscript.T))
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
