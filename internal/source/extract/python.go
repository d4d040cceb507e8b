package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// python finds the pipelines of a Python program or of a Bazel file, whose strings,
// lists and calls look the same.
type python struct {
	tokens
	visit func(Item)

	bazel    bool
	bindings bool // it uses MLIR's bindings, or a project's copy of them
	upstream bool
	formats  bool // it calls str.format, so that a name in braces may be a placeholder

	catching []int        // the indents of the open `try` blocks, and of those that expect an exception
	taken    map[int]bool // the strings that have been visited as part of a list
}

// element is the first and the last token of an element of a list.
type element struct{ first, last int }

var (
	upstreamBindings = lazy.Regexp(`(?m)^\s*(?:from|import) mlir\b`)
	passManagerName  = lazy.Regexp(`(?i)^(?:\w+_)?(?:pm|pass_?manager)\d*$`)
	expectsException = lazy.Regexp(`^(?:try\s*:|with .*(?:[rR]aises|suppress))`)
	fieldName        = lazy.Regexp(`\{\w+\}`)
)

func readPython(t origin.Text, visit func(Item)) {
	p := python{visit: visit, upstream: upstreamBindings().MatchString(t.String())}
	p.read(t)
}

func readBazel(t origin.Text, visit func(Item)) {
	p := python{visit: visit, bazel: true}
	p.read(t)
}

func (p *python) read(t origin.Text) {
	p.formats = strings.Contains(t.String(), ".format(")
	p.bindings = strings.Contains(t.String(), "PassManager")
	p.taken = map[int]bool{}
	p.split(t)
	for i, token := range p.list {
		if i == 0 || p.list[i-1].text == "\n" && token.text != "\n" {
			p.statement(token.start)
		}
		switch {
		case token.text == "(" && p.bazel:
			p.rule(i)
		case token.text == "[":
			p.sequence(i)
		case token.isString() && !p.taken[i]:
			p.str(i)
		}
	}
}

// split makes the tokens. A line end outside brackets is one too.
func (p *python) split(t origin.Text) {
	p.tokens = tokens{program: t, closing: map[int]int{}}
	text := t.String()
	for at := 0; at < len(text); {
		rest := text[at:]
		prefix := strings.ToLower(rest[:nameLength(rest, "_")])
		switch {
		case rest[0] == '#':
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
		case strings.HasPrefix(rest, "\\\n"):
			at += 2
		case strings.IndexByte(origin.Blanks, rest[0]) >= 0 && (rest[0] != '\n' || len(p.open) > 0):
			at++
		case startsWithQuote(rest[len(prefix):]) && strings.Trim(prefix, "rbuf") == "":
			at = p.addString(at, prefix)
		default:
			at = p.addPlain(at)
		}
	}
}

func startsWithQuote(s string) bool { return s != "" && (s[0] == '"' || s[0] == '\'') }

func (p *python) addString(start int, prefix string) (end int) {
	text := p.program.String()
	at := start + len(prefix)
	quote := text[at : at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[at:], triple) {
		quote = triple
	}
	l := literal{start: at + len(quote), quote: quote[0], raw: strings.Contains(prefix, "r"), formatted: strings.Contains(prefix, "f")}
	l.end = closingQuote(text, l.start, quote)
	end = min(l.end+len(quote), len(text))
	p.add(token{start: start, end: end, literals: []literal{l}})
	return end
}

// statement takes note of the blocks that a statement ends and starts.
func (p *python) statement(start int) {
	text := p.program.String()
	indent := start - len(strings.TrimRight(text[:start], " \t"))
	p.catching = slices.DeleteFunc(p.catching, func(open int) bool { return open >= indent })
	line, _, _ := strings.Cut(text[start:], "\n")
	if expectsException().MatchString(line) {
		p.catching = append(p.catching, indent)
	}
}

// isComputed reports whether the string at a token is an operand of +, % or a method.
func (p *python) isComputed(i int) bool {
	before, after := i-1, i+1
	if p.at(before).text == "(" && p.at(after).text == ")" && !p.at(before-1).isName() {
		before--
		after++
	}
	appended := p.at(before).text == "=" && p.at(before-1).text == "+"
	return appended || p.at(before).text == "+" || slices.Contains([]string{"+", "%", ".", "*", "["}, p.at(after).text)
}

