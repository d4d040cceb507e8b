package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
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
	if empty := im.dump(ctx, "--pass-pipeline="+nowhere+"()"); !strings.Contains(empty.stderr, dumpHeading) {
		return refuse("asked to dump an empty pipeline, it " + empty.reason())
	}
	version := im.run(ctx, "--version")
	if im.tool = versionOf(version.stdout); im.tool == "" || version.mishap != "" {
		return refuse("asked for its `--version`, it " + version.reason())
	}
	im.dialects = dialectsOf(help.stdout)
	im.readHelp(strings.ToValidUTF8(help.stdout, "\uFFFD"))
	if len(im.passes)+len(im.pipelines) == 0 {
		im.warn(program, "", "its `--help` lists no passes")
	}
	if hidden := im.run(ctx, "--help-hidden"); hidden.mishap == "" {
		im.flags = flagsOf(hidden.stdout)
	} else {
		im.warn(program, "", "its own flags are unknown: asked for `--help-hidden`, it %s", hidden.reason())
	}
	return nil
}

// versionOf drops the lines of --version that describe the build or the machine.
func versionOf(text string) string {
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

func dialectsOf(help string) []string {
	_, rest, _ := strings.Cut(help, "Available Dialects:")
	line, _, _ := strings.Cut(rest, "\n")
	names := strings.Fields(strings.ReplaceAll(line, ",", " "))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !syntax.IsOperation(name) })
}

// flagsOf returns the tool's own flags. Those of a group of choices stand as deep
// as passes do, under a heading.
func flagsOf(help string) []string {
	before, list, _ := strings.Cut(help, passesHeading)
	_, after := cutPassList(list)
	var names []string
	for _, line := range slices.Concat(strings.Split(before, "\n"), after) {
		text := strings.TrimLeft(line, " ")
		if indent := len(line) - len(text); indent >= 2 && indent <= 6 && strings.HasPrefix(text, "-") {
			text = strings.TrimLeft(text, "-") + " "
			if name := text[:strings.IndexAny(text, " =[<")]; syntax.IsName(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// cutPassList splits the lines after passesHeading where the tool's own flags go
// on. The list lacks the later lines of a description, which are printed as they
// were written: they differ from a row in that their dash is not in its column.
func cutPassList(text string) (list, after []string) {
	const slack = 4 // the tool miscounts the width of a few placeholders
	column := 0
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		dash := strings.Index(line+" ", " - ")
		if column == 0 && dash > 0 {
			column = dash
		}
		switch isRow := dash > 0 && dash >= column-slack; {
		case isRow && strings.HasPrefix(line, "  -"):
			return list, lines[i:]
		case isRow || line == pipelinesHeading || strings.HasPrefix(line, "    ="):
			list = append(list, line)
		}
	}
	return list, nil
}

const (
	passesHeading    = "\n    Passes:\n"
	pipelinesHeading = "    Pass Pipelines:"
)

// readHelp reads the list of passes, in which indentation tells what a line is.
func (im *importer) readHelp(help string) {
	_, rest, _ := strings.Cut(help, passesHeading)
	list, _ := cutPassList(rest)
	var (
		entries  []*entry
		current  = &entry{} // at first, one that is thrown away
		option   = &model.Field{}
		pipeline bool
	)
	for _, line := range list {
		text := strings.TrimLeft(line, " ")
		indent := len(line) - len(text)
		head, sentence, _ := strings.Cut(text+" ", " - ")
		head, sentence = strings.TrimSpace(head), strings.TrimSpace(sentence)
		isFlag := strings.HasPrefix(head, "-")
		switch {
		case line == pipelinesHeading:
			pipeline = true
		case indent == 6 && isFlag:
			current, option = &entry{Entry: model.Entry{Name: strings.TrimLeft(head, "-"), Help: sentence, Pipeline: pipeline}}, &model.Field{}
			entries = append(entries, current)
		case indent == 8 && isFlag:
			option = optionOf(head, sentence)
			current.options = append(current.options, option)
		case indent == 4 && strings.HasPrefix(head, "=") && !slices.Contains(option.Enum, head[1:]):
			option.Enum = append(option.Enum, head[1:])
		}
	}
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

// optionOf reads "--name", "--name=<type>" or "-O <type>".
func optionOf(head, sentence string) *model.Field {
	name, placeholder, _ := strings.Cut(strings.TrimLeft(head, "-"), "<")
	f := &model.Field{Name: strings.TrimRight(name, "= ["), Help: sentence, Optional: true}
	switch placeholder {
	case "":
		f.Kind = model.Bool
	case "int>":
		f.Kind, f.Bits = model.Int, 32
	case "long>":
		f.Kind, f.Bits = model.Int, 64
	case "uint>":
		f.Kind, f.Bits = model.Uint, 32
	case "ulong>":
		f.Kind, f.Bits = model.Uint, 64
	case "number>":
		f.Kind, f.Bits = model.Float, 64 // until it is seen to be narrower
	case "string>":
		f.Kind = model.String
	case "pass-manager>":
		f.Kind = model.Pipeline
	}
	return f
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
