package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cli"
)

// mycc is a program that has the commands under "passes".
func mycc(t *testing.T, registry *pipeline.Registry, args ...string) (status int, output string) {
	t.Helper()
	root := &cobra.Command{Use: "mycc", Run: func(*cobra.Command, []string) {}}
	root.Flags().String("pipeline", "", "")
	if err := cli.CompleteSpec(root, "pipeline"); err != nil {
		t.Fatal(err)
	}
	parent := &cobra.Command{Use: "passes"}
	cli.Mount(parent, registry)
	root.AddCommand(parent)
	var out strings.Builder
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(append([]string{"passes"}, args...))
	return cli.Execute(root), out.String()
}

func TestCommandsForOwnPasses(t *testing.T) {
	registry, _ := pipeline.NewRegistry(unroll)
	bad := filepath.Join(t.TempDir(), "bad.pipeline")
	if err := os.WriteFile(bad, []byte("unroll{factor=1}"), 0o600); err != nil {
		t.Fatal(err)
	}
	script := filepath.Join(t.TempDir(), "build.sh")
	if err := os.WriteFile(script, []byte("mycc --pipeline='unrol' a.my\nmycc --pipeline unroll,unroll a.my\nmycc --pipeline \"$P\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"parse", "unroll"}, 0, "factor  4  default"},
		{[]string{"parse", "unrol"}, 1, "  unrol\n  ^~~~~\n"},
		{[]string{"parse", "cse"}, 1, "`mycc passes list` shows"},
		{[]string{"canon", "--allow-unknown", "cse"}, 0, "cse\n"},
		{[]string{"key", "--explain", "unroll"}, 0, "option factor = 4"},
		{[]string{"key"}, 2, "mycc passes: there is no SPEC"},
		{[]string{"key", "--help"}, 0, "mycc passes key SPEC"},
		{[]string{"fmt", "unroll,unroll"}, 0, "unroll,\nunroll\n"},
		{[]string{"diff", "unroll", "unroll{factor=2}"}, 1, "factor"},
		{[]string{"list"}, 0, "Unroll loops"},
		{[]string{"describe", "unroll"}, 0, "at least 2"},
		{[]string{"options", "unroll", "--", "--factor=8"}, 0, "flag --factor"},
		{[]string{"check", bad}, 1, "out-of-range"},
		{[]string{"check", script}, 1, "1 passed, 1 failed, 1 skipped"},
		{[]string{"completion", "bash"}, 0, `"$program" passes __reply bash`},
		{[]string{"completion", "fish"}, 0, "complete -c mycc"},
		{[]string{"__reply", "fish", "mycc passes parse unroll{fa"}, 0, "unroll{factor="},
		{[]string{"__reply", "fish", "mycc --pipeline=unr"}, 0, "--pipeline=unroll"},
	} {
		if status, out := mycc(t, registry, c.args...); status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("%q: status %d, want %d and %q in\n%s", c.args, status, c.status, c.want, out)
		}
	}
}

func TestNilRegistryIsAnError(t *testing.T) {
	if status, out := mycc(t, nil, "list"); status != 2 || !strings.Contains(out, "nil") {
		t.Errorf("status %d: %s", status, out)
	}
}

func TestFlagStyleComesWithTheRegistry(t *testing.T) {
	registry, _ := passes.NewRegistry(nil)
	if _, out := mycc(t, registry, "options", "glow", "--", "--noglow_log_partition"); !strings.Contains(out, "glow{glow_log_partition=false}") {
		t.Error(out)
	}
}

func TestPlainExecuteReportsOnce(t *testing.T) {
	registry, _ := pipeline.NewRegistry(unroll)
	root := &cobra.Command{Use: "mycc"}
	root.AddCommand(cli.Commands(registry)...)
	var out strings.Builder
	root.SetErr(&out)
	root.SetArgs([]string{"parse", "unroll{factor=x}"})
	var exit interface{ ExitCode() int }
	if err := root.Execute(); !errors.As(err, &exit) || exit.ExitCode() != 1 || strings.Count(strings.ToLower(out.String()), "error:") != 1 {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestLinksNoCatalogAndNoCache(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"pipeopt/passes", "pipeline/cache", "redis"} {
		if strings.Contains(string(deps), unwanted) {
			t.Errorf("the package depends on %s", unwanted)
		}
	}
}

func TestHelpFitsTheDriver(t *testing.T) {
	registry, _ := pipeline.NewRegistry(unroll)
	for _, cmd := range cli.Commands(registry) {
		if _, help := mycc(t, registry, cmd.Name(), "--help"); regexp.MustCompile(`(?i)mlir|llvm|catalog`).MatchString(help) {
			t.Error(help)
		}
	}
}

func TestEachCommandCanBeChosen(t *testing.T) {
	registry, _ := pipeline.NewRegistry(unroll)
	choices := map[string]cli.Command{
		"parse": cli.ParseCommand(), "canon": cli.CanonCommand(), "fmt": cli.FmtCommand(), "check": cli.CheckCommand(),
		"key": cli.KeyCommand(), "diff": cli.DiffCommand(), "list": cli.ListCommand(), "describe": cli.DescribeCommand(),
		"options": cli.OptionsCommand(), "completion": cli.CompletionCommand(),
	}
	for _, cmd := range cli.Commands(registry) {
		if cmd.Hidden {
			continue
		}
		root := &cobra.Command{Use: "mycc"}
		cli.MountOnly(root, registry, choices[cmd.Name()])
		if !slices.ContainsFunc(root.Commands(), func(mounted *cobra.Command) bool { return mounted.Name() == cmd.Name() }) {
			t.Errorf("its choice does not mount %s", cmd.Name())
		}
	}
}

func TestMountOnly(t *testing.T) {
	registry, _ := pipeline.NewRegistry(unroll)
	root := &cobra.Command{Use: "mycc"}
	cli.MountOnly(root, registry, cli.CanonCommand())
	if len(root.Commands()) != 1 {
		t.Errorf("it has %d commands", len(root.Commands()))
	}
	var out strings.Builder
	root.SetOut(&out)
	root.SetArgs([]string{"canon", "unroll<factor=8>"})
	if status := cli.Execute(root); status != 0 || out.String() != "unroll{factor=8}\n" {
		t.Errorf("status %d: %s", status, &out)
	}
}
