package resolve

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// This file serves sources of options other than a whole spec, such as flags, tags
// and config files. It leaves Schema.Check to the caller, who may have more to add.

// Mention is a value that a text gives, and where it last names the option.
type Mention struct {
	Field *model.Field
	Value model.Value
	Key   report.Span
}

// Options reads the text as "name{a=1 b=2}", where name is entry's, or as only what
// stands between the brackets.
func (r *Resolver) Options(entry *model.Entry) []Mention {
	r.entry = entry
	group := r.groupOrElement(entry)
	if group == nil || group.Broken {
		return nil
	}
	var mentions []Mention
	for i, v := range r.options(entry.Schema, group, 0) {
		if v.Given {
			option, _ := r.lastMention(entry.Schema, entry.Fields[i], group)
			mentions = append(mentions, Mention{entry.Fields[i], v, r.nameIn(option)})
		}
	}
	return mentions
}

func (r *Resolver) groupOrElement(entry *model.Entry) *syntax.Group {
	if !r.startsWithElement(entry) {
		return r.parser.Options(syntax.Whole(r.src))
	}
	in, ok := r.whole()
	if !ok {
		return nil
	}
	e := r.single(in, entry)
	if e == nil {
		return nil
	}
	return r.groupOf(entry, e)
}

// startsWithElement tells "name{a=1}" and "name" from "a=1" and "a".
func (r *Resolver) startsWithElement(entry *model.Entry) bool {
	spec := r.trial(r.src).parser.Spec(syntax.Whole(r.src), 0)
	if spec == nil || len(spec.Elements) == 0 {
		return false
	}
	first := spec.Elements[0]
	name := first.Name.In(r.src)
	if len(first.Groups) > 0 || first.Body != nil {
		return syntax.IsName(name)
	}
	return entry.Lookup(name) == nil && (name == entry.Name || slices.Contains(entry.Aliases, name))
}

// Value reads the text as what follows the `=` of an option, without outer quotes.
// The option belongs to entry, which is nil where that is not known yet.
func (r *Resolver) Value(entry *model.Entry, f *model.Field) model.Value {
	r.entry = entry
	v := r.value(f, syntax.Whole(r.src), 0)
	v.Given = v.Present
	return v
}

// trial returns a resolver like r for another text, which only counts its errors.
func (r *Resolver) trial(text string) *Resolver {
	config := Config{AllowUnknown: r.config.AllowUnknown}
	return New(r.parser.Grammar, r.table, &report.List{Source: text, CountOnly: true}, config)
}

// accepts reports whether text is valid as options of schema, which is entry's or
// that of a struct in it. A hint asks this before it proposes the text.
func (r *Resolver) accepts(entry *model.Entry, schema *model.Schema, text string) bool {
	return !r.list.Full() && r.valid(entry, schema, text)
}

func (r *Resolver) valid(entry *model.Entry, schema *model.Schema, text string) bool {
	trial := r.trial(text)
	trial.entry = entry
	if group := trial.parser.Options(syntax.Whole(text)); group != nil {
		trial.options(schema, group, 0)
	}
	return trial.list.Errors() == 0
}
