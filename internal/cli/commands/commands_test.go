package commands_test

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

// run runs one of the commands with the built-in catalogs. testdata/script has their flags and output.
func run(selected *release.Release, args ...string) (status int, stdout, stderr string) {
	var out, messages strings.Builder
	app := &commands.App{
		Console: console.New(strings.NewReader(""), &out, &messages), Program: "cc", Shelf: builtin.Shelf(),
		Selected: func() (*release.Release, error) { return selected, nil },
	}
	root := &cobra.Command{Use: "cc", SilenceErrors: true, SilenceUsage: true}
	app.BindFlags(root.PersistentFlags())
	root.AddGroup(commands.Groups()...)
	root.AddCommand(app.Commands()...)
	root.SetArgs(args)
	status = app.Finish(root.Execute())
	return status, out.String(), messages.String()
}

func TestAPastedCommandSelectsItsCatalog(t *testing.T) {
	newest := builtin.Release("mlir-22", mlir.V22())
	for _, c := range []struct {
		selected      *release.Release
		command, want string
	}{
		{nil, "mlir-opt-19 --finalizing-bufferize", "builtin.module(func.func(finalizing-bufferize))"},
		{nil, "mlir-opt --finalizing-bufferize", "exists in mlir-19 but not in mlir-22"},
		{&newest, "mlir-opt-19 --finalizing-bufferize", "exists in mlir-19 but not in mlir-22"},
		{nil, "opt -passes=sroa", "function(sroa)"},
		{&newest, "opt -passes=sroa", "runs LLVM's passes"},
		{nil, "mlir-opt --canonicalise -p builtin.module(cse)", "did you mean `--canonicalize`?"},
		{nil, "my-opt --my-level=2 -p builtin.module(cse)", "builtin.module(cse)"},
	} {
		_, stdout, stderr := run(c.selected, append([]string{"canon", "--"}, strings.Fields(c.command)...)...)
		if stdout != c.want+"\n" && (stdout != "" || !strings.Contains(stderr, c.want)) {
			t.Errorf("%s: got %s%s", c.command, stdout, stderr)
		}
	}
}

func TestStatuses(t *testing.T) {
	for command, want := range map[string]int{
		"canon cse": 0, "canon csx": 1, "canon": 2, "canon -f missing.pipeline": 2,
		"diff cse cse": 0, "diff cse sccp": 1, "diff cse csx": 2,
	} {
		if got, _, stderr := run(nil, strings.Fields(command)...); got != want {
			t.Errorf("%s ends with %d, want %d\n%s", command, got, want, stderr)
		}
	}
}
