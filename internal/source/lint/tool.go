package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

// tool is the program that the catalog describes.
type tool struct {
	names []string // "" stands for any program that is named like an opt tool
	flags []string // those that are no passes, sorted
}

// assertionFlags exist only in builds with assertions, which tests commonly run on.
var assertionFlags = []string{"debug", "debug-only", "debug-buffer-size"}

func newTool(config Config) tool {
	table := catalogfile.Of(config.Catalog)
	t := tool{names: []string{table.Program()}, flags: table.Flags()}
	if config.From != nil {
		t.names = append(t.names, catalogfile.Of(config.From.Catalog).Program())
	}
	for _, name := range slices.Concat(t.names, config.Programs) {
		if name != "" {
			t.names = append(t.names, baseName(name))
		}
	}
	if len(t.flags) == 0 {
		t.flags = catalogfile.Of(mlir.V22()).Flags()
	}
	return t
}

func baseName(program string) string {
	return strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe")
}

// withoutVersion turns "mlir-opt-22" into "mlir-opt".
func withoutVersion(name string) string {
	if stem, ok := strings.CutSuffix(strings.TrimRight(name, "0123456789."), "-"); ok {
		return stem
	}
	return name
}

// is reports whether a command's program is the tool. A version in the name must
// agree only if both have one.
func (t tool) is(program string) bool {
	base := baseName(program)
	return base != "" && slices.ContainsFunc(t.names, func(name string) bool {
		return name == base || name == withoutVersion(base) || withoutVersion(name) == base || name == "" && isOptTool(base)
	})
}

var optTool = regexp.MustCompile(`[-_]opt\}?$`)

// isOptTool reports whether a program is named as the tools built on mlir-opt are.
func isOptTool(program string) bool { return optTool.MatchString(withoutVersion(baseName(program))) }

func (t tool) hasFlag(name string) bool {
	_, found := slices.BinarySearch(t.flags, name)
	return found || slices.Contains(assertionFlags, name)
}

// suggestsPipeline reports whether a word of a line that cannot be taken apart
// gives reason to count it as a pipeline.
func (t tool) suggestsPipeline(word string) bool {
	word = strings.Trim(word, "();&|")
	return t.is(word) || isOptTool(word) || strings.Contains(word, "-pass-pipeline")
}
