package release_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

func TestFor(t *testing.T) {
	shelf := builtin.Shelf()
	selected, err := shelf.Load("mlir-20")
	if err != nil {
		t.Fatal(err)
	}
	says := func(version string) func() string { return func() string { return version } }
	for _, c := range []struct {
		program  release.Program
		selected *release.Release
		want     string
	}{
		{release.Program{}, nil, builtin.Default() + " false"},
		{release.Program{Name: "mlir-opt"}, nil, "mlir-22 true"},
		{release.Program{Name: "/usr/bin/mlir-opt-19.exe"}, nil, "mlir-19 true"},
		{release.Program{Name: "mlir-opt-18"}, nil, "mlir-22 false"},
		{release.Program{Name: "iree-opt-19"}, nil, "mlir-22 false"},
		{release.Program{Name: "opt"}, nil, "llvm-22 true"},
		{release.Program{Name: "opt-20"}, nil, "llvm-22 false"},
		{release.Program{Name: "llc-19"}, nil, "llvm-19 false"},
		{release.Program{Name: "mlir-opt"}, &selected, "mlir-20 true"},
		{release.Program{Name: "mlir-opt-19"}, &selected, "mlir-20 false"},
		{release.Program{Name: "opt"}, &selected, "mlir-20 false"},
		{release.Program{Name: "mlir-opt", Version: says(mlir.V19().ToolVersion())}, &selected, "mlir-19 true"},
		{release.Program{Name: "mlir-opt-22", Version: says("LLVM version 22.0.0git")}, nil, " false"},
		{release.Program{Name: "my-opt", Version: func() string { panic("it has no catalog, and is asked") }}, nil, " false"},
	} {
		fit := shelf.For(c.program, c.selected)
		if got := fmt.Sprint(fit.Name, " ", fit.Own); got != c.want {
			t.Errorf("%s: got %s, want %s", c.program.Name, got, c.want)
		}
	}
}

func TestWhichUnknownFlagsAToolMayHave(t *testing.T) {
	for command, want := range map[string]bool{
		"mlir-opt -p x --of-its-own":    false,
		"my-opt -p x --of-its-own":      true,
		"opt-22 -p x -of-a-debug-build": false,
		"opt -p x -of-a-debug-build":    true,
		"opt -p x -verify-eahc":         false,
	} {
		words := strings.Fields(command)
		fit := builtin.Shelf().For(release.Program{Name: words[0]}, nil)
		if faults := fit.Tool(fit.Catalog).Read(words[0], words[1:]).Faults(); (faults == nil) != want {
			t.Errorf("%s: the faults are %v", command, faults)
		}
	}
}
