package extract

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// makefile holds what has been read of a Makefile. Recipes see the variables as
// they stand at the end of the file.
type makefile struct {
	*variables
	recipes         []origin.Text
	open            map[string]bool // the variables that are being expanded
	overridden      map[string]bool // those that only another `override` can change
	sinceForgetting []string        // those assigned since the last forgetAll
	args            []origin.Text   // of the innermost $(call ...)
}

func newMakefile() *makefile {
	return &makefile{variables: newVariables(), open: map[string]bool{}, overridden: map[string]bool{}}
}

var (
	makeAssignment = lazy.Regexp(`^\s*(?:(?:export|override)\s+)*([\w.-]+)\s*(=|:{1,3}=|[?+!]=)[ \t]*`)
	makeTargetOnly = lazy.Regexp(`^[^=#]+:\s*(?:(?:export|override|private)\s+)*([\w.-]+)\s*[:?+!]*=`)

	assignsUnseen = lazy.Regexp(`^\s*(?:[-s]?include|undefine)\s|\$[({]eval\s|^\s*[\w.-]*\$[({][^=:]*[:?+]*=`)
	// By custom such a variable is "@" or empty.
	quietPrefix = lazy.Regexp(`^\s*\$[({](?:Q|AT|QUIET|SILENT)[)}]`)

	makeDirective = lazy.Regexp(`^\s*(?:(?:export|override)\s+)*(ifeq|ifneq|ifdef|ifndef|else|endif|define|endef)(?:$|[\s(]+([\w.-]*))`)
)

func readMakefile(t origin.Text, visit func(Item)) {
	m := newMakefile()
	inRule := false
	var perTarget []string
	lines := logicalLines(t.Inside(origin.Without("$#\n")))
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		text := line.String()
		if inRule && strings.HasPrefix(text, "\t") {
			m.recipes = append(m.recipes, continueRecipe(line))
			continue
		}
		if directive := makeDirective().FindStringSubmatch(text); directive != nil {
			i += m.directive(directive[1], directive[2], lines[i+1:])
			continue
		}
		line, _, _ = joinLines(line).Cut("#")
		text = line.String()
		if at := makeAssignment().FindStringSubmatchIndex(text); at != nil {
			if name := text[at[2]:at[3]]; m.mayAssign(name, text[:at[2]]) {
				m.assign(name, text[at[4]:at[5]], line.From(at[1]))
			}
			inRule = false
		} else if assignsUnseen().MatchString(text) {
			m.forgetAll()
		} else if local := makeTargetOnly().FindStringSubmatch(text); local != nil {
			perTarget = append(perTarget, local[1])
		} else if strings.Contains(text, ":") {
			inRule = true
			if _, recipe, found := line.Cut(";"); found {
				m.recipes = append(m.recipes, recipe)
			}
		}
	}
	for _, name := range perTarget {
		m.set(name)
	}
	for _, recipe := range m.recipes {
		recipe = recipe.From(len(quietPrefix().FindString(recipe.String())))
		for _, line := range logicalLines(m.expand(recipe, 0)) {
			command := line.TrimLeft("@+- \t")
			s := shell{visit: visit, variables: newVariables()}
			s.outer.mayFail = strings.Contains(line.String()[:line.Len()-command.Len()], "-")
			s.read(command)
		}
	}
}

// directive follows a conditional or a define, and returns how many of the next lines it takes.
func (m *makefile) directive(word, name string, next []origin.Text) int {
	switch word {
	case "define":
		var body origin.Builder
		for i, line := range next {
			if strings.HasPrefix(strings.TrimSpace(line.String()), "endef") {
				if !m.overridden[name] {
					m.set(name, body.Text())
					m.sinceForgetting = append(m.sinceForgetting, name)
				}
				return i + 1
			}
			body.Add(joinLines(line))
			body.Pad("\n")
		}
		return len(next)
	case "else":
		m.leave()
		m.enter()
	case "endif":
		m.leave()
	case "ifeq", "ifneq", "ifdef", "ifndef":
		m.enter()
	}
	return 0
}

// mayAssign reports whether an assignment after these keywords counts.
func (m *makefile) mayAssign(name, keywords string) bool {
	overrides := strings.Contains(keywords, "override")
	counts := overrides || !m.overridden[name]
	m.overridden[name] = m.overridden[name] || overrides
	return counts
}

// forgetAll is for a line that may assign any variable, as `include` does. One that names a
// tool is taken to go on naming it.
func (m *makefile) forgetAll() {
	for _, name := range m.sinceForgetting {
		if values := m.byName[name].values; len(values) == 1 && !namesTool(values[0].String()) && !m.overridden[name] {
			m.set(name)
			if strings.HasPrefix(values[0].String(), "-") { // whatever it becomes, it is no input file
				m.set(name, supplied(unknown+"ARGS ", values[0]))
			}
		}
	}
	m.sinceForgetting = nil
}

