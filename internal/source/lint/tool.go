package lint

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/upgrade"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/project"
	"github.com/pipeopt/pipeopt/pipeline"
)

// tool is a program, and what judges its pipelines.
type tool struct {
	Release
	from    *Release
	upgrade *upgradeCheck // nil without from
	real    releases      // for text that is bound for the tool
	ours    releases      // for .pipeline files

	names  []string
	anyOpt bool // it stands for any program that is named like an opt tool

	reader       cmdline.Tool
	flagPatterns []string // match further flags of its own

	allowUnknown bool
	incomplete   bool // the catalog says that the tool has more
}

// releases are the registries that judge a text. from is nil without an upgrade.
type releases struct{ to, from *pipeline.Registry }

// toolFor returns the tool that judges a program's commands, or nil. A name that
// is spelt out goes before one that differs by a version.
func (s *setup) toolFor(program string) *tool {
	name := programName(program)
	for _, t := range s.tools {
		if slices.Contains(t.names, name) {
			return t
		}
	}
	for _, t := range s.tools {
		if t.hasName(name) {
			return t
		}
	}
	return nil
}

func (c *Checker) newTool(release Release, from *Release, declared project.Tool) *tool {
	if from != nil && from.IsLLVM() != release.IsLLVM() {
		from = nil // it is meant for a project's other tools
	}
	t := &tool{Release: release, from: from, allowUnknown: c.config.AllowUnknown || declared.AllowUnknown}
	for _, name := range declared.Aliases {
		t.names = append(t.names, cmdline.BaseName(name))
	}
	t.ours.to = release.Registry
	t.real.to = release.Registry
	t.reader = cmdline.Tool{Family: cmdline.MLIROpt, Kinds: map[string]cmdline.Kind{}}
	if release.Catalog != nil {
		table := catalogfile.Of(release.Catalog)
		t.real.to = registryOf(release.Catalog)
		t.incomplete = table.Incomplete()
		t.reader.Flags = table.Flags()
		maps.Copy(t.reader.Kinds, table.FlagKinds())
		if len(t.reader.Flags) == 0 {
			t.reader.Flags = c.commonFlags()
		}
	}
	t.reader.IsPass = t.hasPass
	if release.Catalog == nil { // such a program has no flag for each pass
		t.reader = cmdline.Tool{Family: cmdline.Other}
	}
	if release.IsLLVM() {
		t.readAsOpt()
	}
	if from != nil {
		t.real.from = registryOf(from.Catalog)
		t.ours.from = from.Registry
		t.upgrade = newUpgradeCheck(*from, release)
	}
	for _, flag := range declared.Flags {
		name, valued := strings.CutSuffix(strings.TrimLeft(flag, "-"), "=")
		switch {
		case strings.ContainsAny(name, "*?["):
			t.flagPatterns = append(t.flagPatterns, name)
		case valued:
			t.reader.Kinds[name] = cmdline.Valued
		default:
			t.reader.Kinds[name] = cmdline.Unsure
		}
	}
	return t
}

// addCatalogNames makes t the tool of the programs that its catalogs were imported from.
func (t *tool) addCatalogNames() {
	for _, release := range []*Release{&t.Release, t.from} {
		if release == nil || release.Catalog == nil {
			continue
		}
		if program := catalogfile.Of(release.Catalog).Program(); program == "" {
			t.anyOpt = true
		} else {
			t.names = append(t.names, cmdline.BaseName(program))
		}
	}
}

// hasName reports whether a program is the tool. A version in the name must agree
// only if both have one.
func (t *tool) hasName(program string) bool {
	if t.anyOpt && t.reader.Family == cmdline.FamilyOf(program) || t.anyOpt && !t.IsLLVM() && isOptTool(program) {
		return true
	}
	return slices.ContainsFunc(t.names, func(name string) bool {
		return name == program || name == cmdline.Stem(program) || cmdline.Stem(name) == program
	})
}

func (t *tool) hasPass(name string) bool { return model.TableOf(t.real.to).Lookup(name) != nil }

// hasLost reports whether an upgrade leaves the tool without a pass, which may have
// gone even before the release that the upgrade starts from.
func (t *tool) hasLost(name string) bool {
	if t.from == nil || t.hasPass(name) {
		return false
	}
	_, retired := t.retired(name)
	return retired || model.TableOf(t.real.from).Lookup(name) != nil
}

// retired returns what became of a pass of upstream MLIR that the tool's release lacks.
func (t *tool) retired(name string) (upgrade.Migration, bool) {
	if t.release() == 0 || t.IsLLVM() {
		return upgrade.Migration{}, false
	}
	return upgrade.Retired(name, "", "", t.release())
}

func (t *tool) matchesOwnFlag(name string) bool {
	return slices.ContainsFunc(t.flagPatterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the project file has checked it
		return matches
	})
}

// release returns the major version of the LLVM that the tool is built on, or 0.
func (t *tool) release() int { return upgrade.ReleaseOf(model.TableOf(t.real.to)) }

var (
	optTool      = lazy.Regexp(`[-_]opt\}?$`)
	toolVariable = lazy.Regexp(`^\$(\w+_opt(?:_\d+)?)(?:_(?:exe|executable|bin|binary|path|tool|cmd))?$`)
)

// isOptTool reports whether a program is named as the tools built on mlir-opt are.
func isOptTool(program string) bool { return optTool().MatchString(cmdline.Stem(program)) }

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
