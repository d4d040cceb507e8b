package catalogfile

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/llvm"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
)

// This file holds what differs in a catalog of LLVM's opt.

// LLVM is the `language` of a catalog of opt. That of an MLIR tool is left out.
const LLVM = "llvm"

var llvmFormat = languageFormat{
	language: func(t *Table) resolve.Language { return llvm.Language{Catalog: t} },
	// opt and mlir-opt have one version, and passes of one name, such as sccp.
	toolInKeys: func(h Header) string { return h.Tool + "; opt" },
	shape: shape{
		entryFields:  []string{"name", "levels", "holds", "needs", "one_parameter", "adaptor_matters", "legacy_flag", "help", "options"},
		optionFields: []string{"name", "type", "list", "values", "bare", "only_on", "sign_bit", "default", "required", "file", "host", "help"},
		types:        slices.DeleteFunc(slices.Clone(commonTypes), func(t optionType) bool { return t.kind == model.Pipeline }),
		isName:       llvm.IsName,
		finishEntry:  object.llvmEntry,
		finishOption: object.llvmOption,
	},
}

type llvmEntryJSON struct {
	Levels         []string `json:"levels,omitempty"`
	Holds          string   `json:"holds,omitempty"`
	Needs          string   `json:"needs,omitempty"`
	OneParameter   bool     `json:"one_parameter,omitempty"`
	AdaptorMatters bool     `json:"adaptor_matters,omitempty"`
	LegacyFlag     bool     `json:"legacy_flag,omitempty"`
}

type llvmOptionJSON struct {
	Bare    bool `json:"bare,omitempty"`
	OnlyOn  bool `json:"only_on,omitempty"`
	SignBit bool `json:"sign_bit,omitempty"`
}

func (o object) llvmEntry(e *model.Entry) {
	all := llvm.Levels()
	isLevel := func(word string) bool { return slices.Contains(all, word) }
	e.LLVMEntry = model.LLVMEntry{
		Levels:         o.words("levels", "a level, which is one of "+strings.Join(all, ", "), isLevel),
		Holds:          o.text("holds"),
		Needs:          o.text("needs"),
		OneParameter:   o.flag("one_parameter"),
		AdaptorMatters: o.flag("adaptor_matters"),
		LegacyFlag:     o.flag("legacy_flag"),
	}
	if e.Levels == nil {
		o.fail(o.at, "write it like `\"levels\": [\"function\"]`", "%s needs at least one level in `levels`", o.what)
		return
	}
	slices.SortFunc(e.Levels, func(a, b string) int { return slices.Index(all, a) - slices.Index(all, b) })
	e.Anchor = e.Levels[0]
	if e.Holds != "" && e.Holds != llvm.SameLevel && !isLevel(e.Holds) {
		o.fail(o.fields["holds"].At, "the levels are "+strings.Join(all, ", "), "%s is no level", printable.Quote(e.Holds))
	}
	if e.Needs != "" && e.Needs != "loop-mssa" {
		o.fail(o.fields["needs"].At, "remove it", "`needs` can only be `loop-mssa`")
	}
	isLoopPass := e.Holds == "" && slices.Equal(e.Levels, []string{llvm.Loop})
	if !isLoopPass && (e.Needs != "" || e.AdaptorMatters) {
		o.fail(o.at, "remove them", "only a loop pass can have `needs` or `adaptor_matters`")
	}
}

func (o object) llvmOption(f *model.Field) {
	f.Required = o.flag("required")
	f.Bare = o.flag("bare")
	f.OnlyOn = o.flag("only_on")
	f.SignBit = o.flag("sign_bit")
	o.misfit(f, f.SignBit && TypeName(f) != "int32", "sign_bit", "make the type `int32`")
	o.misfit(f, f.Bare && f.Kind == model.Bool, "bare", "remove it")
	o.misfit(f, f.OnlyOn && (f.Kind != model.Bool || f.List), "only_on", "make the type `bool`")
}
