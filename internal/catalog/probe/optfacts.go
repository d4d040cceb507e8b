package probe

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/llvm"
	"github.com/pipeopt/pipeopt/internal/model"
)

// This file holds what opt does not tell about itself, as the parsers of releases
// 19 to 22 have it. Names are only candidates: each is probed before it is used.

// unlistedPass is a pass with parameters that some release's --print-passes omits.
type unlistedPass struct {
	name, level string
	parameters  string // as the list would show them, between spaces
	sample      string // brackets that make the name valid, if it needs any
}

func unlistedPasses() []unlistedPass {
	const levels = "O0 O1 O2 O3 Os Oz"
	return []unlistedPass{
		{"default", llvm.Module, levels, "<O0>"},
		{"lto", llvm.Module, levels, "<O0>"},
		{"lto-pre-link", llvm.Module, levels, "<O0>"},
		{"thinlto", llvm.Module, levels, "<O0>"},
		{"thinlto-pre-link", llvm.Module, levels, "<O0>"},
		{"block-placement", llvm.Machine, "tail-merge no-tail-merge", "<>"},
		{"branch-folder", llvm.Machine, "enable-tail-merge", "<>"},
		{"greedy", llvm.Machine, "", "<>"},
		{"live-debug-values", llvm.Machine, "emit-debug-entry-values", "<>"},
		{"machine-sink", llvm.Machine, "enable-sink-fold", "<>"},
		{"regallocfast", llvm.Machine, "filter=S no-clear-vregs", "<>"},
		{"virt-reg-rewriter", llvm.Machine, "clear-vregs no-clear-vregs", "<>"},
	}
}

// parameterFacts is what the probes cannot find out about the parameters of a pass.
// Each field lists words between spaces.
type parameterFacts struct {
	// unlisted are parameters that --print-passes may omit. A value in capitals is a
	// placeholder; any other is one of the words of an enum.
	unlisted string
	// independent are parameters that opt's print may not show, and of which each
	// sets one thing, so that their order does not matter and the last value wins.
	independent string
	// ordered are words whose effect depends on their order in a way that the print
	// does not show. They are kept as one list.
	ordered string
}

func factsOf(pass string) parameterFacts {
	switch pass {
	case "alloc-token":
		return parameterFacts{unlisted: "mode=increment mode=random mode=typehash mode=typehashpointersplit", independent: "mode"}
	case "bounds-checking":
		return parameterFacts{unlisted: "handler-preserve-all-regs", ordered: "trap rt rt-abort min-rt min-rt-abort handler-preserve-all-regs"}
	case "embed-bitcode", "fatlto-pre-link":
		return parameterFacts{independent: "thinlto emit-summary"}
	case "global-merge":
		return parameterFacts{independent: "group-by-use ignore-single-use max-offset merge-const merge-const-aggressive merge-external"}
	case "globaldce":
		return parameterFacts{unlisted: "vfe-linkage-unit-visibility"}
	case "gvn":
		return parameterFacts{independent: "pre load-pre split-backedge-load-pre"}
	case "hardware-loops":
		return parameterFacts{independent: "force-hardware-loops force-hardware-loop-phi force-nested-hardware-loop " +
			"force-hardware-loop-guard hardware-loop-decrement hardware-loop-counter-bitwidth"}
	case "memprof-use":
		return parameterFacts{independent: "profile-filename"}
	case "normalize":
		return parameterFacts{independent: "preserve-order rename-all fold-all reorder-operands"}
	case "scalarizer":
		return parameterFacts{independent: "load-store variable-insert-extract min-bits"}
	case "simplifycfg":
		return parameterFacts{unlisted: "speculate-blocks simplify-cond-branch speculate-unpredictables"}
	}
	return parameterFacts{}
}

// knownAdaptors returns the adaptors, each with every level that might take it.
func knownAdaptors() []*entry {
	adaptor := func(name, holds string, levels []string, options ...*model.Field) *entry {
		e := &entry{Entry: model.Entry{Name: name}, options: options}
		e.Holds = holds
		e.Levels = levels
		e.OneParameter = len(options) == 1
		return e
	}
	count := func() *model.Field {
		return &model.Field{Name: "count", Kind: model.Int, Bits: 32, Optional: true, Required: true, LLVMField: model.LLVMField{Bare: true}}
	}
	return []*entry{
		adaptor("module", llvm.Module, []string{llvm.Module}),
		adaptor("coro-cond", llvm.Module, []string{llvm.Module}),
		adaptor("cgscc", llvm.CGSCC, []string{llvm.Module, llvm.CGSCC}),
		adaptor("devirt", llvm.CGSCC, []string{llvm.CGSCC}, count()),
		adaptor("function", llvm.Function, []string{llvm.Module, llvm.CGSCC, llvm.Function}, switchField("eager-inv"), switchField("no-rerun")),
		adaptor("loop", llvm.Loop, []string{llvm.Function, llvm.Loop}),
		adaptor("loop-mssa", llvm.Loop, []string{llvm.Function}),
		adaptor("machine-function", llvm.Machine, []string{llvm.Function, llvm.Machine}),
		adaptor("repeat", llvm.SameLevel, []string{llvm.Module, llvm.CGSCC, llvm.Function, llvm.Loop}, count()),
	}
}

// mayChangeItsAdaptor reports whether some release looks for the name of this pass
// inside a written `loop(...)`, and then hands the loop passes profile analyses.
func mayChangeItsAdaptor(pass string) bool {
	return strings.Contains(pass, "simple-loop-unswitch") || pass == "loop-predication"
}

// profiledLoop has a loop and a profile, without which those analyses are not run.
const (
	profiledLoopFile = "loop.ll"
	profiledLoop     = `define void @f(i1 %again) !prof !0 {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %done
done:
  ret void
}
!0 = !{!"function_entry_count", i64 1}
`
)