// str visits what the string at a token holds.
func (p *python) str(i int) {
	before, after := p.at(i-1).text, p.at(i+1).text
	if (i == 0 || before == "\n") && (after == "\n" || i+1 == len(p.list)) {
		return // documentation
	}
	receiver, function := p.callee(i)
	keyword := ""
	if before == "=" {
		keyword = p.at(i - 2).text
	}
	switch {
	case p.bazel && slices.Contains([]string{"cmd", "cmd_bash", "command"}, keyword):
		p.shell(newMakefile().expand(p.template(i), 0))
	case receiver == "subprocess" || receiver == "os" && (function == "system" || function == "popen") || receiver == "shlex":
		p.commandString(i, receiver, function)
	default:
		rooted := receiver == "PassManager" && function == "parse"
		parsed := rooted || function == "add" && passManagerName().MatchString(receiver) && p.bindings
		p.literal(i, parsed, rooted)
	}
}

func (p *python) literal(i int, parsed, rooted bool) {
	value := pipelineFlagValue(p.value(p.list[i]))
	computed := p.isComputed(i) || !parsed && p.formats && fieldName().MatchString(value.String())
	if item, found := literalItem(value, parsed, computed); found {
		item.Rooted = rooted
		item.Upstream = p.upstream
		item.MayFail = len(p.catching) > 0
		p.visit(item)
	}
}

var formatField = lazy.Regexp(`%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|\{\{|\}\}|\{[\w.\[\]]*(?:[:!][^{}]*)?\}`)

// template returns the string at a token. If it is computed, its placeholders and
// whatever is added at its ends are unknown.
func (p *python) template(i int) origin.Text {
	value := p.value(p.list[i])
	if !p.isComputed(i) {
		return value
	}
	value = value.Inside(origin.Without("{}%")) // an edit must not add a field
	var b origin.Builder
	if p.at(i-1).text == "+" {
		b.Add(unknownValue("ARGS", value.Slice(0, 0)))
	}
	done := 0
	for _, field := range formatField().FindAllStringIndex(value.String(), -1) {
		b.AddRange(value, done, field[0])
		b.Add(unknownValue(value.String()[field[0]+1:field[1]], value.Slice(field[0], field[1])))
		done = field[1]
	}
	b.AddRange(value, done, value.Len())
	if p.at(i+1).text != "%" && p.at(i+2).text != "format" {
		b.Add(unknownValue("ARGS", value.From(value.Len())))
	}
	return b.Text()
}

func (p *python) context() context { return context{mayFail: len(p.catching) > 0, mayGrow: true} }

func (p *python) shell(script origin.Text) {
	s := shell{visit: p.visit, variables: newVariables(), outer: p.context()}
	s.read(script)
}

// commandString visits the command in a string that is a function's first argument.
func (p *python) commandString(i int, receiver, function string) {
	if closing, splits := p.splitCall(i); splits {
		var f fieldList
		f.split(p.value(p.list[i]))
		f.cut()
		p.run(f.done, closing)
		return
	}
	script := p.template(i)
	switch {
	case receiver == "os", function == "getoutput", function == "getstatusoutput", p.asksForShell(i - 1):
		p.shell(script)
	case receiver == "shlex" && function == "split" && !p.hasSecondArgument(i-1), !strings.ContainsAny(script.String(), `\"'`):
		p.shell(script.Inside(needsNoQuoting))
	default:
		p.visit(Item{Kind: Unreadable, Text: wordOf(script), Reason: "it has quotes, and it is not certain that a shell reads them"})
	}
}

// splitCall returns the last token of a `.split()` or `.split(" ")` that follows a string.
func (p *python) splitCall(i int) (closing int, found bool) {
	if p.at(i+1).text != "." || p.at(i+2).text != "split" || p.at(i+3).text != "(" {
		return 0, false
	}
	closing = i + 4
	if separator := p.at(closing); separator.isString() && p.value(separator).String() == " " {
		closing++
	}
	return closing, p.at(closing).text == ")"
}

// asksForShell reports whether the call with this opening bracket has shell=True.
func (p *python) asksForShell(opening int) bool {
	return slices.ContainsFunc(p.elements(opening), func(e element) bool {
		return e.last == e.first+2 && p.at(e.first).text == "shell" && p.at(e.last).text == "True"
	})
}

func (p *python) hasSecondArgument(opening int) bool { return len(p.elements(opening)) > 1 }

// run visits the command of a list of words, which ends at the token closing.
func (p *python) run(words []Word, closing int) {
	if p.at(closing+1).text == "+" && words != nil {
		words = append(words, Word{Text: unknownValue("ARGS", words[len(words)-1].Text)})
	}
	s := shell{visit: p.visit, variables: newVariables()}
	s.command(words, p.context())
}

