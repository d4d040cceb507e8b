// Package lint checks the pipelines that files hold. It reports as it goes, so
// its memory does not grow with the input.
package lint

import (
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Release is a catalog to judge by.
type Release struct {
	Name     string
	Catalog  *catalog.Catalog
	Registry *pipeline.Registry // for .pipeline files: the catalog, and what Go declares
}

// Config says how to check, and where the findings go.
type Config struct {
	Release
	From         *Release // if not nil, the release that the files were written for
	Programs     []string // further names of the catalog's tool
	AllowUnknown bool

	Silenced func(diag.Diagnostic) bool
	Report   func(diag.Diagnostic)
	Skip     func(Skip)
}

// Summary counts what was checked. Its JSON is part of docs/check.md.
type Summary struct {
	Files     int `json:"files"`
	Pipelines int `json:"pipelines"` // the sum of the next three
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Skipped   int `json:"skipped"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`

	Unreadable int `json:"-"` // errors that are the file system's
}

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
	tool    tool
	real    releases // for text that is bound for the tool
	ours    releases // for .pipeline files
	nothing *pipeline.Registry
	upgrade *upgradeCheck // nil without Config.From
	visited map[string]bool
}

// releases are the registries that judge a text. from is nil without Config.From.
type releases struct{ to, from *pipeline.Registry }

// New returns a Checker that has seen no file.
func New(config Config) *Checker {
	c := &Checker{config: config, tool: newTool(config), nothing: registryOf(), visited: map[string]bool{}}
	c.real.to, c.ours.to = registryOf(config.Catalog), config.Registry
	if from := config.From; from != nil {
		c.real.from, c.ours.from = registryOf(from.Catalog), from.Registry
		c.upgrade = newUpgradeCheck(*from, config.Release)
	}
	return c
}

func registryOf(catalogs ...pipeline.Source) *pipeline.Registry {
	registry, _ := pipeline.NewRegistry(catalogs...) // only Go declarations can clash
	return registry
}
