package pipeline

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// ParseOption changes how text is read.
type ParseOption func(*parseConfig)

type parseConfig = resolve.Config

func configOf(with []ParseOption) parseConfig {
	var config parseConfig
	for _, apply := range with {
		if apply != nil {
			apply(&config)
		}
	}
	return config
}

func newResolver(text string, table model.Table, config parseConfig) *resolve.Resolver {
	return resolve.New(grammar{}, table, &report.List{File: config.Filename, Source: text}, config)
}

// OnWarning has warn called with each warning, in the order of the input, before
// the parse returns. Without it warnings are dropped.
func OnWarning(warn func(diag.Diagnostic)) ParseOption {
	return func(c *parseConfig) { c.Warn = warn }
}

// Filename names the text in diagnostics.
func Filename(name string) ParseOption { return func(c *parseConfig) { c.Filename = name } }

// AllowUnknown keeps passes that the registry lacks, as they are written. Their
// key covers the text only, not files that it may name.
func AllowUnknown() ParseOption { return func(c *parseConfig) { c.AllowUnknown = true } }

// Strict refuses what mlir-opt itself would: angle brackets, comments, aliases,
// trailing commas, empty anchors and a missing outer anchor. With a catalog of
// LLVM it refuses what opt would: white space, comments and trailing commas.
func Strict() ParseOption { return func(c *parseConfig) { c.Strict = true } }

// Anchor wraps the spec in operation(...), unless that is its outer anchor already.
func Anchor(operation string) ParseOption { return func(c *parseConfig) { c.Anchor = operation } }

// Using gives [Definition.Parse] and [Step.Set] the passes that an option's pipeline
// may name, and tells [Format] which options the passes have.
func Using(registry *Registry) ParseOption {
	return func(c *parseConfig) { c.Using = model.TableOf(registry) }
}

func tableOr(table, otherwise model.Table) model.Table {
	if table == nil {
		return otherwise
	}
	return table
}
