package cmdline

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
)

// Family is a group of programs that have the same flags.
type Family uint8

// The families of tools.
const (
	Other     Family = iota // only -o and --pass-pipeline are known
	MLIROpt                 // mlir-opt and the tools built on it
	Translate               // mlir-translate and the tools built on it
	Opt                     // LLVM's opt
	LLC
)

// traits is what the programs of a family have in common, beside their flags.
type traits struct {
	language     model.LanguageName // of their pipelines and their IR
	pipelineFlag string

	passFlags   bool // a flag can add a pass
	passOptions bool // such a flag takes the pass's options as its value

	// ownFlagsFirst says that a flag of the tool's own may have the name of a pass.
	ownFlagsFirst bool
	// buildsDiffer says that two builds of one release can have different flags, as
	// assertions and each target add some.
	buildsDiffer bool
}

var familyTraits = [...]traits{
	Other:     {language: model.MLIR, pipelineFlag: "--pass-pipeline"},
	MLIROpt:   {language: model.MLIR, pipelineFlag: "--pass-pipeline", passFlags: true, passOptions: true},
	Translate: {language: model.MLIR, pipelineFlag: "--pass-pipeline"},
	Opt:       {language: model.LLVM, pipelineFlag: "-passes", passFlags: true, ownFlagsFirst: true, buildsDiffer: true},
	LLC:       {language: model.LLVM, pipelineFlag: "-passes", buildsDiffer: true},
}

// Language returns the language of the family's pipelines and IR.
func (f Family) Language() model.LanguageName { return familyTraits[f].language }

// PipelineFlag returns the flag that takes the family's pipeline, with its dashes.
func (f Family) PipelineFlag() string { return familyTraits[f].pipelineFlag }

// RunsPasses reports whether the family's programs exist to run the passes that they are given.
func (f Family) RunsPasses() bool { return familyTraits[f].passFlags }

// PassFlagsTakeOptions reports whether the value of a pass's flag holds its options.
func (f Family) PassFlagsTakeOptions() bool { return familyTraits[f].passOptions }

// FamilyFor returns the family that runs the pipelines of a language.
func FamilyFor(language model.LanguageName) Family {
	for f, traits := range familyTraits {
		if traits.language == language && traits.passFlags {
			return Family(f)
		}
	}
	return Other
}

// BaseName returns a program's name without its folder and ".exe".
func BaseName(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return strings.TrimSuffix(name, ".exe")
}

// Stem returns a program's name without its folder, ".exe" and version, so
// "mlir-opt" for "/usr/bin/mlir-opt-22".
func Stem(program string) string {
	name := BaseName(program)
	if stem, ok := strings.CutSuffix(strings.TrimRight(name, "0123456789."), "-"); ok {
		return stem
	}
	return name
}

// FamilyOf guesses a program's family from its name.
func FamilyOf(program string) Family {
	stem := strings.ReplaceAll(Stem(program), "_", "-")
	switch {
	case stem == "opt" || stem == "llvm-opt":
		return Opt
	case stem == "llc":
		return LLC
	case strings.HasSuffix(stem, "-opt"):
		return MLIROpt
	case strings.HasSuffix(stem, "-translate"):
		return Translate
	}
	return Other
}

// Launched returns the index of the program that words such as `pipeopt run --explain --
// mlir-opt` start, or 0 if they are no such command. A variable may stand for pipeopt.
func Launched(words []string) int {
	if len(words) == 0 || !strings.Contains(strings.ToLower(BaseName(words[0])), "pipeopt") {
		return 0
	}
	run := slices.Index(words, "run")
	if run < 0 || slices.Contains(words[:run], "--") {
		return 0
	}
	if dashes := slices.Index(words[:len(words)-1], "--"); dashes >= 0 {
		return dashes + 1
	}
	isTool := func(word string) bool { return !strings.Contains(word, "=") && FamilyOf(word) != Other }
	return max(slices.IndexFunc(words, isTool), 0)
}
