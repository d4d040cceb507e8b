package gen

import (
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
)

// scope hands out Go identifiers, each once. It counts the claims of each.
type scope map[string]int

// claim returns id, or for later claims id_2, id_3... No other name has an underscore.
func (s scope) claim(id string) string {
	if s[id]++; s[id] > 1 {
		return id + "_" + strconv.Itoa(s[id])
	}
	return id
}

// camel returns the ASCII letters and digits of text, each run of them capitalised.
func camel(text string) string {
	var id strings.Builder
	for _, word := range strings.FieldsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	}) {
		id.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return id.String()
}

// exported is camel with an X in front if the result would not start with a letter.
func exported(text string) string {
	id := camel(text)
	if id == "" || id[0] <= '9' {
		return "X" + id
	}
	return id
}

// pass is an entry with its Go names.
type pass struct {
	*model.Entry
	definition, structType string
	options                []option
}

// option is a field with its Go names.
type option struct {
	*model.Field
	field     string
	enumType  string
	constants []string // by Field.Enum
}

// nameAll names every entry of the table, so that an identifier does not depend on
// which passes are asked for.
func nameAll(table model.Table) []pass {
	global := scope{catalogVariable: 1}
	var passes []pass
	for _, name := range table.Names() {
		passes = append(passes, pass{Entry: table.Lookup(name), definition: global.claim(exported(name))})
	}
	for i := range passes {
		if p := &passes[i]; len(p.Fields) > 0 {
			p.structType = global.claim(exported(p.Name) + "Options")
		}
	}
	for i := range passes {
		p, fields := &passes[i], scope{}
		for _, f := range p.Fields {
			o := option{Field: f, field: fields.claim(exported(f.Name))}
			if f.Kind == model.Enum {
				prefix := exported(p.Name) + camel(f.Name)
				o.enumType = global.claim(prefix)
				for _, word := range f.Enum {
					o.constants = append(o.constants, global.claim(prefix+camel(word)))
				}
			}
			p.options = append(p.options, o)
		}
	}
	return passes
}
