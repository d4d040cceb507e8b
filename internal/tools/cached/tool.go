package cached

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/identity"
)

// A tool is the program of a command.
type tool struct {
	name   string // as it was typed
	path   string // of its file, without symbolic links
	family cmdline.Family

	identity identity.Program // zero if the user vouches for the tool
}

// findTool finds the program and its family. It gives Other for an unknown name.
func findTool(name string) (tool, *Refusal) {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return tool{}, refuse(UnknownTool, "%v", err)
	}
	t := tool{name: name, path: path, family: cmdline.FamilyOf(name)}
	if t.family == cmdline.Other {
		t.family = cmdline.FamilyOf(path)
	}
	return t, nil
}

// recognize takes a program of any name for one built on mlir-opt if it links that
// tool's main function or defines one of its flags.
func (t *tool) recognize() *Refusal {
	unknown := refuse(UnknownTool, "%s is not known to be mlir-opt, a tool built on it, mlir-translate, opt or llc", quote(t.name))
	id, err := identity.Of(t.name)
	if err != nil {
		return unknown
	}
	answer, err := id.Remember("is built on mlir-opt", func() (string, error) {
		file, err := os.Open(t.path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		found, err := content.HoldsAny(file, "_ZN4mlir11MlirOptMain", "\x00mlir-generate-reproducer\x00")
		return strconv.FormatBool(found), err
	})
	if err != nil || answer != "true" {
		return unknown
	}
	t.family = cmdline.MLIROpt
	return nil
}

// identify establishes the identity, with the plug-ins that the command loads. Where
// there is none, a toolID stands for it.
func (t *tool) identify(inv *cmdline.Invocation, toolID string) *Refusal {
	var plugins []string
	for _, arg := range inv.Having(cmdline.LoadsPlugin) {
		plugins = append(plugins, arg.Value)
	}
	var err error
	t.identity, err = identity.WithPlugins(t.name, plugins)
	if err == nil || errors.Is(err, identity.ErrNone) && toolID != "" {
		return nil
	}
	return refuse(NoIdentity, "%v", err)
}

func (t *tool) vouchedFor() bool { return t.identity.Sum == "" }

func (t *tool) parts(toolID string) []Part {
	// The name counts as well as the file, since a program may act on it.
	parts := []Part{part("program", cmdline.BaseName(t.name))}
	if toolID != "" {
		parts = append(parts, part("tool-id", toolID))
	}
	if t.vouchedFor() {
		return append(parts, Part{Name: "tool", Value: t.path, IsFile: true})
	}
	return append(parts, part("tool", t.identity.Sum))
}

// ignoresOutputPath reports whether the tool is known to write the same bytes under
// any name. llc does not: CodeView records the object file's path.
func (t *tool) ignoresOutputPath() bool {
	return !t.vouchedFor() && slices.Contains([]string{"mlir-opt", "mlir-translate", "opt"}, cmdline.Stem(t.path))
}

// consistsOf reports whether a file is the program, a library of it or a plug-in.
func (t *tool) consistsOf(info os.FileInfo) bool {
	return slices.ContainsFunc(t.identity.Files, func(f identity.File) bool { return os.SameFile(f.Info, info) })
}
