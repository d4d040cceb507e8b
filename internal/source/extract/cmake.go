package extract

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
)

// cmake follows the commands of a CMake file.
type cmake struct {
	*variables
	visit func(Item)
	text  origin.Text
	at    int

	// Of the command that is being read.
	keepsQuotes   bool                 // no shell takes out the quotes inside a word
	escapesSpaces bool                 // even between such quotes, where the backslash then stays
	exposed       map[report.Span]bool // the arguments whose parentheses a shell would get without quotes

	testsFailures bool // some test of the file is meant to fail
}

var (
	inCMakeQuotes = origin.Without("\"'\\$;\n")
	inCMakeWord   = betweenFlags(origin.Without("\"'\\$;()<>|&# \t\n"))

	longBracket  = lazy.Regexp(`^\[(=*)\[`)
	cmakeKeyword = lazy.Regexp(`^[A-Z][A-Z_]+$`)
	// Without VERBATIM, CMake drops the quotes around an argument, and escapes only its spaces.
	// Quotes with a parenthesis in them always start an argument.
	needsVerbatim = lazy.Regexp(`^(?:"-|-[\w-]+=")[^"'\\$]*\([^"'\\$]*"$`)
	targetFile    = lazy.Regexp(`^\$<TARGET_FILE:(?:\w+::)?([\w.-]+)>$`)
)

func readCMake(t origin.Text, visit func(Item)) {
	c := cmake{variables: newVariables(), visit: visit, text: t}
	c.testsFailures = strings.Contains(t.String(), "WILL_FAIL")
	for c.skipBlanks(); c.rest() != ""; c.skipBlanks() {
		length := nameLength(c.rest(), "_")
		name := strings.ToLower(c.rest()[:length])
		c.at += max(length, 1)
		c.skipBlanks()
		if length > 0 && strings.HasPrefix(c.rest(), "(") {
			c.at++
			c.command(name, c.argumentsOf(name))
		}
	}
}

func (c *cmake) rest() string { return c.text.String()[c.at:] }

// skipBlanks passes over white space and comments.
func (c *cmake) skipBlanks() {
	for {
		c.at = c.text.Len() - len(strings.TrimLeft(c.rest(), origin.Blanks))
		if !strings.HasPrefix(c.rest(), "#") {
			return
		}
		c.at++
		if _, found := c.bracketed(); !found {
			line, _, _ := strings.Cut(c.rest(), "\n")
			c.at += len(line)
		}
	}
}

// bracketed reads [[text]] or [=[text]=], if that comes next.
func (c *cmake) bracketed() (text origin.Text, found bool) {
	if !strings.HasPrefix(c.rest(), "[") {
		return origin.Text{}, false
	}
	opening := longBracket().FindStringSubmatch(c.rest())
	if opening == nil {
		return origin.Text{}, false
	}
	c.at += len(opening[0])
	inside, _, _ := strings.Cut(c.rest(), "]"+opening[1]+"]")
	text = c.text.Slice(c.at, c.at+len(inside)).TrimLeft("\n")
	c.at = min(c.at+len(inside)+len(opening[0]), c.text.Len())
	return text.Inside(origin.Without("]")), true
}

// argumentsOf reads the arguments of a command, whose last ones can change what the first mean.
func (c *cmake) argumentsOf(command string) []Word {
	start := c.at
	c.keepsQuotes, c.exposed = command == "execute_process" || command == "add_test", map[report.Span]bool{}
	c.escapesSpaces = strings.HasPrefix(command, "add_custom_")
	args := c.arguments()
	has := func(keyword string) bool {
		return strings.HasPrefix(command, "add_") && slices.ContainsFunc(args, func(arg Word) bool { return arg.String() == keyword })
	}
	if has("VERBATIM") {
		c.at, c.keepsQuotes, c.escapesSpaces = start, true, false
		args = c.arguments()
	}
	if !has("COMMAND_EXPAND_LISTS") {
		return args
	}
	var items []Word
	for _, arg := range args {
		for item := range arg.Split(";") {
			if item.Len() > 0 {
				items = append(items, Word{Text: item, Bare: arg.Bare})
			}
		}
	}
	return items
}

