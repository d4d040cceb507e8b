package probe

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/trial"
)

const (
	passesHeading    = "\n    Passes:\n"
	pipelinesHeading = "    Pass Pipelines:"

	// The indentation of a row tells what it is.
	passIndent   = 6
	optionIndent = 8
	wordIndent   = 4 // of an enum

	// passDash stands between a pass and its help. The tool sizes the column by options
	// alone, so no space comes before it where a name is too long.
	passDash = "-   "
)

// ListedPasses returns the passes and then the pipelines in the text of --help.
func ListedPasses(help string) []trial.Listed {
	var all []trial.Listed
	for _, e := range entriesOf(help) {
		listed := trial.Listed{Name: e.Name, Pipeline: e.Pipeline}
		for _, f := range e.options {
			listed.Options = append(listed.Options, f.Name)
		}
		all = append(all, listed)
	}
	return all
}

// WithHelp returns a copy of e, for people to read, with the sentences in the text of --help.
func WithHelp(e *model.Entry, help string) *model.Entry {
	listed := entriesOf(help)
	at := slices.IndexFunc(listed, func(other *entry) bool { return other.Name == e.Name })
	if at < 0 {
		return e
	}
	described, schema := *e, *e.Schema
	described.Help, described.Schema, schema.Declared = listed[at].Help, &schema, nil
	for _, f := range e.Declared {
		own := *f
		for _, option := range listed[at].options {
			if option.Name == f.Name {
				own.Help = option.Help
			}
		}
		schema.Declared = append(schema.Declared, &own)
	}
	return &described
}

// entriesOf reads the list of passes in the text of --help.
func entriesOf(help string) []*entry {
	_, rest, _ := strings.Cut(help, passesHeading)
	list, _ := cutPassList(rest)
	var (
		entries  []*entry
		current  = &entry{} // at first, one that is thrown away
		option   = &model.Field{}
		pipeline bool
	)
	for _, line := range list {
		r := rowOf(line, passIndent)
		isFlag := strings.HasPrefix(r.head, "-")
		switch {
		case line == pipelinesHeading:
			pipeline = true
		case r.indent == passIndent && isFlag:
			current = &entry{Entry: model.Entry{Name: strings.TrimLeft(r.head, "-"), Help: r.sentence, Pipeline: pipeline}}
			option = &model.Field{}
			entries = append(entries, current)
		case r.indent == optionIndent && isFlag:
			option = optionOf(r.head, r.sentence)
			current.options = append(current.options, option)
		case r.indent == wordIndent && strings.HasPrefix(r.head, "=") && !slices.Contains(option.Enum, r.head[1:]):
			option.Enum = append(option.Enum, r.head[1:])
		}
	}
	return entries
}

// row is a line of help, taken apart at its dash.
type row struct {
	indent         int
	head, sentence string
	dash           int  // its column, or 0 if the line has none
	padded         bool // a space stands before the dash
}

// rowOf reads a line of a list in which passes are indented by that much.
func rowOf(line string, passes int) row {
	text := strings.TrimLeft(line, " ")
	r := row{indent: len(line) - len(text)}
	line += "   " // an editor or a pipe may have trimmed an empty sentence
	word, _, _ := strings.Cut(line[r.indent:], " ")
	afterWord := r.indent + len(word) - 1
	if r.indent == passes && len(word) > len("---") && strings.HasPrefix(line[afterWord:], passDash) {
		r.dash = afterWord
	} else {
		r.dash = strings.Index(line, " - ") + 1
		r.padded = r.dash > 0
	}
	if r.dash == 0 {
		r.head = strings.TrimSpace(line)
		return r
	}
	r.head = strings.TrimSpace(line[:r.dash])
	r.sentence = strings.TrimSpace(line[r.dash+1:])
	return r
}

// cutPassList splits the lines after passesHeading where the tool's own flags go
// on. The list lacks the later lines of a description, which are printed as they
// were written: they differ from a row in that their dash is not in its column.
func cutPassList(text string) (list, after []string) {
	const slack = 4 // the tool miscounts the width of a few placeholders
	column := 0
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		r := rowOf(line, passIndent)
		if column == 0 && r.padded {
			column = r.dash
		}
		isRow := r.dash > 0 && r.dash >= column-slack
		switch {
		case isRow && strings.HasPrefix(line, "  -"):
			return list, lines[i:]
		case isRow || line == pipelinesHeading || strings.HasPrefix(line, "    ="):
			list = append(list, line)
		}
	}
	return list, nil
}

// passNamesOf reads the text of --list-passes.
func passNamesOf(list string) []string {
	const indent = 2
	var names []string
	for _, line := range strings.Split(list, "\n") {
		r := rowOf(line, indent)
		if r.indent == indent && r.dash > 0 && strings.HasPrefix(r.head, "--") && !strings.Contains(r.head, " ") {
			names = append(names, r.head[2:])
		}
	}
	return names
}

// optionOf reads "--name", "--name=<type>" or "-O <type>".
func optionOf(head, sentence string) *model.Field {
	name, placeholder, _ := strings.Cut(strings.TrimLeft(head, "-"), "<")
	f := &model.Field{Name: strings.TrimRight(name, "= ["), Help: sentence, Optional: true}
	switch placeholder {
	case "":
		f.Kind = model.Bool
	case "int>":
		f.Kind, f.Bits = model.Int, 32
	case "long>":
		f.Kind, f.Bits = model.Int, 64
	case "uint>":
		f.Kind, f.Bits = model.Uint, 32
	case "ulong>":
		f.Kind, f.Bits = model.Uint, 64
	case "number>":
		f.Kind, f.Bits = model.Float, 64 // until it is seen to be narrower
	case "string>":
		f.Kind = model.String
	case "pass-manager>":
		f.Kind = model.Pipeline
	}
	return f
}
