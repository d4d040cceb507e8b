package lint

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/project"
)

// setup is what the flags and one project file, or none, say together.
type setup struct {
	project  *project.File
	standard *tool   // for .pipeline files and reproducers
	tools    []*tool // the first that has a program's name judges it
	declared []*tool // those of the project file

	selected *release.Release // that of standard, unless it is a mere default
	fitted   map[string]*tool // the answers of toolFor

	// For string literals, which name no program. It is nil unless the user has
	// left no doubt, since a project may link passes of its own into its code.
	literals *tool
}

// Prepare reads the project file that governs a path, so that a mistake in it can
// end the run before there is any output. It reports whether there is one.
func (c *Checker) Prepare(path string) (found bool, err error) {
	s, err := c.setupAt(path)
	return err == nil && s.project.Path != "", err
}

// Catalogs names the catalog that judges, and that of an upgrade's start or "".
type Catalogs struct{ To, From string }

// Standard returns the catalogs for the .pipeline files at a path that has been prepared.
func (c *Checker) Standard(path string) Catalogs {
	s, err := c.setupAt(path)
	if err != nil {
		return Catalogs{}
	}
	names := Catalogs{To: s.standard.Name}
	if from := s.standard.from; from != nil {
		names.From = from.Name
	}
	return names
}

// setupAt returns the setup for a file or a folder.
func (c *Checker) setupAt(path string) (*setup, error) {
	dir, err := filepath.Abs(path)
	if err != nil || c.config.Shelf.Open == nil {
		return c.setupOf("")
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	return c.setupOf(project.Find(dir))
}

func (c *Checker) setupOf(projectFile string) (*setup, error) {
	if s := c.setups[projectFile]; s != nil {
		return s, nil
	}
	s := &setup{project: &project.File{}, fitted: map[string]*tool{}}
	if projectFile != "" {
		loaded, err := project.Load(projectFile)
		if err != nil {
			return nil, err
		}
		s.project = loaded
	}
	if err := c.addTools(s); err != nil {
		return nil, fmt.Errorf("%s: %s", projectFile, err.Error()) // not wrapped: it is no finding in the input
	}
	c.setups[projectFile] = s
	return s, nil
}

func (c *Checker) addTools(s *setup) error {
	p := s.project
	standard := c.config.Release
	if !c.config.Chosen {
		named, err := c.release(p, p.Catalog, &standard)
		if err != nil {
			return err
		}
		standard = *named
	}
	from, err := c.from(p, p.From, nil)
	if err != nil {
		return err
	}
	// An upgrade from a release of another language leads to the newest of that language.
	if from != nil && from.Language().Name() != standard.Language().Name() && !c.config.Chosen && p.Catalog == "" {
		if newest, found := c.config.Shelf.NewestOf(from.Language().Name()); found {
			standard = newest
		}
	}
	if c.config.Selected || p.Catalog != "" {
		s.selected = &standard
	}
	s.standard = c.newTool(standard, from, project.Tool{Aliases: c.config.Programs})

	for _, program := range p.Programs() {
		declared := p.Tools[program]
		own, err := c.releaseOf(p, program, &standard)
		if err != nil {
			return err
		}
		ownFrom, err := c.from(p, declared.From, from)
		if err != nil {
			return err
		}
		if c.config.Chosen && s.standard.isFor(program) {
			own = &standard
		}
		if own, err = withPasses(own, declared.Passes); err != nil {
			return err
		}
		declared.Aliases = append([]string{program}, declared.Aliases...)
		t := c.newTool(*own, ownFrom, declared)
		s.declared = append(s.declared, t)
		if program == p.Strings {
			s.literals = t
		}
	}
	s.tools = append(slices.Clone(s.declared), s.standard)
	if s.literals == nil && c.config.Chosen && len(s.declared) == 0 && standard.Language().Name() == literalLanguage {
		s.literals = s.standard
	}
	return nil
}

// from returns the release that files were written for: that of the flag, or else
// the one that a project file names, or else the fallback.
func (c *Checker) from(p *project.File, name string, fallback *release.Release) (*release.Release, error) {
	if c.config.From != nil {
		return c.config.From, nil
	}
	return c.release(p, name, fallback)
}

// release loads a catalog that a project file names, or returns fallback for "".
func (c *Checker) release(p *project.File, name string, fallback *release.Release) (*release.Release, error) {
	if name == "" {
		return fallback, nil
	}
	loaded, err := c.config.Shelf.Load(c.catalogAt(p, name))
	loaded.Name = name
	return &loaded, err
}

// catalogAt returns a built-in name as it is, and a file's as seen from anywhere.
func (c *Checker) catalogAt(p *project.File, name string) string {
	if slices.Contains(c.config.Shelf.Names(), name) {
		return name
	}
	return p.Resolve(name)
}

// releaseOf loads or imports the catalog of one of a project's tools.
func (c *Checker) releaseOf(p *project.File, program string, standard *release.Release) (*release.Release, error) {
	declared := p.Tools[program]
	if !declared.Given() {
		return c.release(p, declared.Catalog, standard)
	}
	resolve := func(paths []string) (resolved []string) {
		for _, path := range paths {
			resolved = append(resolved, p.Resolve(path))
		}
		return resolved
	}
	from := project.Import{TableGen: resolve(declared.TableGen), Sources: resolve(declared.Sources), Include: resolve(declared.Include)}
	if from.Base = cmp.Or(declared.Base, p.Catalog); from.Base != "" && from.Base != "none" {
		from.Base = c.catalogAt(p, from.Base)
	}
	table, err := c.config.Import(cmdline.BaseName(program), from)
	if err != nil {
		return nil, err
	}
	return releaseOfTable("the catalog of "+program, table), nil
}

func releaseOfTable(name string, table *catalogfile.Table) *release.Release {
	return &release.Release{Name: name, Catalog: table, Passes: func() model.Table { return table }}
}

// withPasses returns a release with the passes that a project file says it lacks.
func withPasses(r *release.Release, passes []string) (*release.Release, error) {
	if len(passes) == 0 || r.Catalog == nil {
		return r, nil
	}
	contents := r.Catalog.Contents()
	contents.Closed = contents.Closed || !contents.Incomplete
	for _, item := range passes {
		if name, options := project.SplitPass(item); strings.Contains(name, "*") {
			contents.Words = append(slices.Clip(contents.Words), name)
		} else {
			contents.Declare(name, false, options)
		}
	}
	table, err := contents.Table()
	return releaseOfTable(r.Name, table), err
}
