// Package prove checks that lowered IR is of use, with the programs that come with its tool.
package prove

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// For returns the check for a target, or nil if only its operations can be counted.
func For(j *job.Job, to []string) func(ctx context.Context, input, result trial.IR) (lower.Proof, error) {
	p := &prover{job: j, translate: j.Companion("mlir-translate")}
	p.libraries = sync.OnceValue(func() []Library { return Libraries(j) })
	var check func(ctx context.Context, input, result trial.IR) (lower.Proof, error)
	switch {
	case slices.Equal(to, []string{"llvm"}):
		check = p.toLLVM
	case slices.Equal(to, []string{"emitc"}):
		check = p.toCPP
	default:
		return nil
	}
	if p.translate == "" {
		return func(context.Context, trial.IR, trial.IR) (lower.Proof, error) {
			return lower.Proof{Unchecked: []string{"that it translates, as there is no mlir-translate"}}, nil
		}
	}
	return check
}

type prover struct {
	job       *job.Job
	translate string
	libraries func() []Library
}

// translated runs mlir-translate, with a further flag if it fails without. The text is
// empty after a problem.
func (p *prover) translated(ctx context.Context, ir trial.IR, flag, further string) (text string, proof lower.Proof, err error) {
	outcome, err := p.job.RunCompanion(ctx, ir, p.translate, flag)
	if err == nil && !outcome.OK() {
		proof.Problem = "mlir-translate refuses it: " + firstError(outcome)
		if outcome, err = p.job.RunCompanion(ctx, ir, p.translate, flag, further); outcome.OK() {
			proof = lower.Proof{Needs: []string{"mlir-translate's flag " + further}}
		}
	}
	if err != nil || !outcome.OK() {
		return "", proof, err
	}
	data, err := trial.Read(outcome.IR)
	return string(data), proof, err
}

// firstError returns the first error of a failure, without its place.
func firstError(o trial.Outcome) string {
	if complaints := trial.Complaints(o.Messages); complaints != nil {
		return trial.Shorten(complaints[0])
	}
	return "it " + o.Ending.String()
}

// cppHeaders are those that EmitC's output takes for granted.
var cppHeaders = []string{"stddef.h", "stdint.h", "stdlib.h", "string.h", "math.h", "sys/types.h", "tuple"}

func (p *prover) toCPP(ctx context.Context, _, result trial.IR) (lower.Proof, error) {
	source, proof, err := p.translated(ctx, result, "--mlir-to-cpp", "--declare-variables-at-top")
	if err != nil || proof.Problem != "" {
		return proof, err
	}
	compiler := p.job.Companion("c++", "clang++", "g++")
	if compiler == "" {
		proof.Checked, proof.Unchecked = "it translates to C++", []string{"that the C++ compiles, as there is no c++, clang++ or g++"}
		return proof, nil
	}
	command := []string{compiler, "-fsyntax-only", "-w", "-x", "c++", "-"}
	outcome, err := p.job.RunCompanion(ctx, trial.Text(source), command...)
	if err == nil && !outcome.OK() {
		proof.Needs = append(proof.Needs, "standard headers, among "+strings.Join(cppHeaders, ", "))
		outcome, err = p.job.RunCompanion(ctx, trial.Text("#include <"+strings.Join(cppHeaders, ">\n#include <")+">\n"+source), command...)
	}
	if !outcome.OK() {
		return lower.Proof{Problem: "its C++ does not compile: " + firstError(outcome)}, err
	}
	proof.Checked = "it translates to C++, and that compiles"
	return proof, nil
}
