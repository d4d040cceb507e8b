// Package outline finds the functions in IR as mlir-opt or opt prints it. It goes by the
// layout, so it needs no dialect, and finds none in any other text.
package outline

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

// Function is the lines of one, from Start up to End, with the comment that opt puts before it.
type Function struct {
	Name       string
	Start, End int
}

var header = lazy.Regexp(`^(?:(?:define|[\w.]*func\w*) [^@]*@([-\w.$]+|"[^"]*")|"[\w.]*func\w*"\(.*sym_name = "([^"]*)")`)

// Functions returns those that have a body. Each line has its line end.
func Functions(lines []string) (found []Function) {
	for at := 0; at < len(lines); at++ {
		line := strings.TrimLeft(lines[at], " ")
		if first, _, _ := strings.Cut(line, " "); first != "define" && !strings.Contains(first, "func") || !strings.HasSuffix(line, "{\n") {
			continue
		}
		name := header().FindStringSubmatch(line)
		if name == nil {
			continue
		}
		f := Function{Name: strings.Trim(name[1], `"`) + name[2], Start: at}
		if at > 0 && strings.HasPrefix(lines[at-1], "; Function Attrs:") {
			f.Start--
		}
		closing := lines[at][:len(lines[at])-len(line)] + "}"
		for at+1 < len(lines) && !strings.HasPrefix(lines[at], closing) {
			at++
		}
		f.End = at + 1
		found = append(found, f)
	}
	return found
}

// WithoutNumbers writes `_` for the numbers of LLVM's metadata and attribute groups. They
// depend on what else is printed, so they change where the function does not.
func WithoutNumbers(text string) string {
	var b strings.Builder
	for {
		at := strings.IndexAny(text, "!#")
		if at < 0 {
			return b.String() + text
		}
		b.WriteString(text[:at+1])
		rest := strings.TrimLeft(text[at+1:], "0123456789")
		if len(rest) < len(text)-at-1 && at > 0 && (text[at-1] == ' ' || text[at-1] == '(') {
			b.WriteByte('_')
			text = rest
		} else {
			text = text[at+1:]
		}
	}
}

var (
	aliasDefinition = lazy.Regexp(`^([#!][A-Za-z_][\w.$-]*) = (.*)`)
	aliasUse        = lazy.Regexp(`[#!][A-Za-z_][\w.$-]*`)
)

// Texts returns the text of each function in a form that does not depend on the rest of the IR.
// Functions of one name, in different modules, are joined.
func Texts(lines []string) map[string]string {
	aliases := map[string]string{} // MLIR numbers them in the order of their use
	for _, line := range lines {
		if line[0] == '#' || line[0] == '!' {
			if definition := aliasDefinition().FindStringSubmatch(line); definition != nil {
				aliases[definition[1]] = definition[2]
			}
		}
	}
	texts := map[string]string{}
	for _, f := range Functions(lines) {
		text := WithoutNumbers(strings.Join(lines[f.Start:f.End], ""))
		if len(aliases) > 0 {
			text = aliasUse().ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(aliases[name], name) })
		}
		texts[f.Name] += text
	}
	return texts
}

var origins = lazy.Regexp(`\A(?:(?:; ModuleID = |source_filename = ).*\n)+`)

// WithoutOrigin leaves out the lines of LLVM IR that name the file which it came from.
func WithoutOrigin(text string) string { return text[len(origins().FindString(text)):] }

var reference = lazy.Regexp(`@(?:"([^"]*)"|([-\w$.]+))`)

// References counts how often a text of either language mentions each symbol.
func References(text string) map[string]int {
	counts := map[string]int{}
	for _, match := range reference().FindAllStringSubmatch(text, -1) {
		counts[match[1]+match[2]]++
	}
	return counts
}

// Parts cuts a text as --split-input-file does: at each marker, wherever in a line that stands.
// The tools take a marker before a 0 for a near miss.
func Parts(text string) []string {
	const marker = "// -----"
	var parts []string
	start := 0
	for at := 0; ; {
		next := strings.Index(text[at:], marker)
		if next < 0 {
			return append(parts, text[start:])
		}
		if at += next + len(marker); !strings.HasPrefix(text[at:], "0") {
			parts, start = append(parts, text[start:at-len(marker)]), at
		}
	}
}