// arguments reads up to the parenthesis that ends a command.
func (c *cmake) arguments() []Word {
	var f fieldList
	for depth := 1; depth > 0; {
		c.skipBlanks()
		text, isBracketed := c.bracketed()
		switch {
		case isBracketed:
			f.add(text, true)
		case c.rest() == "":
			depth = 0
		case c.rest()[0] == '(':
			depth++
			c.at++
			// Outside quotes a parenthesis is an argument, so its neighbours are not whole.
			f.add(unknownValue("ARGS", c.text.Slice(c.at-1, c.at)), false)
		case c.rest()[0] == ')':
			depth--
			c.at++
		default:
			start := c.at
			c.argument(&f)
			if f.cut(); needsVerbatim().MatchString(c.text.String()[start:c.at]) {
				c.exposed[f.done[len(f.done)-1].Span()] = true
			}
		}
		f.cut()
	}
	return f.done
}

// argument reads one argument, which is several if it names a list outside quotes.
// Quotes that start inside a word stay in it, and group too. A shell may take them out.
func (c *cmake) argument(f *fieldList) {
	quoted := false
	inQuotes := inCMakeQuotes
	startsBare := !strings.HasPrefix(c.rest(), `"`)
	if startsBare { // CMake would put a backslash before a new space
		inQuotes = origin.Without("\"'\\$;\n ")
	}
	for c.rest() != "" {
		rest := c.rest()
		encoder := inCMakeWord
		ends := "\"\\$;()#" + origin.Blanks
		if quoted {
			encoder = inQuotes
			ends = `"\$ `
		}
		length := 1
		switch {
		case rest[0] == '"' && startsBare && c.keepsQuotes:
			quoted = !quoted
			f.add(c.text.Slice(c.at, c.at+1), true)
		case rest[0] == ' ' && startsBare && quoted && c.escapesSpaces:
			f.add(supplied(`\ `, c.text.Slice(c.at, c.at+1)), true)
		case rest[0] == '"':
			quoted = !quoted
			f.add(c.text.Slice(c.at+1, c.at+1).Inside(inQuotes), true)
		case rest[0] == '\\' && len(rest) > 1:
			length = 2
			var b origin.Builder
			b.Decode(cmakeEscape(rest[1]), c.text.Slice(c.at, c.at+2).Inside(encoder))
			f.add(b.Text(), quoted)
		case rest[0] == '$':
			length = c.reference(f, quoted)
		case rest[0] == ';' && !quoted:
			f.cut()
		case !quoted && strings.IndexByte("()#"+origin.Blanks, rest[0]) >= 0:
			return
		default:
			length = strings.IndexAny(rest[1:], ends) + 1
			if length == 0 {
				length = len(rest)
			}
			f.add(c.text.Slice(c.at, c.at+length).Inside(encoder), quoted)
		}
		c.at += length
	}
}

func cmakeEscape(c byte) string {
	switch c {
	case '\n':
		return ""
	case 'n':
		return "\n"
	case 't':
		return "\t"
	}
	return string([]byte{c})
}

// reference adds the value of what starts with a dollar, and returns its length.
func (c *cmake) reference(f *fieldList, quoted bool) int {
	rest := c.rest()
	opening := 1 + nameLength(rest[1:], "") // as in $ENV{NAME}
	length := opening
	if opening < len(rest) && strings.IndexByte("{<(", rest[opening]) >= 0 {
		length = min(closingBracket(rest, opening)+1, len(rest))
	}
	whole := c.text.Slice(c.at, c.at+length)
	values := []origin.Text{unknownValue(strings.TrimLeft(rest[opening:length], "{"), whole)}
	if target := targetFile().FindStringSubmatch(whole.String()); target != nil {
		values[0] = supplied(target[1], whole)
	} else if strings.HasPrefix(rest, "${") {
		name := strings.TrimSuffix(rest[2:length], "}")
		if known := c.get(name, whole); len(known) == 1 || !quoted {
			values = known
		}
	}
	for i, value := range values {
		if i > 0 {
			f.cut()
		}
		if quoted {
			f.add(value, true)
			continue
		}
		for j, item := range slices.Collect(value.Split(";")) {
			if j > 0 {
				f.cut()
			}
			f.add(item, true)
		}
	}
	return length
}

