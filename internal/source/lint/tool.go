package lint

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/project"
)

// tool is a program, and what judges its pipelines.
type tool struct {
	release.Release
	from    *release.Release
	upgrade *upgradeCheck // nil without from
	real    releases      // for text that is bound for the tool
	ours    releases      // for .pipeline files

	// What a project file or a flag says of it.
	names        []string
	flags        map[string]cmdline.Kind // nil, or those of the catalog and further ones
	flagPatterns []string                // match further flags of its own
	allowUnknown bool
}

// releases are the passes that judge a text. from is nil without an upgrade.
type releases struct{ to, from model.Table }

// toolFor returns the tool that judges a program's commands, or nil.
func (f *file) toolFor(program string) *tool {
	const remembered = 10_000
	s := f.setup
	name := programName(program)
	t, known := s.fitted[name]
	if !known {
		if len(s.fitted) == remembered {
			clear(s.fitted)
		}
		t = f.findTool(strings.TrimSuffix(name, "}")) // lit's %{my-opt} is named after its tool
		s.fitted[name] = t
	}
	return t
}

// findTool goes by the user's word first. A name that is spelt out goes before one that
// differs by a version.
func (f *file) findTool(name string) *tool {
	s := f.setup
	for _, t := range s.tools {
		if slices.Contains(t.names, name) {
			return t
		}
	}
	for _, t := range s.declared {
		if t.hasName(name) {
			return t
		}
	}
	if s.standard.isFor(name) {
		return s.standard
	}
	if cmdline.FamilyOf(name) == cmdline.Other { // as most words are; no catalog need be loaded for them
		return nil
	}
	// Nobody has asked for this catalog, so an error by it must not rest on a guess of the release.
	if fit := f.config.Shelf.For(release.Program{Name: name}, s.selected); fit.Exact() {
		return f.newTool(fit.Release, nil, project.Tool{})
	}
	return nil
}

func (c *Checker) newTool(to release.Release, from *release.Release, declared project.Tool) *tool {
	if from != nil && from.Language().Name() != to.Language().Name() {
		from = nil // it is meant for a project's other tools
	}
	t := &tool{Release: to, from: from, allowUnknown: c.config.AllowUnknown || declared.AllowUnknown}
	for _, name := range declared.Aliases {
		t.names = append(t.names, cmdline.BaseName(name))
	}
	t.ours.to = to.Passes()
	t.real.to = toolRegistry(to)
	if from != nil {
		t.ours.from = from.Passes()
		t.real.from = toolRegistry(*from)
		t.upgrade = newUpgradeCheck(*from, to)
	}
	if len(declared.Flags) > 0 {
		flags := map[string]cmdline.Kind{}
		maps.Copy(flags, c.readerOf(t, "").Listed())
		t.flags = flags
	}
	for _, flag := range declared.Flags {
		name, valued := strings.CutSuffix(strings.TrimLeft(flag, "-"), "=")
		switch {
		case strings.ContainsAny(name, "*?["):
			t.flagPatterns = append(t.flagPatterns, name)
		case valued:
			t.flags[name] = cmdline.Valued
		default:
			t.flags[name] = cmdline.Unsure
		}
	}
	return t
}

// toolRegistry returns the passes of a release's tool as layers, which keep their sorted names.
func toolRegistry(r release.Release) model.Table {
	layers, _ := model.NewLayers(r.ToolPasses()) // one table cannot clash with another
	return layers
}

// readerOf returns how to read the commands of a program that t judges.
func (c *Checker) readerOf(t *tool, program string) cmdline.Tool {
	fit := c.config.Shelf.For(release.Program{Name: program}, &t.Release)
	fit.Own = true // if not by its name, then by the user's word
	reader := fit.Tool(t.real.to)
	if t.Catalog == nil && reader.Family == cmdline.MLIROpt { // such a program has no flag for each pass
		return cmdline.Tool{Family: cmdline.Other, SpecFlags: c.config.SpecFlags}
	}
	if t.flags != nil {
		reader.Flags = func() map[string]cmdline.Kind { return t.flags }
	}
	if t.allowUnknown {
		reader.MayHave = cmdline.Any
	}
	isPass := reader.IsPass
	reader.IsPass = func(name string) bool { return isPass(name) || t.hasLost(name) }
	return reader
}

// hasName reports whether the user has named a program as the tool.
func (t *tool) hasName(program string) bool {
	return slices.ContainsFunc(t.names, func(name string) bool { return release.SameProgram(name, program) })
}

// isFor reports whether a program is the tool by the user's word or by that of its catalogs.
func (t *tool) isFor(program string) bool {
	return t.hasName(program) || t.Describes(program) || t.from != nil && t.from.Describes(program)
}

// mayHave reports whether the catalog allows for a pass or a flag that it lacks.
func (t *tool) mayHave(name string) bool {
	return t.Catalog != nil && t.Catalog.MayHave(name, t.real.to.Names)
}

func (t *tool) isIncomplete() bool { return t.Catalog != nil && t.Catalog.Incomplete() }

// isOldRelease reports whether a program's name ties it to the release that an upgrade leaves.
func (t *tool) isOldRelease(program string) bool {
	return t.from != nil && t.from.Describes(program) && !t.Describes(program) && !t.hasName(program)
}

func (t *tool) hasPass(name string) bool { return t.real.to.Lookup(name) != nil }

// hasLost reports whether an upgrade leaves the tool without a pass, which may have
// gone even before the release that the upgrade starts from.
func (t *tool) hasLost(name string) bool {
	if t.from == nil || t.hasPass(name) {
		return false
	}
	_, retired := t.retired(name)
	return retired || t.real.from.Lookup(name) != nil
}

// retired returns what became of an upstream pass that the tool's release lacks.
func (t *tool) retired(name string) (migration.Migration, bool) {
	if t.release() == 0 {
		return migration.Migration{}, false
	}
	return t.Language().Retired(name, "", "", t.release())
}

func (t *tool) matchesOwnFlag(name string) bool {
	return slices.ContainsFunc(t.flagPatterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the project file has checked it
		return matches
	})
}

// release returns the major version of the LLVM that the tool is built on, or 0.
func (t *tool) release() int { return migration.ReleaseOf(t.real.to) }

var toolVariable = lazy.Regexp(`^\$(\w+_opt(?:_\d+)?)(?:_(?:exe|executable|bin|binary|path|tool|cmd))?$`)

// isOptTool reports whether a program is named as the tools built on mlir-opt are.
func isOptTool(program string) bool {
	return cmdline.FamilyOf(strings.TrimSuffix(program, "}")) == cmdline.MLIROpt // lit's %{my-opt} is named after its tool
}

// programName returns the name of a command's program without its folder. A variable
// that is set elsewhere but named after a tool, such as $MLIR_OPT, stands for that tool.
func programName(program string) string {
	name := cmdline.BaseName(program)
	if !strings.HasPrefix(name, "$") {
		return name
	}
	if variable := toolVariable().FindStringSubmatch(strings.ToLower(name)); variable != nil {
		return strings.ReplaceAll(variable[1], "_", "-")
	}
	return name
}
