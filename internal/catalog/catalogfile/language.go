package catalogfile

import (
	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// languageFormat is what a catalog's `language` decides about its file.
type languageFormat struct {
	shape
	language   func(*Table) resolve.Language
	toolInKeys func(Header) string
	hasRules   bool // its releases differ in how they read values
}

// shape is the form of an entry and of its options.
type shape struct {
	entryFields, optionFields []string
	types                     []optionType
	isName                    func(string) bool

	// These read the fields that other shapes lack, and may be nil.
	finishEntry  func(object, *model.Entry)
	finishOption func(object, *model.Field)
}

var mlirFormat = languageFormat{
	language:   func(*Table) resolve.Language { return resolve.MLIR{} },
	toolInKeys: toolWithRules,
	hasRules:   true,
	shape: shape{
		entryFields:  []string{"name", "from_go", "anchor", "unschedulable", "no_flag_form", "help", "options"},
		optionFields: []string{"name", "type", "list", "values", "default", "file", "holds_pipeline", "host", "help"},
		types:        toolTypes,
		isName:       syntax.IsName,
	},
}

// goShape is that of a Go declaration, in a catalog of any language.
var goShape = shape{
	entryFields:  []string{"name", "from_go", "anchor", "aliases", "version", "deprecated", "help", "options"},
	optionFields: goOptionFields,
	types:        goTypes,
	isName:       syntax.IsName,
}

func formatOf(language string) *languageFormat {
	if language == LLVM {
		return &llvmFormat
	}
	return &mlirFormat
}

func (d *decoder) shapeOf(fromGo bool) *shape {
	if fromGo {
		return &goShape
	}
	return &formatOf(d.language).shape
}

// Language returns the language that t selects.
func (t *Table) Language() resolve.Language { return formatOf(t.header.Language).language(t) }

// LanguageName implements model.Catalog.
func (t *Table) LanguageName() model.LanguageName { return t.Language().Name() }

func (o object) languageName() string {
	stated := o.get("language", jsontree.String)
	if stated == nil {
		return ""
	}
	if stated.Text != LLVM {
		o.fail(stated.At, "write `llvm` for LLVM's opt, and leave the field out for MLIR",
			"there is no language %s", printable.Quote(stated.Text))
	}
	return stated.Text
}

// toolWithRules returns the tool's version, with its rules where the version does not
// imply them. Two snapshots can share a version and follow different rules, and a key
// holds some values as text that the tool has yet to take apart. Unknown rules need
// no mention, since under them no value has two spellings that a release tells apart.
func toolWithRules(h Header) string {
	implied := syntax.RulesOfVersion(h.Tool)
	if implied == syntax.UnknownRules {
		implied = syntax.MLIR20
	}
	if h.Rules == implied || h.Rules == syntax.UnknownRules {
		return h.Tool
	}
	return h.Tool + "; rules " + h.Rules.String()
}

func (t *Table) toolInKeys() string { return formatOf(t.header.Language).toolInKeys(t.header) }
