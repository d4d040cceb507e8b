// Package lint checks the pipelines that files hold, and mends them. It reports as
// it goes, so its memory does not grow with the input.
package lint

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/front"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/project"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Config says how to check, and where the findings go. It outranks project files.
type Config struct {
	Grammar syntax.Grammar

	Release  release.Release
	Chosen   bool             // a flag has named Release, so a project file does not replace it
	Selected bool             // Release is no mere default, so no other catalog stands in for it
	From     *release.Release // if not nil, the release that the files were written for
	Programs []string         // further names of Release's tool

	SpecFlags []string // those that take a spec, if that tool is a driver with no catalog

	AllowUnknown bool
	PassAdvice   string // the hint for an unknown pass that resembles no other; optional

	// Shelf has the other catalogs. If it cannot open any, project files are not read.
	Shelf *release.Shelf

	// Import makes the catalog of a tool whose files a project file names.
	Import func(program string, from project.Import) (*catalogfile.Table, error)
	// Try, if not nil, runs the commands of an upgrade on both tools.
	Try Trier
	// FilterNamed has a file that is named passed over if it would be in its folder.
	FilterNamed bool

	// Mend, if not nil, is given each file that certain edits change. If it
	// returns true, the file counts as changed and what is left in it is reported.
	Mend func(Mended) (applied bool, err error)

	Silenced func(diag.Diagnostic) bool
	Advise   func(diag.Diagnostic, release.Release) diag.Diagnostic // may improve a hint; optional
	Report   func(diag.Diagnostic)
	Skip     func(Skip)
}

// Summary counts what was checked. Its JSON is part of docs/check.md.
type Summary struct {
	Files      int `json:"files"`
	Pipelines  int `json:"pipelines"` // the sum of the next three
	Passed     int `json:"passed"`
	Failed     int `json:"failed"`
	Skipped    int `json:"skipped"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Mended     int `json:"mended,omitempty"`     // the problems that edits mend
	Verified   int `json:"verified,omitempty"`   // the commands that ran on both tools of an upgrade
	Unverified int `json:"unverified,omitempty"` // those that could not

	VerifiedOn string `json:"-"` // the tools that ran in the place of the commands' programs
	Unreadable int    `json:"-"` // errors that are the file system's
}

// Judged returns the number of pipelines that have passed or failed.
func (s Summary) Judged() int { return s.Passed + s.Failed }

// Reason is why a pipeline cannot be judged. The values are stable between releases.
type Reason string

// The reasons.
const (
	OtherTool       Reason = "other-tool"
	Substitution    Reason = "substitution"
	ExpectedFailure Reason = "expected-failure"
	Plugin          Reason = "plugin"
	UnknownPass     Reason = "unknown-pass"
	Unsupported     Reason = "unsupported"
)

// Skip is a pipeline that was not judged. Its JSON is part of docs/check.md.
type Skip struct {
	Reason  Reason        `json:"reason"`
	Message string        `json:"message"`
	File    string        `json:"file"`
	Start   diag.Position `json:"start"`
}

// Checker checks files and adds up the results.
type Checker struct {
	Summary Summary

	config  Config
	setups  map[string]*setup // by the path of their project file, or ""
	visited map[string]bool

	stopped error // by a trial that could not be made

	unknownNames int // that have been given a suggestion
}

// New returns a Checker that has seen no file.
func New(config Config) *Checker {
	return &Checker{config: config, setups: map[string]*setup{}, visited: map[string]bool{}}
}

// parseAnyNames reads text with no catalog, so that only its syntax can be wrong.
func (c *Checker) parseAnyNames(text string, config resolve.Config) ([]*model.Node, error) {
	config.AllowUnknown = true
	return front.Reader{Grammar: c.config.Grammar, Table: model.Declared{}, Config: config}.Spec(text)
}

// Err returns what has ended the check early, or nil.
func (c *Checker) Err() error { return c.stopped }

// Upgrades reports whether an old release is given for any path that has been prepared.
func (c *Checker) Upgrades() bool {
	for _, s := range c.setups {
		if slices.ContainsFunc(s.tools, func(t *tool) bool { return t.from != nil }) {
			return true
		}
	}
	return false
}
