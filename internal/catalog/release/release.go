// Package release decides which catalog fits a program.
package release

import (
	"iter"
	"slices"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// Release is a set of passes to judge by.
type Release struct {
	Name    string
	Catalog *catalogfile.Table // nil in a program that has only a registry

	// Passes returns those of the catalog with what Go declares beside them. Most
	// commands of a tool need only the catalog, so they are joined on the first call.
	Passes func() model.Table
}

// Language returns that of the release's pipelines.
func (r Release) Language() resolve.Language { return resolve.LanguageOf(r.ToolPasses()) }

// ToolPasses returns the passes that the release's own tool has.
func (r Release) ToolPasses() model.Table {
	if r.Catalog == nil {
		return r.Passes()
	}
	return r.Catalog
}

// Describes reports whether the catalog was imported from a program of that name. One
// that names no program stands for any of its family.
func (r Release) Describes(program string) bool {
	switch {
	case r.Catalog == nil:
		return false
	case r.Catalog.Program() == "":
		return cmdline.FamilyOf(program) == cmdline.FamilyFor(r.Catalog.LanguageName())
	}
	return SameProgram(r.Catalog.Program(), program)
}

// SameProgram reports whether two names can be those of one tool. So mlir-opt can be
// mlir-opt-22, but mlir-opt-19 cannot.
func SameProgram(a, b string) bool {
	a, b = cmdline.BaseName(a), cmdline.BaseName(b)
	return a == b || a == cmdline.Stem(b) || cmdline.Stem(a) == b
}

// Builtin names a built-in catalog, and the program that it was imported from.
type Builtin struct{ Name, Program string }

// Shelf holds the catalogs that a program can choose from. The zero value has none.
type Shelf struct {
	Builtin []Builtin // those of each language oldest first
	// Open returns the release of a built-in name or of a file.
	Open func(name string) (Release, error)

	opened map[string]Release
}

// Names returns the names of the built-in catalogs.
func (s *Shelf) Names() []string {
	names := make([]string, len(s.Builtin))
	for i, builtin := range s.Builtin {
		names[i] = builtin.Name
	}
	return names
}

// Load opens a release once.
func (s *Shelf) Load(name string) (Release, error) {
	if r, done := s.opened[name]; done {
		return r, nil
	}
	r, err := s.Open(name)
	if err != nil {
		return Release{}, err
	}
	if s.opened == nil {
		s.opened = map[string]Release{}
	}
	s.opened[name] = r
	return r, nil
}

// Newest yields the built-in releases whose programs are wanted, the newest first.
// Each is loaded only when it is reached.
func (s *Shelf) Newest(wanted func(program string) bool) iter.Seq[Release] {
	return func(yield func(Release) bool) {
		for _, builtin := range slices.Backward(s.Builtin) {
			if !wanted(builtin.Program) {
				continue
			}
			// A built-in catalog always loads.
			if r, err := s.Load(builtin.Name); err == nil && !yield(r) {
				return
			}
		}
	}
}

func (s *Shelf) first(wanted func(program string) bool) (Release, bool) {
	for r := range s.Newest(wanted) {
		return r, true
	}
	return Release{}, false
}

// NewestOf returns the newest built-in release of a language.
func (s *Shelf) NewestOf(language model.LanguageName) (Release, bool) {
	return s.first(func(program string) bool { return cmdline.FamilyOf(program).Language() == language })
}
