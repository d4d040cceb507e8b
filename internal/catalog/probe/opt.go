package probe

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/llvm"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// optImporter learns LLVM's opt. Its probes have opt print the pipeline that it has
// built and stop, except for a few that run on an empty module or on one loop.
type optImporter struct {
	*importer
	target []string            // the flag that gives opt a target machine, which some passes need
	listed map[string][]string // for each pass that takes parameters, those that --print-passes shows
	legacy []string            // the flags that name passes of the legacy pass manager
}

// isOpt reports whether a program's --help is that of LLVM's opt.
func isOpt(help string) bool {
	return strings.Contains(help, "--print-passes ") && strings.Contains(help, "--passes=")
}

func (im *optImporter) stages() []stage {
	return []stage{
		{"levels", im.learnLevels},
		{"parameters", im.learnParameters},
		{"adaptors", im.learnAdaptors},
		{"legacy flags", im.learnLegacyFlags},
		{"the tool's own flags", im.settleFlags},
	}
}

// learnNames reads what opt says about itself. It returns why that failed, or "".
func (im *optImporter) learnNames(ctx context.Context) string {
	version := im.run(ctx, "--version")
	im.tool = VersionOf(version.stdout)
	if im.tool == "" || version.mishap != "" {
		return "asked for its `--version`, it " + version.reason()
	}
	if err := os.WriteFile(im.scratch.Path(profiledLoopFile), []byte(profiledLoop), 0o600); err != nil {
		return "its input cannot be written: " + err.Error()
	}

	_, rest, _ := strings.Cut(version.stdout, "Default target:")
	if words := strings.Fields(rest); len(words) > 0 {
		im.target = []string{"-mtriple=" + words[0]}
	}
	if !im.accepts(ctx, marker) {
		im.target = nil
		if !im.accepts(ctx, marker) {
			return "asked to print a pipeline, it " + im.build(ctx, marker).reason()
		}
	}
	list := im.run(ctx, "--print-passes")
	im.readPassList(list.stdout)
	if len(im.passes) == 0 {
		return "asked for `--print-passes`, it " + list.reason()
	}
	im.readFlags(im.run(ctx, "--help-hidden").stdout)
	return ""
}

// readPassList reads --print-passes, which has a heading for each level and kind.
func (im *optImporter) readPassList(text string) {
	im.listed = map[string][]string{}
	heading := ""
	for _, line := range strings.Split(text, "\n") {
		name, indented := strings.CutPrefix(line, "  ")
		level := levelOfHeading(heading)
		switch {
		case !indented:
			heading = line
		case level == "" || strings.Contains(heading, "alias"):
		case strings.Contains(heading, "analyses"):
			im.addPass("require<"+name+">", level)
			im.addPass("invalidate<"+name+">", level)
		case strings.Contains(heading, "params"):
			name, parameters := cutParameters(name)
			im.addPass(name, level)
			im.listed[name] = strings.FieldsFunc(parameters, func(r rune) bool { return r == ';' })
		default:
			im.addPass(name, level)
		}
	}
}

func levelOfHeading(heading string) string {
	for prefix, level := range map[string]string{
		"Module": llvm.Module, "CGSCC": llvm.CGSCC, "Function": llvm.Function, "Loop": llvm.Loop, "Machine": llvm.Machine,
	} {
		if strings.HasPrefix(heading, prefix) {
			return level
		}
	}
	return ""
}

// cutParameters splits "print<da><a;b>" before its last pair of brackets.
func cutParameters(text string) (name, parameters string) {
	for start := strings.IndexByte(text, '<'); start >= 0; {
		length, closed := syntax.Closing(text[start:])
		if closed && start+length == len(text)-1 {
			return text[:start], text[start+1 : len(text)-1]
		}
		next := strings.IndexByte(text[start+length:], '<')
		if next < 0 {
			break
		}
		start += length + next
	}
	return text, ""
}

