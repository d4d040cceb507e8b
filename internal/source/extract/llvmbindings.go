package extract

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// runPasses are the names of LLVM's function that takes a pipeline, in C and in the
// bindings for Go and Rust.
var runPasses = []string{"LLVMRunPasses", "LLVMRunPassesOnFunction", "RunPasses", "run_passes"}

// readBindings returns the language of programs that are read only for calls of runPasses.
func readBindings(isGo bool) Language {
	return func(t origin.Text, visit func(Item)) {
		if !slices.ContainsFunc(runPasses, func(name string) bool { return strings.Contains(t.String(), name) }) {
			return
		}
		ts := splitLikeCPP(t, isGo)
		for i, token := range ts.list {
			if token.isString() {
				ts.visitLLVMPasses(i, visit)
			}
		}
	}
}

// visitLLVMPasses reports whether the string at a token is given to one of runPasses.
func (ts *tokens) visitLLVMPasses(i int, visit func(Item)) bool {
	if call := ts.opening[i]; ts.at(call).text != "(" || !slices.Contains(runPasses, ts.at(call-1).text) {
		return false
	}
	isWhole := strings.ContainsAny(ts.at(i-1).text, "(,") && ts.at(i+1).text == ","
	item := Item{Kind: Literal, Text: wordOf(ts.value(ts.list[i])), Parsed: isWhole, Rooted: true, ForLLVM: true, MayFail: ts.isAssertedToFail(i)}
	item.Text.Vague = !isWhole
	visit(item)
	return true
}
