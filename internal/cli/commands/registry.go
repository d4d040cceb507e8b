package commands

import (
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Fit returns the release for a program, which may be "".
func (a *App) Fit(program string) (release.Fit, error) {
	selected, err := a.Selected()
	if err != nil {
		return release.Fit{}, err
	}
	return a.Shelf.For(release.Program{Name: program}, selected), nil
}

// Release returns the passes that the flags select, or that a pasted command has called for.
func (a *App) Release() (release.Release, error) {
	if a.release.Passes != nil {
		return a.release, nil
	}
	fit, err := a.Fit("")
	a.release = fit.Release
	return a.release, err
}

// Registry returns the registry of [App.Release].
func (a *App) Registry() (*pipeline.Registry, error) {
	selected, err := a.Release()
	if err != nil {
		return nil, err
	}
	return pipeline.NewRegistry(model.HoldTable(selected.Passes()))
}

// Entry returns the pass or pipeline with that name or alias.
func (a *App) Entry(name string) (*model.Entry, error) {
	registry, err := a.Registry()
	if err != nil {
		return nil, err
	}
	table := model.TableOf(registry)
	if entry := table.Lookup(name); entry != nil {
		return entry, nil
	}
	return nil, &diag.Error{Diagnostics: []diag.Diagnostic{{
		Severity: diag.SeverityError, Code: report.UnknownPass, Pass: name, Message: "unknown pass " + printable.Quote(name),
		Hint: suggest.Hint(name, table.Names(), a.listHint()),
	}}}
}

// ParseOptions returns the options that the global flags call for.
func (a *App) ParseOptions() []pipeline.ParseOption {
	with := []pipeline.ParseOption{pipeline.OnWarning(a.Show), func(config *resolve.Config) {
		config.AtShell = true
		config.PassAdvice = a.passAdvice()
	}}
	if a.AllowUnknown {
		with = append(with, pipeline.AllowUnknown())
	}
	return with
}

// Grammar returns the grammar of package pipeline, for the packages below it.
func Grammar() syntax.Grammar { return syntax.GrammarOf(pipeline.Registry{}) }

// PipelineOf returns the pipeline of nodes that are checked and expanded.
func PipelineOf(nodes []*model.Node) *pipeline.Pipeline {
	return model.Fill(&pipeline.Pipeline{}, nodes)
}
