package llvm

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// IsName reports whether s can be the name of a pass. It may end in one word
// between angle brackets, as `print<domtree>` does.
func IsName(s string) bool {
	base, rest, qualified := strings.Cut(s, "<")
	word, closed := strings.CutSuffix(rest, ">")
	return syntax.IsName(base) && (!qualified || closed && syntax.IsName(word))
}

// isFamily reports whether the first brackets after a name are part of that name.
func isFamily(name string) bool {
	return name == "print" || name == "verify" || name == "require" || name == "invalidate"
}

// formerNames returns what a pass was called in an earlier release, or by the legacy
// pass manager, with the text that stands for it now.
func formerNames() map[string]string {
	return map[string]string{
		"asan-module":         "asan",
		"callbrprepare":       "callbr-prepare",
		"dwarfehprepare":      "dwarf-eh-prepare",
		"early-cse-memssa":    "early-cse<memssa>",
		"expandmemcmp":        "expand-memcmp",
		"flattencfg":          "flatten-cfg",
		"functionattrs":       "function-attrs",
		"loop-extract-single": "loop-extract<single>",
		"loweratomic":         "lower-atomic",
		"lowerinvoke":         "lower-invoke",
		"lowerswitch":         "lower-switch",
		"msan-module":         "msan",
		"print-access-info":   "print<access-info>",
		"rotate":              "loop-rotate",
		"rpo-functionattrs":   "rpo-function-attrs",
		"simplify-cfg":        "simplifycfg",
		"strength-reduce":     "loop-reduce",
		"unroll":              "loop-unroll",
		"unroll-and-jam":      "loop-unroll-and-jam",
		"unroll-full":         "loop-unroll-full",
		"unswitch":            "simple-loop-unswitch",
	}
}

// renamed returns the text that now stands for a name which the table lacks, or "".
func renamed(table model.Table, name string) string {
	now := formerNames()[name]
	base, _, _ := strings.Cut(now, "<")
	if now == "" || table.Lookup(name) != nil || table.Lookup(now) == nil && table.Lookup(base) == nil {
		return ""
	}
	return now
}

// retiredAdvice returns what to do about a pass that opt has dropped, or "".
func retiredAdvice(table model.Table, name string) string {
	switch name {
	case "expand-large-div-rem", "expand-large-fp-convert", "expand-fp":
		if table.Lookup("expand-ir-insts") != nil {
			return "its work is now part of `expand-ir-insts`, which does more"
		}
	case "function-specialization":
		return "its work is now part of `ipsccp`"
	case "loop-unswitch":
		return "its successor is `simple-loop-unswitch<nontrivial>`"
	case "constprop":
		return "it was removed; `instsimplify` folds constants too"
	}
	return ""
}

// isTargetPass reports whether a name looks like that of a pass which only exists
// once opt has chosen a target, or of Polly's. No catalog lists these.
func isTargetPass(name string) bool {
	prefix, _, dashed := strings.Cut(name, "-")
	if !dashed {
		return false
	}
	switch prefix {
	case "aarch64", "amdgpu", "arm", "bpf", "dxil", "gcn", "generic", "hexagon", "nvptx", "nvvm", "polly", "r600", "riscv", "si", "spirv", "wasm", "x86":
		return true
	}
	return false
}

func hasAnalysis(table model.Table, name string) bool {
	return table.Lookup("require<"+name+">") != nil
}

// isOptimizationLevel reports whether `default<word>` is a pipeline.
func isOptimizationLevel(table model.Table, word string) bool {
	entry := table.Lookup("default")
	return entry != nil && takes(entry.Schema, word)
}
