package pipeline

import (
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// ParseOption changes how text is read.
type ParseOption func(*parseConfig)

type parseConfig struct {
	allowUnknown, strict bool
	anchor, filename     string
	warn                 func(diag.Diagnostic)
	using                model.Table
}

// OnWarning has warn called with each warning, in the order of the input, before
// the parse returns. Without it warnings are dropped.
func OnWarning(warn func(diag.Diagnostic)) ParseOption {
	return func(c *parseConfig) { c.warn = warn }
}

// Filename names the text in diagnostics.
func Filename(name string) ParseOption { return func(c *parseConfig) { c.filename = name } }

// AllowUnknown keeps passes that the registry lacks, as they are written. Their
// key covers the text only, not files that it may name.
func AllowUnknown() ParseOption { return func(c *parseConfig) { c.allowUnknown = true } }

// Strict refuses what mlir-opt itself would: angle brackets, comments, aliases,
// trailing commas, empty anchors and a missing outer anchor.
func Strict() ParseOption { return func(c *parseConfig) { c.strict = true } }

// Anchor wraps the spec in operation(...), unless that is its outer anchor already.
func Anchor(operation string) ParseOption { return func(c *parseConfig) { c.anchor = operation } }

// Using gives [Definition.Parse] the passes that an option's pipeline may name.
func Using(registry *Registry) ParseOption {
	return func(c *parseConfig) { c.using = model.TableOf(registry) }
}
