package extract

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
)

var (
	// specStart matches the start of a string that can hardly be anything but a
	// pipeline: a common anchor and the start of a pass, or of a computed part.
	specStart = lazy.Regexp(`^\s*(?:(?:builtin\.module|func\.func|gpu\.module|llvm\.func|spirv\.module)\(\s*(?:$|[a-zA-Z{$\x{fffc}]|%[s(]\W)` +
		`|any\(\s*(?:func\.func\(|cse\b|canonicalize\b))`)

	// placeholder matches what a template leaves to be filled in.
	placeholder = lazy.Regexp(`%[-+#\d.]*[a-zA-Z(]|\{[\w.]*[:!][^{}=]*\}|\$|@\w+@|\.\.\.|[(,=]\s*[{<]\w*[}>]|\{\d*\}|\{\{|[(,]\s*[A-Z_]{2,}\b|=[A-Z]+_[A-Z_]+\b`)
)

// literalItem returns the item for a string, if it holds a pipeline. computed says
// that the program goes on to change the string.
func literalItem(value origin.Text, parsed, computed bool) (Item, bool) {
	text := strings.TrimSpace(value.String())
	if !parsed && !specStart().MatchString(text) {
		return Item{}, false
	}
	whole := strings.Count(text, "(") == strings.Count(text, ")")
	if !parsed && whole && !strings.HasSuffix(strings.TrimSuffix(text, ","), ")") && !isVague(value) {
		return Item{}, false // a sentence about a pipeline
	}
	item := Item{Kind: Literal, Text: wordOf(value), Parsed: parsed && !computed}
	if computed || !parsed && (!whole || placeholder().MatchString(text)) {
		item.Text.Vague = true
	}
	return item, true
}

// pipelineFlagValue returns the value of "--pass-pipeline=...", or else all of a string.
func pipelineFlagValue(value origin.Text) origin.Text {
	flag, spec, found := value.Cut("=")
	if found && (flag.String() == "--pass-pipeline" || flag.String() == "-pass-pipeline") {
		return spec
	}
	return value
}
