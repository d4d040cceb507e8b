package cmdline

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func realTool(t *testing.T, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts real tools")
	}
	return testenv.Tool(t, name)
}

// Each built-in flag is followed by one with a bad value. A switch leaves that to
// be reported, and any other flag takes it as its value.
func TestBuiltInFlagsAgreeWithTheTools(t *testing.T) {
	notAsked := regexp.MustCompile(`^(h|help.*|version|debug|debug-only|debug-buffer-size)$`) // they exit, or need assertions
	for _, name := range []string{"mlir-opt-22", "mlir-translate-22", "opt-22", "llc-22"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := realTool(t, name)
			complaints := func(args ...string) string {
				out, _ := exec.Command(path, args...).CombinedOutput() // it is meant to fail
				return string(out)
			}
			var args, switches, valued []string
			for _, r := range flagTable {
				switch {
				case !r.of.has(FamilyOf(name)):
				case r.kind == Switch:
					switches = append(switches, r.names...)
				default:
					valued = append(valued, r.names...)
				}
			}
			all := slices.DeleteFunc(slices.Concat(switches, valued), notAsked.MatchString)
			for _, flag := range all {
				args = append(args, "--"+flag, "--color=after-"+flag)
			}
			out := complaints(args...)
			for _, flag := range all {
				if strings.Contains(out, "argument '--"+flag+"'") {
					t.Errorf("the tool has no --%s", flag)
				} else if isSwitch := strings.Contains(out, " 'after-"+flag+"'"); isSwitch != slices.Contains(switches, flag) {
					t.Errorf("--%s: that it is a switch is %v", flag, isSwitch)
				}
			}
		})
	}
}

// The tool prints the marker between the two halves of its input, and so shows the
// word that it read.
func TestResponseFilesAgreeWithTheTool(t *testing.T) {
	path := realTool(t, "mlir-opt-22")
	dir := t.TempDir()
	for _, text := range []string{
		`--output-split-marker a\ b`, `--output-split-marker 'a\'b "c'`, `--output-split-marker "" '' x`,
		"--output-split-marker a\\\nb", "--output-split-marker\r\n\t#a\fb\r\n", `--output-split-marker="a"'b'c\`,
		`--output-split-marker "open `, "\xef\xbb\xbf--output-split-marker=é",
		"\xff\xfe" + strings.Join(strings.Split("--output-split-marker=x\n", ""), "\x00") + "\x00",
	} {
		if err := os.WriteFile(filepath.Join(dir, "flags"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		args := []string{"--split-input-file", "@flags"}
		expanded, err := Expand(args, dir)
		if err != nil {
			t.Fatal(err)
		}
		marker, _ := Tool{Family: MLIROpt}.Read(path, expanded.Words).Flag("output-split-marker")
		cmd := exec.Command(path, args...)
		cmd.Dir = dir
		cmd.Stdin = strings.NewReader("\n// -----\n")
		out, err := cmd.CombinedOutput()
		if want := "module {\n}\n\n" + marker.Value + "\nmodule {\n}\n\n"; err != nil || string(out) != want {
			t.Errorf("%q: the tool prints %q (%v), want %q", text, out, err, want)
		}
	}
}

func TestPatternsAreWellFormed(t *testing.T) {
	for i, r := range slices.Concat(flagTable, passTable) {
		isLookedUp := i < len(flagTable) && r.of != none // by its exact name
		for _, pattern := range r.names {
			if _, err := path.Match(pattern, ""); err != nil || isLookedUp && strings.Contains(pattern, "*") {
				t.Errorf("%s: %v", pattern, err)
			}
		}
	}
}
