package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
)

// learnNames reads what the tool says about itself.
func (im *importer) learnNames(ctx context.Context, program string) error {
	refuse := func(why string) error {
		return report.Fail(NotATool, "give a program such as `mlir-opt` or a project's own `*-opt`",
			"%s is not a tool built on mlir-opt: %s", printable.Quote(program), why)
	}
	// An unknown program gets --help first: it is the flag least likely to do harm.
	help := im.run(ctx, "--help")
	if help.mishap != "" {
		return refuse("asked for its `--help`, it " + help.reason())
	}
	if isOpt(help.stdout) {
		im.opt = &optImporter{importer: im}
		if why := im.opt.learnNames(ctx); why != "" {
			return report.Fail(NotATool, "give an `opt` of LLVM 14 or later", "%s cannot be imported: %s", printable.Quote(program), why)
		}
		return nil
	}
	if !strings.Contains(help.stdout, "--dump-pass-pipeline") {
		return refuse("its `--help` does not list `--dump-pass-pipeline`")
	}
	if empty := im.dump(ctx, "--pass-pipeline="+nowhere+"()"); !strings.Contains(empty.stderr, dump.Heading) {
		return refuse("asked to dump an empty pipeline, it " + empty.reason())
	}
	version := im.run(ctx, "--version")
	if im.tool = VersionOf(version.stdout); im.tool == "" || version.mishap != "" {
		return refuse("asked for its `--version`, it " + version.reason())
	}
	im.dialects = DialectsOf(help.stdout)
	entries := entriesOf(strings.ToValidUTF8(help.stdout, "\uFFFD"))
	im.checkNames(ctx, help.stdout, entries)
	im.accept(entries)
	if len(entries) == 0 {
		im.warn(im.program, "", "its `--help` lists no passes")
	}
	return nil
}

// VersionOf drops the lines of --version that describe the build or the machine.
func VersionOf(text string) string {
	text, _, _ = strings.Cut(text, "Registered Targets:")
	var kept []string
	for _, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		noise := slices.ContainsFunc([]string{"LLVM (http", "Optimized build", "DEBUG build", "Default target:", "Host CPU:"},
			func(prefix string) bool { return strings.HasPrefix(line, prefix) })
		if line != "" && !noise {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "; ")
}

// DialectsOf returns those that the --help of an MLIR tool lists.
func DialectsOf(help string) []string {
	_, rest, _ := strings.Cut(help, "Available Dialects:")
	line, _, _ := strings.Cut(rest, "\n")
	names := strings.Fields(strings.ReplaceAll(line, ",", " "))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !syntax.IsOperation(name) })
}

// checkNames holds the passes against the tool's second list of them, if it has one.
// A row that was misread would also hand its options to the pass before it.
func (im *importer) checkNames(ctx context.Context, help string, entries []*entry) {
	if !strings.Contains(help, "  --list-passes ") {
		return
	}
	out := im.run(ctx, "--list-passes")
	if out.mishap != "" {
		return
	}
	var missing []string
	for _, name := range passNamesOf(out.stdout) {
		if !slices.ContainsFunc(entries, func(e *entry) bool { return e.Name == name }) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		im.warn(im.program, "", "the catalog lacks %d of the passes in its `--list-passes`, such as %s, because its `--help` does not show them",
			len(missing), printable.Quote(missing[0]))
	}
}

// accept sorts the entries of the help into the passes and pipelines to probe.
func (im *importer) accept(entries []*entry) {
	// Of two entries with one name, the tool takes the pipeline, which comes last.
	seen := map[string]bool{}
	for _, e := range slices.Backward(entries) {
		switch {
		case seen[e.Name]:
		case !syntax.IsName(e.Name):
			im.warn(e.Name, "", "it is left out, because a spec cannot name it")
		case e.Pipeline:
			im.pipelines = append(im.pipelines, im.tidy(e))
		default:
			im.passes = append(im.passes, im.tidy(e))
		}
		seen[e.Name] = true
	}
	slices.Reverse(im.passes)
	slices.Reverse(im.pipelines)
}

// tidy sorts the options of e and settles what --help alone can tell.
func (im *importer) tidy(e *entry) *entry {
	slices.SortStableFunc(e.options, func(a, b *model.Field) int { return strings.Compare(a.Name, b.Name) })
	var kept []*model.Field
	for _, f := range e.options {
		switch last := len(kept) - 1; {
		case !syntax.IsName(f.Name):
			im.warn(e.Name, f.Name, "it is left out, because a spec cannot name it")
			continue
		case last >= 0 && kept[last].Name == f.Name: // as an enum whose value may be left out
			im.forget(e, kept[last], "`--help` lists it twice")
			continue
		case slices.Contains(f.Enum, "<empty>") || slices.Contains(f.Enum, ""):
			im.forget(e, f, "one of its values is empty")
		case f.Enum != nil:
			f.Kind, f.Bits = model.Enum, 0
		case f.Kind == model.Unknown:
			im.forget(e, f, "`--help` does not name it")
		}
		kept = append(kept, f)
	}
	e.options = kept
	return e
}
