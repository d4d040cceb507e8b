package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// Declared is what C++ sources seem to register with MLIR and with llvm::cl. It comes from
// their tokens alone, so it may lack what a macro or a computation names.
type Declared struct {
	Registered []Registered
	Classes    map[string]*Class // by their names without namespaces; namesakes are joined
	Flags      map[string]cmdline.Kind

	Strings  map[string]bool // each that could be a name
	Prefixes map[string]bool // each that a name could be computed from, as "my-" + suffix
	Includes map[string]bool // the headers that may declare passes
}

// Registered is a pass or a pipeline.
type Registered struct {
	Name     string
	Class    string // that has its options, or ""
	Pipeline bool
}

// Class is a class that has options, or bases which may.
type Class struct{ Options, Bases []string }

// NewDeclared returns what no source declares.
func NewDeclared() *Declared {
	return &Declared{
		Classes: map[string]*Class{}, Flags: map[string]cmdline.Kind{},
		Strings: map[string]bool{}, Prefixes: map[string]bool{}, Includes: map[string]bool{},
	}
}

var possibleName = lazy.Regexp(`^[A-Za-z][\w.-]{0,127}$`)

// Read adds what one source declares. TableGen has the tokens of C++, too.
func (d *Declared) Read(source string) {
	ts := splitCPP(Whole(source))
	classes := map[int]string{} // by the brace that opens each
	for i, t := range ts.list {
		switch t.text {
		case "":
			d.readString(ts, i, classes)
		case "class", "struct":
			d.readClass(ts, i, classes)
		case "PassPipelineRegistration":
			if name, class := ts.firstArgumentAfter(i); name != "" {
				d.Registered = append(d.Registered, Registered{Name: name, Class: class, Pipeline: true})
			}
		case "registerPassPipeline":
			if name, _ := ts.firstArgumentAfter(i); name != "" {
				d.Registered = append(d.Registered, Registered{Name: name, Pipeline: true})
			}
		case "opt", "list", "bits", "alias":
			if ts.at(i-3).text == "cl" || ts.at(i-1).text == "." && ts.at(i+1).text == "<" { // the latter is a project's wrapper
				d.readFlag(ts, i)
			}
		default:
			d.readRegistration(t.text)
		}
	}
}

var wordStart = lazy.Regexp(`([a-z0-9])([A-Z])`)

// readRegistration takes registerFooBarPass for a sign of foo-bar, whose code may be elsewhere.
func (d *Declared) readRegistration(function string) {
	if name, registers := strings.CutPrefix(function, "register"); registers && strings.HasSuffix(name, "Pass") {
		name = strings.ToLower(wordStart().ReplaceAllString(strings.TrimSuffix(name, "Pass"), "$1-$2"))
		if possibleName().MatchString(name) {
			d.Strings[strings.Clone(name)] = true
		}
	}
}

// name returns the string at a token, if that can be a name.
func (ts *tokens) name(i int) string {
	if t := ts.at(i); t.isString() {
		if value := ts.value(t).String(); possibleName().MatchString(value) {
			return value
		}
	}
	return ""
}

func (d *Declared) readString(ts *tokens, i int, classes map[int]string) {
	if ts.at(i-1).text == "include" {
		if header := ts.value(ts.at(i)).String(); strings.Contains(strings.ToLower(path.Base(header)), "passes") {
			d.Includes[header] = true
		}
		return
	}
	name := strings.Clone(ts.name(i)) // or it would keep the whole source alive
	if name == "" {
		return
	}
	d.Strings[name] = true
	if strings.HasSuffix(name, "-") {
		d.Prefixes[name] = true
	}
	class := ""
	for open, depth := ts.opening[i], 0; open >= 0 && class == "" && depth < declarationReach; open, depth = ts.opening[open], depth+1 {
		class = classes[open]
	}
	switch {
	case ts.at(i-2).text == "this" && ts.at(i-1).text == "," && class != "":
		d.class(class).Options = append(d.class(class).Options, name)
	case ts.at(i-1).text == "return" && ts.at(i+1).text == ";" && ts.isBodyOf(ts.opening[i], "getArgument"):
		d.Registered = append(d.Registered, Registered{Name: name, Class: class})
	}
}

// isBodyOf reports whether a brace opens the body of a function without parameters.
func (ts *tokens) isBodyOf(brace int, function string) bool {
	at := brace - 1
	for ts.at(at).isName() { // const, override, final
		at--
	}
	return ts.at(at).text == ")" && ts.at(at-2).text == function
}

