package extract

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
)

var rawStringStart = lazy.Regexp(`^(?:u8)?R"([^\s()\\]{0,16})\(`)

// readCPP finds the string literals of C or C++ that hold pipelines.
func readCPP(t origin.Text, visit func(Item)) {
	// Most files of a compiler have none, and are not worth splitting.
	signs := []string{".module(", ".func(", `"any(`, "parsePassPipeline", "LLVMRunPasses"}
	if !slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(t.String(), sign) }) {
		return
	}
	ts := splitCPP(t)
	for i, token := range ts.list {
		if !token.isString() {
			continue
		}
		if ts.visitLLVMPasses(i, visit) {
			continue
		}
		// LLVM's function of this name takes the text last.
		_, function := ts.callee(i)
		parsed := function == "parsePassPipeline"
		computed := ts.isOperand(i) || strings.Contains(strings.ToLower(function), "format")
		if item, found := literalItem(pipelineFlagValue(ts.value(token)), parsed, computed); found {
			item.MayFail = ts.isAssertedToFail(i)
			visit(item)
		}
	}
}

// isOperand reports whether a string is joined to more text: by +, by << or by a macro beside it.
func (ts *tokens) isOperand(i int) bool {
	before, after := ts.at(i-1), ts.at(i+1)
	if ts.at(i-2).text == "define" {
		rest, _, _ := strings.Cut(ts.program.String()[ts.list[i].end:], "\n")
		rest, _, _ = strings.Cut(rest, "//")
		return strings.Trim(rest, "\" \t") != ""
	}
	joins := func(t token) bool { return t.text == "+" || t.text == "<" || t.isName() && t.text != "return" }
	return joins(before) || joins(after)
}

func splitCPP(t origin.Text) *tokens { return splitLikeCPP(t, false) }

func splitLikeCPP(t origin.Text, isGo bool) *tokens {
	ts := &tokens{program: t, closing: map[int]int{}}
	text := t.String()
	for at := 0; at < len(text); {
		rest := text[at:]
		var raw []string
		if rest[0] == 'R' || rest[0] == 'u' {
			raw = rawStringStart().FindStringSubmatch(rest)
		}
		switch {
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
		case rest[0] == '#' && neverCompiled().MatchString(rest):
			at += lengthOfBranch(rest)
		case rest[0] == '`' && isGo: // a raw string of Go's
			inside, _, _ := strings.Cut(rest[1:], "`")
			l := literal{start: at + 1, end: at + 1 + len(inside), quote: '`', raw: true}
			ts.add(token{start: at, end: l.end, literals: []literal{l}})
			at = l.end + 1
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			at += len(comment) + len("/**/")
		case rest[0] == '\\' || strings.IndexByte(origin.Blanks, rest[0]) >= 0:
			at++
		case raw != nil:
			closing := ")" + raw[1] + `"`
			inside, _, _ := strings.Cut(rest[len(raw[0]):], closing)
			l := literal{start: at + len(raw[0]), quote: '"', raw: true}
			l.end = l.start + len(inside)
			ts.add(token{start: at, end: l.end, literals: []literal{l}})
			at = l.end + len(closing)
		case rest[0] == '"':
			l := literal{start: at + 1, end: closingQuote(text, at+1, `"`), quote: '"'}
			ts.add(token{start: at, end: l.end, literals: []literal{l}})
			at = l.end + 1
		case rest[0] == '\'' && (at == 0 || !isNameByte(text[at-1], "")): // not as in 1'000
			at = closingQuote(text, at+1, "'") + 1
		default:
			at = ts.addPlain(at)
		}
	}
	return ts
}

// isAssertedToFail reports whether a token stands in a test's assertion that
// something fails, as in EXPECT_TRUE(failed(...)).
func (ts *tokens) isAssertedToFail(i int) bool {
	const reach = 5
	var calls []string
	for open := ts.opening[i]; open >= 0 && len(calls) < reach; open = ts.opening[open] {
		calls = append(calls, strings.Replace(ts.at(open-1).text, "ASSERT_", "EXPECT_", 1))
	}
	return slices.Contains(calls, "EXPECT_FALSE") || slices.Contains(calls, "EXPECT_TRUE") && slices.Contains(calls, "failed")
}

var (
	neverCompiled = lazy.Regexp(`^#[ \t]*if[ \t]+(?:0|false)[ \t]*(?:/[/*]|\r?\n)`)
	conditional   = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(if|el|endif)`)
)

// lengthOfBranch returns how far it is from an `#if` to its `#else`, `#elif` or `#endif`.
func lengthOfBranch(text string) int {
	depth := 0
	for at := 0; ; {
		found := conditional().FindStringSubmatchIndex(text[at:])
		if found == nil {
			return len(text)
		}
		word := text[at+found[2] : at+found[3]]
		at += found[1]
		switch {
		case word == "if":
			depth++
		case depth == 1:
			return at
		case word == "endif":
			depth--
		}
	}
}
