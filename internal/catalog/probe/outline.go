package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// Outline is what two starts tell of a tool, which is enough to notice that a catalog
// is not its own. It is text, so that it can be kept: the version, and then a line
// for each pass that --help lists, with the names and types of its options.
type Outline string

// ReadOutline asks the program at an absolute path for its version and help.
func ReadOutline(ctx context.Context, path string) (Outline, error) {
	scratch, err := process.NewScratch("outline")
	if err != nil {
		return "", err
	}
	defer scratch.Remove()
	im := &importer{runner: runner{
		path: path, scratch: scratch, timeout: DefaultTimeout, slots: make(chan struct{}, 1), started: func() {},
	}}
	version := im.run(ctx, "--version")
	help := im.run(ctx, "--help")
	if version.mishap != "" || help.mishap != "" {
		return "", errors.New("the tool does not tell its version and its help")
	}
	im.accept(entriesOf(strings.ToValidUTF8(help.stdout, "\uFFFD")))

	var outline strings.Builder
	outline.WriteString(VersionOf(version.stdout) + "\n")
	for _, e := range slices.Concat(im.passes, im.pipelines) {
		outline.WriteString(e.Name + ":")
		for _, f := range e.options {
			outline.WriteString(" " + f.Name + "=" + typeInHelp(f))
		}
		outline.WriteString("\n")
	}
	return Outline(outline.String()), nil
}

// typeInHelp returns as much of an option's type as --help shows.
func typeInHelp(f *model.Field) string {
	switch f.Kind {
	case model.Int, model.Uint:
		return fmt.Sprintf("%s%d", f.Kind, f.Bits)
	case model.Enum:
		return "enum:" + strings.ReplaceAll(strings.Join(slices.Sorted(slices.Values(f.Enum)), "|"), " ", "_")
	}
	return f.Kind.String()
}

// Version returns the tool's version, as a catalog records it.
func (o Outline) Version() string {
	version, _, _ := strings.Cut(string(o), "\n")
	return version
}

// Has reports whether the tool has the pass, with the same options of the same types.
func (o Outline) Has(e *model.Entry) bool {
	_, rest, found := strings.Cut(string(o), "\n"+e.Name+":")
	line, _, _ := strings.Cut(rest, "\n")
	options := strings.Fields(line)
	if !found || len(options) != len(e.Fields) {
		return false
	}
	for i, f := range e.Fields { // both are sorted by name
		name, shown, _ := strings.Cut(options[i], "=")
		// An option of unknown type counts as written, whatever the tool makes of it.
		if name != f.Name || f.Kind != model.Unknown && shown != typeInHelp(f) {
			return false
		}
	}
	return true
}
