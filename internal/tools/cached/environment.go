package cached

import (
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// variableParts covers the variables that LLVM and MLIR read, and those named after
// the tool's project, as IREE_ is for iree-opt. The loader's are in the identity.
// Values enter as digests, because key texts get printed. The variables that trials set
// are left out, since they change only a crash, which is never stored.
func variableParts(programs ...string) []Part {
	prefixes := []string{"LLVM_", "MLIR_"}
	for _, program := range programs {
		project, _, _ := strings.Cut(strings.ReplaceAll(cmdline.Stem(program), "_", "-"), "-")
		prefixes = append(prefixes, strings.ToUpper(project)+"_")
	}
	others := []string{
		"AS_SECURE_LOG_FILE", "SOURCE_DATE_EPOCH", "NO_COLOR",
		"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "ROCM_HOME", "ROCM_PATH", "ROCM_ROOT",
	}
	var parts []Part
	for _, setting := range os.Environ() {
		name, value, _ := strings.Cut(setting, "=")
		if (hasAnyPrefix(name, prefixes...) || slices.Contains(others, name)) && !startsUs(value) && !slices.Contains(process.NoBacktrace(), setting) {
			parts = append(parts, part("variable "+name, digestOf([]byte(value))))
		}
	}
	return parts
}

// startsUs reports whether a variable holds a command for this program, as after
// `make MLIR_OPT='pipeopt run -- mlir-opt'`. That is meant for the build, and not for the tool.
func startsUs(value string) bool {
	return cmdline.Launched(strings.Fields(value)) > 0
}

func digestOf(data []byte) string { return "sha256:" + content.Bytes(data) }

// asksHost reports whether a value leaves a choice to the processor, as in -mcpu=native.
func asksHost(inv *cmdline.Invocation) bool {
	for _, arg := range inv.All(cmdline.Pipeline, cmdline.Level, cmdline.Pass, cmdline.Own, cmdline.Unknown, cmdline.Input) {
		for _, word := range arg.Terms() {
			if strings.EqualFold(word, "native") || strings.EqualFold(word, "host") {
				return true
			}
		}
	}
	return false
}

// processorPart covers the models and features of this machine's processors.
func processorPart() (Part, *Refusal) {
	text, _ := os.ReadFile("/proc/cpuinfo") // without it nothing is found below
	// Other lines give speeds and the numbers of cores, which change or do not matter.
	fields := []string{
		"vendor_id", "cpu family", "model", "model name", "stepping", "flags", // x86
		"Features", "CPU implementer", "CPU architecture", "CPU variant", "CPU part", "CPU revision", // Arm
	}
	var facts []string
	for _, line := range strings.Split(string(text), "\n") {
		name, _, _ := strings.Cut(line, ":")
		if slices.Contains(fields, strings.TrimSpace(name)) && !slices.Contains(facts, line) {
			facts = append(facts, line)
		}
	}
	hasFeatures := slices.ContainsFunc(facts, func(line string) bool { return hasAnyPrefix(line, "flags", "Features") })
	if !hasFeatures {
		return Part{}, refuse(Host, "a value asks for this machine's processor, which cannot be described on this system")
	}
	return part("processor", digestOf([]byte(strings.Join(facts, "\n")))), nil
}
