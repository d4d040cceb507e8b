package complete_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/cli/complete"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

func TestEachLanguageOffersItsOwnWords(t *testing.T) {
	grammar := syntax.GrammarOf(pipeline.Registry{})
	inMLIR := complete.Passes{Grammar: grammar, Table: model.TableOf(mlir.V22())}
	inLLVM := complete.Passes{Grammar: grammar, Table: model.TableOf(llvm.V22())}
	for want, got := range map[string][]complete.Candidate{
		"builtin.module(func.func(":                              inMLIR.Spec("builtin.module(func.f", ""),
		"canonicalize{top-down=false canonicalize{top-down=true": inMLIR.Spec("canonicalize{top-down=", ""),
		"canonicalize{max-iterations=1 max-num-rewrites=":        inMLIR.Spec("canonicalize{max-iterations=1 max", ""),
		"--canonicalize=top-down":                                inMLIR.Flag("--canonicalize=top"),
		"-p=any(symbol-dce":                                      inMLIR.Flag("-p=any(symbol-d"),
		"gpu.module":                                             inMLIR.Anchor("gpu.m"),
		"":                                                       inMLIR.Spec("cse // a comm", ""),
		"gvn<pre;no-load-pre":                                    inLLVM.Spec("gvn<pre;no-load", ""),
		"-passes=":                                               inLLVM.Flag("-pa"),
		"-passes=function(sroa":                                  inLLVM.Flag("-passes=function(sro"),
		"loop-mssa":                                              inLLVM.Anchor("loop-"),
	} {
		var texts []string
		for _, candidate := range got {
			texts = append(texts, candidate.Text)
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		`pipeopt parse 'a{b c`: {"pipeopt", "parse", "a{b c"},
		`pipeopt a\ b "c" `:    {"pipeopt", "a b", "c", ""},
	} {
		if got := complete.Split(text).Words; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
