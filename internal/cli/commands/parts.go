package commands

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/tool"
)

// KeyParts holds the flags that add parts to a key.
type KeyParts struct {
	cmd                            *cobra.Command
	texts, files, variables, tools []string
	toolID                         string
}

// Bind adds the flags to cmd.
func (k *KeyParts) Bind(cmd *cobra.Command) {
	k.cmd = cmd
	flags := cmd.Flags()
	flags.StringArrayVar(&k.texts, "part", nil, "add a string to the key, as `NAME=VALUE`")
	flags.StringArrayVar(&k.files, "file", nil, "add what a file or folder holds, as `NAME=PATH`")
	flags.StringArrayVar(&k.variables, "env-var", nil, "add the environment variable `NAME`; unset differs from empty")
	flags.StringArrayVar(&k.tools, "tool", nil, "add a `PROGRAM` and the shared libraries that it loads; NAME=PROGRAM names the part")
	FlagsTake(cmd, Files, "file", "tool")
}

// BindToolID adds the flag that only the key of a whole command takes.
func (k *KeyParts) BindToolID() {
	k.cmd.Flags().StringVar(&k.toolID, "tool-id", "",
		"for a tool that has no identity, a `TEXT` that changes whenever it does (default $PIPEOPT_TOOL_ID)")
}

// ToolID returns the text that stands for a tool without an identity, or "". The flag outranks
// the variable even if it is empty.
func (k *KeyParts) ToolID() string {
	if k.cmd.Flags().Changed("tool-id") {
		return k.toolID
	}
	return os.Getenv("PIPEOPT_TOOL_ID")
}

// Paths returns the paths that --file names.
func (k *KeyParts) Paths() []string {
	var paths []string
	for _, arg := range k.files {
		_, path, _ := strings.Cut(arg, "=")
		paths = append(paths, path)
	}
	return paths
}

// Collect returns the parts that the flags name.
func (k *KeyParts) Collect() ([]pipeline.KeyPart, error) {
	var parts []pipeline.KeyPart
	for _, arg := range k.texts {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || name == "" {
			return nil, console.UsageError(k.cmd, "--part takes NAME=VALUE, not %s", printable.Quote(arg))
		}
		parts = append(parts, pipeline.Part(name, value))
	}
	for _, arg := range k.files {
		name, path, _ := strings.Cut(arg, "=")
		if name == "" || path == "" {
			return nil, console.UsageError(k.cmd, "--file takes NAME=PATH, not %s; a file that holds the SPEC goes after -f", printable.Quote(arg))
		}
		parts = append(parts, pipeline.FilePart(name, path))
	}
	for _, name := range k.variables {
		if name == "" || strings.ContainsAny(name, "=$, ") {
			return nil, console.UsageError(k.cmd, "--env-var takes the name of one variable, not %s", printable.Quote(name))
		}
		parts = append(parts, pipeline.EnvPart(name))
	}
	for _, arg := range k.tools {
		part, err := toolPart(arg)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// toolPart makes the part for "PROGRAM" or "NAME=PROGRAM". The default name comes
// from the program's own file, so that every way to reach it gives one key.
func toolPart(arg string) (pipeline.KeyPart, error) {
	name, program, named := strings.Cut(arg, "=")
	if !named || strings.ContainsAny(name, `/\`) {
		name, program = "", arg
	}
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return pipeline.KeyPart{}, fmt.Errorf("there is no key, because --tool names no program: %w", err)
	}
	if name == "" {
		name = "tool:" + filepath.Base(path)
	}
	part, err := tool.Part(name, program)
	if errors.Is(err, tool.ErrNoIdentity) {
		err = fmt.Errorf(`there is no key: %w
Give --tool the real program if this one is a wrapper, and add the wrapper with --file.
Or stand in for it with --file compiler=FOLDER (its installation) or --part compiler=BUILD-ID`, err)
	}
	return part, err
}
