package prove

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/trial"
)

var declaration = lazy.Regexp(`(?m)^declare .*?@"?([^"(]+)"?\(`)

// symbolsIn returns the operation that defines each name in IR of the generic form.
func symbolsIn(ir trial.IR) (map[string]string, error) {
	text, err := trial.Read(ir)
	if err != nil {
		return nil, err
	}
	module, err := generic.Parse(string(text))
	if err != nil {
		return nil, err
	}
	symbols := map[string]string{}
	for op := range generic.Walk(module.Ops) {
		// LLVM spells the escapes in a name otherwise.
		if name := op.Symbol(); name != "" && !strings.Contains(name, `\`) {
			symbols[name] = op.Name
		}
	}
	return symbols, nil
}

func (p *prover) toLLVM(ctx context.Context, input, result trial.IR) (lower.Proof, error) {
	// A project's passes can leave attributes of their own on operations of LLVM.
	translated, proof, err := p.translated(ctx, result, "--mlir-to-llvmir", "--allow-unregistered-dialect")
	if err != nil || proof.Problem != "" {
		return proof, err
	}
	before, err := symbolsIn(input)
	if err != nil {
		return proof, err
	}
	after, err := symbolsIn(result)
	if err != nil {
		return proof, err
	}
	mentions := outline.References(translated)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if after[name] == "llvm.func" && mentions[name] == 0 {
			return lower.Proof{Problem: "mlir-translate leaves out the function `" + name + "`, as it does those of a nested module"}, nil
		}
	}
	var called []string
	for _, match := range declaration().FindAllStringSubmatch(translated, -1) {
		if mentions[match[1]] > 1 {
			called = append(called, match[1])
		}
	}
	slices.Sort(called)
	return p.link(proof, called, before), nil
}

// link finds a home for each function that is called and not defined.
func (p *prover) link(proof lower.Proof, called []string, inInput map[string]string) lower.Proof {
	var needs, declared, missing []string
	for _, name := range called {
		intrinsic, isIntrinsic := strings.CutPrefix(name, "llvm.")
		if isIntrinsic { // code generation turns some into calls of their namesakes
			name, _, _ = strings.Cut(intrinsic, ".")
		}
		at := slices.IndexFunc(p.libraries(), func(l Library) bool { return l.symbols[name] })
		switch {
		case at >= 0:
			needs = append(needs, p.libraries()[at].Name)
		case isIntrinsic:
		case inInput[name] != "" || inInput[strings.TrimPrefix(name, "_mlir_ciface_")] != "":
			declared = append(declared, name)
		default:
			missing = append(missing, name)
		}
	}
	slices.Sort(needs)
	proof.Needs = slices.Concat(slices.Compact(needs), proof.Needs)
	if declared != nil {
		proof.Needs = append(proof.Needs, "what the input only declares, such as `"+declared[0]+"`")
	}
	lacks := func(name string) bool {
		return !slices.ContainsFunc(p.libraries(), func(l Library) bool { return l.Name == name })
	}
	switch {
	case missing == nil:
		proof.Checked = "it translates to LLVM IR, and calls no function that is missing"
	case lacks("libc") || lacks("libm") || lacks("libmlir_c_runner_utils"):
		proof.Checked = "it translates to LLVM IR"
		proof.Unchecked = []string{"that a library has `" + strings.Join(missing, "`, `") + "`, as those of C or of MLIR were not found"}
	default:
		return lower.Proof{Problem: "it calls `" + missing[0] + "`, which neither the input, libc, libm nor MLIR's runtime libraries has"}
	}
	return proof
}