func (d *Declared) class(name string) *Class {
	if d.Classes[name] == nil {
		d.Classes[strings.Clone(name)] = &Class{}
	}
	return d.Classes[name]
}

// declarationReach is how many tokens are followed in the head of a declaration, and how many brackets out of one.
const declarationReach = 100

// readClass notes the class that starts at a token, if that is its definition.
func (d *Declared) readClass(ts *tokens, i int, classes map[int]string) {
	name, depth, inBases := "", 0, false
	var bases []string
	for at := i + 1; at < min(i+declarationReach, len(ts.list)); at++ {
		switch t := ts.list[at]; {
		case t.text == "{" && name != "":
			classes[at] = name
			if bases != nil {
				bases = append(bases, d.class(name).Bases...)
				slices.Sort(bases)
				d.class(name).Bases = slices.Compact(bases)
			}
			return
		case t.text == "<":
			depth++
		case t.text == ">" && depth > 0:
			depth--
		case depth > 0:
		case t.text == ":":
			inBases = inBases || ts.at(at-1).text != ":" && ts.at(at+1).text != ":"
		case t.isName() && inBases:
			bases = append(bases, strings.Clone(t.text)) // namespaces and `public` name no class
		case t.isName() && t.text != "final":
			name = t.text
		case t.text != "final" && (t.text != "," || !inBases):
			return
		}
	}
}

// argumentsAfter passes over `<T> variable` after a template's name. It returns the bracket
// that opens the arguments, or -1, and the last name in T.
func (ts *tokens) argumentsAfter(i int) (opening int, typeName string) {
	depth := 0
	for at := i + 1; at < min(i+declarationReach, len(ts.list)); at++ {
		switch t := ts.list[at]; {
		case t.text == "<":
			depth++
		case t.text == ">":
			depth--
		case depth == 1 && t.isName():
			typeName = t.text
		case depth > 0 || t.isName() || t.text == ":":
		case t.text == "(" || t.text == "{":
			return at, strings.Clone(typeName)
		default:
			return -1, ""
		}
	}
	return -1, ""
}

// firstArgumentAfter returns the name that a declaration starts with, or "".
func (ts *tokens) firstArgumentAfter(i int) (name, typeName string) {
	opening, typeName := ts.argumentsAfter(i)
	if opening < 0 || ts.isOperand(opening+1) {
		return "", ""
	}
	return strings.Clone(ts.name(opening + 1)), typeName
}

func (d *Declared) readFlag(ts *tokens, i int) {
	if name, typeName := ts.firstArgumentAfter(i); name != "" {
		d.Flags[name] = cmdline.Unsure
		if typeName == "bool" {
			d.Flags[name] = cmdline.Switch
		}
		return
	}
	// The values of an option that has no name are flags, as -O3 is.
	opening, _ := ts.argumentsAfter(i)
	if ts.at(opening + 1).isString() {
		return
	}
	for at := opening; opening >= 0 && at < min(ts.closing[opening], opening+10*declarationReach); at++ {
		if ts.at(at).text == "clEnumVal" && possibleName().MatchString(ts.at(at+2).text) {
			d.Flags[strings.Clone(ts.at(at+2).text)] = cmdline.Switch
		}
	}
}

// Options returns those of a class and of its bases.
func (d *Declared) Options(class string) []string {
	var options []string
	for _, name := range d.lineOf(class) {
		if c := d.Classes[name]; c != nil {
			options = append(options, c.Options...)
		}
	}
	slices.Sort(options)
	return slices.Compact(options)
}

// Knows reports whether all the options of a class are among the sources.
func (d *Declared) Knows(class string) bool {
	isAbsent := func(name string) bool {
		return d.Classes[name] == nil && strings.HasSuffix(name, "Options") && name != "PassPipelineOptions" && name != "EmptyPipelineOptions"
	}
	return !slices.ContainsFunc(d.lineOf(class), isAbsent)
}

// lineOf returns a class with all its bases.
func (d *Declared) lineOf(class string) []string {
	line, seen := []string{class}, map[string]bool{class: true}
	for i := 0; i < len(line); i++ {
		for _, base := range cmp.Or(d.Classes[line[i]], &Class{}).Bases {
			if !seen[base] {
				line, seen[base] = append(line, base), true
			}
		}
	}
	return line
}
