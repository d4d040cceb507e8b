package commands

import (
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Release returns the passes that the flags select. It loads them once.
func (a *App) Release() (lint.Release, error) {
	if a.release.Registry != nil {
		return a.release, nil
	}
	release, err := a.Load(a.CatalogName)
	if err != nil {
		return lint.Release{}, err
	}
	a.release = release
	return release, nil
}

// Registry returns the registry of [App.Release].
func (a *App) Registry() (*pipeline.Registry, error) {
	release, err := a.Release()
	return release.Registry, err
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