func (m *makefile) assign(name, operator string, value origin.Text) {
	value = value.TrimRight(" \t")
	m.sinceForgetting = append(m.sinceForgetting, name)
	switch {
	case operator == "?=" && m.isSet(name):
	case operator == "!=":
		m.set(name)
	case operator == "+=" && m.isSet(name):
		m.set(name, origin.Join([]origin.Text{m.current(name, value)[0], value}))
	case strings.HasPrefix(operator, ":"):
		m.set(name, doubleDollars(m.expand(value, 0)))
	default:
		m.set(name, value)
	}
}

// doubleDollars keeps a value that has been expanded from being expanded again.
func doubleDollars(t origin.Text) origin.Text {
	var b origin.Builder
	done := 0
	for at := range t.Len() {
		if t.String()[at] == '$' {
			b.AddRange(t, done, at)
			b.Supply("$$", t.Slice(at, at+1))
			done = at + 1
		}
	}
	b.AddRange(t, done, t.Len())
	return b.Text()
}

// logicalLines splits t at the line ends that no backslash stands before.
func logicalLines(t origin.Text) []origin.Text {
	var lines []origin.Text
	text := t.String()
	start := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '\n':
			lines = append(lines, t.Slice(start, at))
			start = at + 1
		}
	}
	return append(lines, t.From(start))
}

// joinLines turns each continuation, with the white space around it, into one space.
func joinLines(line origin.Text) origin.Text {
	parts := slices.Collect(line.Split("\\\n"))
	for i := range parts {
		parts[i] = parts[i].Trim(" \t")
	}
	return origin.Join(parts)
}

// continueRecipe removes the tab that starts each line. The shell gets the backslashes.
func continueRecipe(recipe origin.Text) origin.Text {
	var b origin.Builder
	text := recipe.String()
	done := 1
	for at := 1; at < len(text); at++ {
		if text[at] == '\t' && text[at-1] == '\n' {
			b.AddRange(recipe, done, at)
			done = at + 1
		}
	}
	b.AddRange(recipe, done, len(text))
	return b.Text()
}

// expand replaces the references of t, which are $(...), ${...} and a dollar with one byte.
func (m *makefile) expand(t origin.Text, depth int) origin.Text {
	var b origin.Builder
	text := t.String()
	done := 0
	for at := 0; at < len(text)-1; at++ {
		if text[at] != '$' {
			continue
		}
		b.AddRange(t, done, at)
		done = at + 2
		inside := t.Slice(at+1, done)
		if c := text[at+1]; c == '(' || c == '{' {
			closing := closingBracket(text, at+1)
			done = min(closing+1, len(text))
			inside = t.Slice(at+2, closing)
		}
		if text[at+1] == '$' {
			b.Decode("$", t.Slice(at, done))
		} else {
			b.Add(m.reference(inside, t.Slice(at, done), depth))
		}
		at = done - 1
	}
	b.AddRange(t, done, len(text))
	return b.Text()
}

// closingBracket returns the offset of the bracket that closes the one at an
// offset, or the length of the text.
func closingBracket(text string, at int) int {
	length, _ := syntax.Closing(text[at:])
	return at + length
}

// pathFunctions are those of make and Bazel that give another path to their argument.
var pathFunctions = []string{"abspath", "realpath", "location", "execpath", "rootpath"}

// reference returns the value of a variable or a function.
func (m *makefile) reference(inside, whole origin.Text, depth int) origin.Text {
	first, rest, isFunction := inside.Cut(" ")
	name := first.String()
	position, notNumber := strconv.Atoi(name)
	switch {
	case depth > syntax.MaxDepth || m.open[name]:
	case isFunction && slices.Contains(pathFunctions, name):
		path := m.expand(rest, depth+1)
		return path.From(strings.LastIndexByte(path.String(), ':') + 1)
	case isFunction && name == "shell" && strings.HasPrefix(rest.String(), "which "):
		if program := strings.Fields(rest.String()); len(program) == 2 {
			return supplied(program[1], whole)
		}
	case isFunction && name == "call":
		return m.call(rest, whole, depth)
	case isFunction:
	case notNumber == nil && 0 <= position && position < len(m.args):
		m.expanded += m.args[position].Weight()
		if m.expanded < maxExpanded {
			return m.args[position].Through(name, whole)
		}
	default:
		return m.variable(name, whole, depth)
	}
	return unknownValue(name, whole)
}

func (m *makefile) variable(name string, reference origin.Text, depth int) origin.Text {
	m.open[name] = true
	value := m.expand(m.get(name, reference)[0], depth+1)
	delete(m.open, name)
	if isOpaque(value) {
		return unknownValue(name, reference)
	}
	return value
}

// call expands $(call NAME,ARG...). A comma inside parentheses separates nothing.
func (m *makefile) call(list, reference origin.Text, depth int) origin.Text {
	var args []origin.Text
	text := list.String()
	start := 0
	for at := 0; at <= len(text); at++ {
		switch {
		case at == len(text) || text[at] == ',':
			args = append(args, m.expand(list.Slice(start, at), depth+1))
			start = at + 1
		case text[at] == '(':
			at = min(closingBracket(text, at), len(text)-1)
		}
	}
	name := strings.TrimSpace(args[0].String())
	if m.open[name] {
		return unknownValue(name, reference)
	}
	outer := m.args
	m.args = args
	value := m.variable(name, reference, depth)
	m.args = outer
	return value
}
