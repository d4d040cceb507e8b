package cached

import (
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// rules lists what a flag or a pass must not do. Where the tool can be watched, the rules
// on files only save a wasted attempt; for a tool that is vouched for, they are the guard.
var rules = []struct {
	effect cmdline.Effect
	reason Reason
	does   string // completes "`NAME` ..."
}{
	{cmdline.Informs, Information, "prints information and compiles nothing"},
	{cmdline.Measures, Timing, "measures the run"},
	{cmdline.WritesFile, SideOutput, "writes a file besides the output"},
	{cmdline.ReadsUnnamed, HiddenInput, "reads files that the command does not name"},
	{cmdline.StartsProgram, OtherProgram, "may start another program or use a vendor's toolkit"},
}

func checkEffects(name string, effects cmdline.Effect) *Refusal {
	for _, rule := range rules {
		if effects.Has(rule.effect) {
			return refuse(rule.reason, "%s %s", quote(name), rule.does)
		}
	}
	return nil
}

// checkRules refuses a command that has a flag or a pass that breaks a rule. A pass is
// found anywhere in a flag's value, since options can hold pipelines.
func checkRules(inv *cmdline.Invocation) *Refusal {
	for _, arg := range inv.All(cmdline.Pipeline, cmdline.Level, cmdline.Pass, cmdline.Own, cmdline.Unknown) {
		if refusal := checkEffects("--"+arg.Name, arg.Effects()); refusal != nil {
			return refusal
		}
		for _, name := range append(arg.Terms(), arg.Name) {
			if refusal := checkEffects(name, cmdline.PassEffects(name)); refusal != nil {
				return refusal
			}
		}
		switch arg.Value {
		case "-":
			return refuse(HiddenInput, "%s names a standard stream", quote("--"+arg.Name))
		case "help", "+help":
			return refuse(Information, "%s prints information", quote("--"+arg.Name+"="+arg.Value))
		}
	}
	return nil
}

// irFormat says how the IR of a language can lead a tool to files that the command does not name.
type irFormat struct {
	// signs are the words by which an input can name a file or run a pass that the rules refuse.
	signs []string
	// hidesSigns is for a binary form in which those cannot be seen.
	hidesSigns bool
	// quotesFiles is for diagnostics that show the lines which a location names.
	quotesFiles bool
}

var irFormats = map[model.LanguageName]irFormat{
	model.MLIR: {
		signs:       transformSigns(),
		quotesFiles: true,
	},
	model.LLVM: {
		signs:      []string{".incbin", ".INCBIN", ".include ", ".include\t", `.include\`, ".INCLUDE", ".secure_log_unique"},
		hidesSigns: true,
	},
}

func (t *tool) ir() irFormat { return irFormats[t.family.Language()] }

// transformSigns returns how a transform script names a pass that the rules refuse, or that reads a library.
func transformSigns() []string {
	signs := []string{`"transform-preload-library`}
	for _, prefix := range cmdline.PassesWithEffects(cmdline.MLIROpt) {
		signs = append(signs, `"`+prefix)
	}
	return signs
}
