package prove

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/trial"
)

var (
	symbolName   = lazy.Regexp(`sym_name = "([^"\\]+)"`)
	functionName = lazy.Regexp(`(?m)^\s*"llvm\.func"\(.*sym_name = "([^"\\]+)"`)
	declaration  = lazy.Regexp(`(?m)^declare .*?@"?([^"(]+)"?\(`)
	mention      = lazy.Regexp(`@(?:"([^"]+)"|([-\w$.]+))`)
)

// namesIn counts what the groups of a pattern match.
func namesIn(text string, pattern *regexp.Regexp) map[string]int {
	names := map[string]int{}
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		names[strings.Join(match[1:], "")]++
	}
	return names
}

func (p *prover) toLLVM(ctx context.Context, input, result trial.IR) (lower.Proof, error) {
	// A project's passes can leave attributes of their own on operations of LLVM.
	translated, proof, err := p.translated(ctx, result, "--mlir-to-llvmir", "--allow-unregistered-dialect")
	if err != nil || proof.Problem != "" {
		return proof, err
	}
	before, err := trial.Read(input)
	if err != nil {
		return proof, err
	}
	after, err := trial.Read(result)
	if err != nil {
		return proof, err
	}
	mentions := namesIn(translated, mention())
	for _, name := range slices.Sorted(maps.Keys(namesIn(string(after), functionName()))) {
		if mentions[name] == 0 {
			return lower.Proof{Problem: "mlir-translate leaves out the function `" + name + "`, as it does those of a nested module"}, nil
		}
	}
	called := slices.DeleteFunc(slices.Sorted(maps.Keys(namesIn(translated, declaration()))), func(name string) bool { return mentions[name] < 2 })
	return p.link(proof, called, namesIn(string(before), symbolName())), nil
}

// link finds a home for each function that is called and not defined.
func (p *prover) link(proof lower.Proof, called []string, inInput map[string]int) lower.Proof {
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
		case inInput[name] > 0 || inInput[strings.TrimPrefix(name, "_mlir_ciface_")] > 0:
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