// elements returns what commas separate inside a bracket, if that is closed.
func (p *python) elements(opening int) []element {
	closing, closed := p.closing[opening]
	if !closed {
		return nil
	}
	var elements []element
	first := opening + 1
	for i := first; i <= closing; i++ {
		if i == closing || p.list[i].text == "," {
			if first < i {
				elements = append(elements, element{first, i - 1})
			}
			first = i + 1
		} else if end, opens := p.closing[i]; opens {
			i = end
		}
	}
	return elements
}

// sequence visits a list that is a command, or passes that are joined by commas.
func (p *python) sequence(opening int) {
	elements := p.elements(opening)
	if _, function := p.callee(opening); function == "join" {
		p.joinedPasses(opening, elements)
	} else if len(elements) > 1 {
		p.command(elements, p.closing[opening])
	}
}

// joinedPasses visits each string of `",".join([...])` if one of them is a pipeline.
func (p *python) joinedPasses(opening int, elements []element) {
	separator := p.at(opening - 4)
	if !separator.isString() || strings.TrimSpace(p.value(separator).String()) != "," {
		return
	}
	var texts []int
	holdsSpec := false
	for _, e := range elements {
		if e.first != e.last || !p.list[e.first].isString() {
			continue
		}
		text := p.value(p.list[e.first]).String()
		if strings.Count(text, "(") != strings.Count(text, ")") {
			return
		}
		texts = append(texts, e.first)
		holdsSpec = holdsSpec || specStart().MatchString(text)
	}
	if !holdsSpec {
		return
	}
	for _, i := range texts {
		p.taken[i] = true
		p.literal(i, true, false)
	}
}

// command visits a list whose first element names an opt tool.
func (p *python) command(elements []element, closing int) {
	program := p.argument(elements[0])
	name := strings.TrimPrefix(program.String(), unknown)
	family := cmdline.FamilyOf(strings.ToLower(name))
	if family != cmdline.MLIROpt && (family != cmdline.Opt || isVague(program)) && cmdline.BaseName(name) != "pipeopt" {
		return
	}
	words := make([]Word, len(elements))
	for i, e := range elements {
		words[i].Text = p.argument(e)
	}
	// Without a flag it is more likely a list of tools.
	if !slices.ContainsFunc(words, func(word Word) bool { return strings.HasPrefix(word.String(), "-") }) {
		return
	}
	for _, e := range elements {
		p.taken[e.first] = true
	}
	p.run(words, closing)
}

// rule visits a Bazel rule that has a tool beside its arguments, as run_binary does.
func (p *python) rule(opening int) {
	values := map[string]element{}
	for _, e := range p.elements(opening) {
		if e.last >= e.first+2 && p.at(e.first+1).text == "=" {
			values[p.at(e.first).text] = element{e.first + 2, e.last}
		}
	}
	tool, args := cmp.Or(values["tool"], values["src"]), values["args"]
	if tool.first != tool.last || !p.at(tool.first).isString() || p.at(args.first).text != "[" {
		return
	}
	label := p.value(p.list[tool.first])
	words := []Word{{Text: label.From(strings.LastIndexAny(label.String(), ":/") + 1)}}
	if !cmdline.FamilyOf(words[0].String()).RunsPasses() {
		return
	}
	for _, e := range p.elements(args.first) {
		p.taken[e.first] = true
		word := newMakefile().expand(p.argument(e), 0)
		if _, isTest := values["src"]; isTest && strings.ContainsAny(word.String(), ` "'\`) { // Bazel splits those as a shell does
			word = unknownValue("ARGS", word)
		}
		words = append(words, Word{Text: word})
	}
	p.run(words, p.closing[args.first])
}

// argument returns the value of an element of a list. One that is computed goes by
// its last string or name, since that is what a path to a tool ends with.
func (p *python) argument(e element) origin.Text {
	first := p.list[e.first]
	if e.first == e.last && first.isString() {
		return p.value(first)
	}
	whole := p.program.Slice(first.start, p.list[e.last].end)
	if first.isString() && strings.HasPrefix(p.value(first).String(), "-") {
		return p.template(e.first)
	}
	const reach = 4 // tokens, enough for some closing brackets
	for i := e.last; i >= max(e.first, e.last-reach) && first.text != "*"; i-- {
		if last := p.list[i]; last.isName() {
			return unknownValue(last.text, whole)
		} else if last.isString() {
			return supplied(unknown+"/"+p.value(last).String(), whole)
		}
	}
	return unknownValue("ARGS", whole)
}