func (im *optImporter) find(name string) *entry {
	for _, e := range im.passes {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// addPass notes that a level takes a pass. The list names the levels outermost first.
func (im *optImporter) addPass(name, level string) {
	if !llvm.IsName(name) {
		im.warn(name, "", "it is left out, because a spec cannot name it")
		return
	}
	e := im.find(name)
	if e == nil {
		e = &entry{Entry: model.Entry{Name: name}}
		im.passes = append(im.passes, e)
	}
	if !slices.Contains(e.Levels, level) {
		e.Levels = append(e.Levels, level)
	}
}

// readFlags tells opt's own flags from the legacy passes, which stand one level deeper.
func (im *optImporter) readFlags(help string) {
	var own, legacy []string
	inList := false
	for _, line := range strings.Split(help, "\n") {
		if !strings.HasPrefix(line, "    ") {
			inList = strings.Contains(line, "Optimizations available")
		}
		if inList {
			legacy = append(legacy, line)
		} else {
			own = append(own, line)
		}
	}
	im.flags = flagsOf(strings.Join(own, "\n"))
	im.legacy = slices.Sorted(maps.Keys(flagsOf(strings.Join(legacy, "\n"))))
}

// marker is a pass that no built-in pipeline holds. It separates the probes of a batch.
const marker = "no-op-module"

// build has opt build a pipeline and print it.
func (im *optImporter) build(ctx context.Context, text string) outcome {
	if im.anyHung.Load() {
		return outcome{mishap: "did not end within " + im.timeout.String()} // the import has failed already
	}
	flags := []string{"-print-pipeline-passes", "-disable-verify", "-disable-output", "-passes=" + text}
	return im.run(ctx, append(flags, im.target...)...)
}

// accepts goes by the output, since opt also fails if it cannot read its own print.
func (im *optImporter) accepts(ctx context.Context, text string) bool {
	return strings.TrimSpace(im.build(ctx, text).stdout) != ""
}

// at returns text inside the adaptors that lead to a level.
func at(level, text string) string {
	path, _ := llvm.Path(llvm.Module, level)
	for _, adaptor := range slices.Backward(path) {
		text = adaptor + "(" + text + ")"
	}
	return text
}

// learnLevels confirms the list, and adds the passes that it leaves out.
func (im *optImporter) learnLevels(ctx context.Context) {
	var plain []*entry
	for _, e := range im.passes {
		if _, takesParameters := im.listed[e.Name]; !takesParameters {
			plain = append(plain, e)
		}
	}
	bisect(ctx, plain, func(batch []*entry) bool {
		texts := []string{marker}
		for _, e := range batch {
			texts = append(texts, at(e.Levels[0], e.Name))
		}
		accepted := im.accepts(ctx, strings.Join(texts, ","))
		if !accepted && len(batch) == 1 {
			batch[0].Levels = nil
			im.warn(batch[0].Name, "", "it is left out, because the tool lists it but does not take it")
		}
		return accepted
	})
	im.passes = slices.DeleteFunc(im.passes, func(e *entry) bool { return e.Levels == nil })

	for _, pass := range unlistedPasses() {
		if im.find(pass.name) == nil && im.accepts(ctx, at(pass.level, pass.name+pass.sample)) {
			im.addPass(pass.name, pass.level)
			im.listed[pass.name] = strings.Fields(pass.parameters)
		}
	}
	each(im.passes, func(e *entry) {
		if e.Levels[0] == llvm.Loop && !strings.Contains(e.Name, "<") {
			im.learnLoopPass(ctx, e)
		}
	})
}

// learnLoopPass finds what a loop pass asks of its adaptor.
func (im *optImporter) learnLoopPass(ctx context.Context, e *entry) {
	if strings.HasPrefix(im.build(ctx, e.Name).stdout, "function(loop-mssa(") {
		e.Needs = "loop-mssa"
	}
	if !mayChangeItsAdaptor(e.Name) {
		return
	}
	analyses := func(text string) outcome {
		return im.run(ctx, "-debug-pass-manager", "-disable-output", "-passes=function("+text+")", profiledLoopFile)
	}
	implied := analyses(e.Name)
	written := analyses("loop(" + e.Name + ")")
	e.AdaptorMatters = implied != written || !strings.Contains(written.stderr, "Running pass")
}

// learnAdaptors finds the levels that take each adaptor.
func (im *optImporter) learnAdaptors(ctx context.Context) {
	adaptors := knownAdaptors()
	each(adaptors, func(e *entry) {
		name := e.Name
		if len(e.options) > 0 && e.options[0].Required {
			name += "<2>"
		}
		e.Levels = slices.DeleteFunc(e.Levels, func(level string) bool {
			inner := e.Holds
			if inner == llvm.SameLevel {
				inner = level
			}
			return !im.accepts(ctx, marker+","+at(level, name+"(no-op-"+inner+")"))
		})
		e.options = slices.DeleteFunc(e.options, func(f *model.Field) bool {
			return f.Kind == model.Bool && !im.accepts(ctx, at(llvm.CGSCC, e.Name+"<"+f.Name+">(no-op-function)"))
		})
	})
	for _, e := range adaptors {
		if len(e.Levels) > 0 && im.find(e.Name) == nil {
			im.passes = append(im.passes, e)
		}
	}
}

// learnLegacyFlags finds the passes whose flags still work. One such flag among
// others makes opt use the legacy pass manager for all of them.
func (im *optImporter) learnLegacyFlags(ctx context.Context) {
	var named []*entry
	for _, e := range im.passes {
		if slices.Contains(im.legacy, e.Name) {
			named = append(named, e)
		}
	}
	// So many of these work that halving a large batch would cost more than it saves.
	each(slices.Collect(slices.Chunk(named, 4)), func(chunk []*entry) {
		bisect(ctx, chunk, func(batch []*entry) bool {
			flags := []string{"-disable-output"}
			for _, e := range batch {
				flags = append(flags, "-"+e.Name)
			}
			refused := strings.Contains(im.run(ctx, append(flags, im.target...)...).stderr, "-passes=<pipeline>")
			if len(batch) == 1 {
				batch[0].LegacyFlag = !refused
			}
			return refused
		})
	})
}