func (c *cmake) command(name string, args []Word) {
	switch name {
	case "if", "while":
		c.enter()
	case "foreach", "function", "macro":
		c.enter()
		c.forget(args)
	case "else", "elseif":
		c.leave()
		c.enter()
	case "endif", "endwhile", "endforeach", "endfunction", "endmacro":
		c.leave()
	case "set":
		c.assign(args, false)
	case "find_program":
		c.findProgram(args)
	case "add_custom_target":
		// Its first command needs no keyword, and follows the name and any ALL.
		first := min(1, len(args))
		if first < len(args) && args[first].String() == "ALL" {
			first++
		}
		keyword := Word{Text: origin.Of("COMMAND"), Bare: true}
		c.commands(append([]Word{keyword}, args[first:]...), false)
	case "add_custom_command", "add_test", "execute_process":
		c.commands(args, name == "execute_process" || name == "add_test")
	default:
		if name == "list" && len(args) > 0 && args[0].String() == "APPEND" {
			c.assign(args[1:], true)
		} else {
			c.forget(args)
		}
	}
}

// forget takes the variables that a command names for changed, as by string(APPEND NAME ...).
func (c *cmake) forget(args []Word) {
	for _, arg := range args {
		if c.isSet(arg.String()) {
			c.set(arg.String())
		}
	}
}

func (c *cmake) assign(args []Word, appends bool) {
	if len(args) == 0 {
		return
	}
	name := args[0].String()
	var values []origin.Text
	if appends && c.isSet(name) {
		values = slices.Clone(c.current(name, args[0].Text))
	}
	for _, arg := range args[1:] {
		if arg.String() == "CACHE" || arg.String() == "PARENT_SCOPE" {
			break
		}
		values = append(values, arg.Text)
	}
	c.set(name, values...)
}

func (c *cmake) findProgram(args []Word) {
	if len(args) > 2 && args[1].String() == "NAMES" {
		c.set(args[0].String(), args[2].Text)
	} else if len(args) > 1 {
		c.set(args[0].String(), args[1].Text)
	}
}

// commands visits what follows each COMMAND, up to the next keyword.
func (c *cmake) commands(args []Word, failureIsTested bool) {
	s := shell{visit: c.visitCommand, variables: newVariables()}
	// Such a command may be a probe, or a test of an error.
	mayFail := failureIsTested && (slices.ContainsFunc(args, isResultVariable) || c.testsFailures)
	in := context{mayFail: mayFail}
	var words []Word
	running := false
	finish := func(mayFail bool) {
		if running {
			s.command(words, context{mayFail: in.mayFail || mayFail, hasStdin: in.hasStdin})
		}
		words = nil
	}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch text := arg.String(); {
		case text == "ARGS":
		case arg.Bare && cmakeKeyword().MatchString(text):
			finish(false)
			running = text == "COMMAND"
			in.hasStdin = false
		case text == "|" || text == "&&" || text == "||":
			finish(text == "||")
			in.hasStdin = text == "|"
		case text == "<" || text == ">" || text == ">>" || text == "2>":
			in.hasStdin = in.hasStdin || text == "<"
			i++
		case strings.IndexAny(strings.TrimPrefix(text, "2"), "<>") == 0:
		case len(words) == 2 && words[1].String() == "-E" && text == "env": // as in ${CMAKE_COMMAND} -E env
			words = []Word{arg}
		case strings.ContainsAny(strings.ReplaceAll(text, `\ `, ""), `'\`) && (len(words) == 0 || words[len(words)-1].String() != "-c"):
			// Whether a shell takes these out depends on the generator and on VERBATIM.
			words = append(words, Word{Text: unknownValue("ARGS", arg.Text)})
		default:
			words = append(words, arg)
		}
	}
	finish(false)
}

func isResultVariable(arg Word) bool { return arg.String() == "RESULT_VARIABLE" }

func (c *cmake) visitCommand(item Item) {
	for i, arg := range item.Args {
		if !c.keepsQuotes && c.exposed[arg.Span()] {
			item.Unquoted = &item.Args[i]
			break
		}
	}
	c.visit(item)
}
