package release

import (
	"strconv"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/front"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Program is a tool, as far as it is known.
type Program struct {
	Name string // as a command has it; empty for text that names none

	// Version, if not nil, asks the tool itself, and returns "" if it will not say.
	// Only a complete catalog of that very version is then the tool's own.
	Version func() string
}

// Fit is the release for a program.
type Fit struct {
	Release
	// Own says that the catalog describes this program. Any other program is likely to
	// have its passes, and more.
	Own bool

	program string
	shelf   *Shelf
}

// For returns the release for a program. One that the user has selected serves every
// program that cannot be asked. Otherwise the choice is the newest built-in catalog of
// that tool, or else of its language. Without any, the result has no Passes.
func (s *Shelf) For(program Program, selected *Release) Fit {
	fit := func(r Release, own bool) Fit { return Fit{Release: r, Own: own, program: program.Name, shelf: s} }
	if program.Version != nil {
		return fit(s.byVersion(program, selected))
	}
	if selected != nil {
		return fit(*selected, selected.Describes(program.Name))
	}
	if r, found := s.first(func(own string) bool { return SameProgram(own, program.Name) }); found {
		return fit(r, true)
	}
	// A tool such as llc-19 comes with opt-19. The number of a project's tool may be its own.
	family := cmdline.FamilyOf(program.Name)
	comesWith := func(own string) bool {
		return cmdline.FamilyOf(own).Language() == family.Language() && suffixOf(own) == suffixOf(program.Name)
	}
	if family != cmdline.MLIROpt && family != cmdline.Other {
		if r, found := s.first(comesWith); found {
			return fit(r, false)
		}
	}
	r, _ := s.NewestOf(family.Language())
	return fit(r, false)
}

// suffixOf returns the version in a program's name, as "-19".
func suffixOf(program string) string {
	return strings.TrimPrefix(cmdline.BaseName(program), cmdline.Stem(program))
}

// byVersion asks only a program that a catalog is named after.
func (s *Shelf) byVersion(program Program, selected *Release) (Release, bool) {
	isNamesake := func(own string) bool { return cmdline.Stem(own) == cmdline.Stem(program.Name) }
	version := sync.OnceValue(program.Version)
	isOwn := func(r Release) bool {
		return isNamesake(r.Catalog.Program()) && !r.Catalog.Incomplete() && r.Catalog.Tool() == version()
	}
	if selected != nil && isOwn(*selected) {
		return *selected, true
	}
	for r := range s.Newest(isNamesake) {
		if isOwn(r) {
			return r, true
		}
	}
	return Release{}, false
}

// Exact reports whether the program's name says that it is the catalog's very release.
func (f Fit) Exact() bool {
	return f.Own && f.Catalog != nil && cmdline.BaseName(f.program) == f.Catalog.Program() && suffixOf(f.program) != ""
}

// Tool returns what is known of the program's command line, with the given passes of the release.
func (f Fit) Tool(passes model.Table) cmdline.Tool {
	tool := front.ToolOf(passes)
	if f.Catalog != nil && len(tool.Listed()) == 0 { // every such tool has those of upstream's
		if upstream, found := f.shelf.NewestOf(f.Catalog.LanguageName()); found {
			tool.Flags = upstream.Catalog.FlagKinds
		}
	}
	// Any name that ends in -opt is only guessed to be of mlir-opt's family.
	if named := cmdline.FamilyOf(f.program); !f.Own && named != cmdline.Other && named != cmdline.MLIROpt {
		tool.Family = named
	}
	switch {
	case f.Own && f.Catalog != nil && f.Catalog.Closed():
		known := sync.OnceValue(tool.Names)
		tool.MayHave = func(name string) bool { return f.Catalog.MayHave(name, known) }
	case !f.Own || f.Catalog == nil || f.Catalog.Incomplete():
		tool.MayHave = cmdline.Any
	case !f.Exact():
		// A target's pass is in no catalog either, and must not be dropped as a flag.
		tool.MayHave = func(name string) bool { return tool.InOtherBuild(name) && !f.Language().MayLack(passes, name) }
	}
	return tool
}

// ReadsOtherwise reports whether the program's name says that it is of a release which
// reads the values of options by other rules than the catalog.
func (f Fit) ReadsOtherwise() bool {
	if f.Own || f.Catalog == nil || cmdline.FamilyOf(f.program) != cmdline.MLIROpt {
		return false
	}
	number, _, _ := strings.Cut(strings.TrimPrefix(suffixOf(f.program), "-"), ".")
	const firstWithMLIR = 10 // a smaller number is a project's own
	major, err := strconv.Atoi(number)
	return err == nil && major >= firstWithMLIR && syntax.RulesOfVersion("LLVM version "+number+".1.0") != f.Catalog.ValueRules()
}
