package pipeline

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// add reports a problem with an option of the pass at hand.
func (r *resolver) add(at report.Span, d diag.Diagnostic) {
	if r.entry != nil {
		d.Pass = r.entry.Name
	}
	r.list.Add(at, d)
}

// checkedOptions reads options and, if each is valid, judges them as a whole.
func (r *resolver) checkedOptions(schema *model.Schema, tokens []syntax.Token, owner report.Span, depth int) []model.Value {
	if !r.used.addOptions(schema, r.list, owner) {
		return schema.Defaults
	}
	before := r.list.Errors()
	values := r.options(schema, tokens, depth)
	if r.list.Errors() == before {
		for _, d := range schema.Check(values) {
			r.add(r.placeOf(schema, d.Option, tokens, owner), d)
		}
	}
	return values
}

// placeOf returns the last mention of an option among tokens, or else owner.
func (r *resolver) placeOf(schema *model.Schema, option string, tokens []syntax.Token, owner report.Span) report.Span {
	f := schema.Lookup(option)
	for _, t := range slices.Backward(tokens) {
		if f != nil && t.Kind == syntax.Option && schema.Lookup(r.keyOf(t)) == f {
			return t.Span
		}
	}
	return owner
}

// options reads the option tokens among tokens.
func (r *resolver) options(schema *model.Schema, tokens []syntax.Token, depth int) []model.Value {
	values, shared := schema.Defaults, true
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.Kind != syntax.Option {
			continue
		}
		name := r.keyOf(t)
		if name == "" {
			r.emptyKey(t)
			continue
		}
		f := schema.Lookup(name)
		if f == nil {
			r.unknownOption(schema, name, t)
		}
		if strays := r.straySpace(schema, f, tokens[i:]); strays > 0 || f == nil {
			i += strays
			continue
		}
		if shared {
			values, shared = slices.Clone(values), false
		}
		r.lintName(f, name, t)
		r.lintGap(f, tokens, i)
		if v := &values[f.Index]; v.Given && f.List && len(v.Items) == cap(v.Items) {
			v.Items = slices.Grow(v.Items, r.mentions(name, tokens[i:]))
		}
		r.occurrence(schema, f, t, &values[f.Index], depth)
	}
	return values
}

func (r *resolver) keyOf(t syntax.Token) string { return syntax.Unwrap(r.src, t.Key()).In(r.src) }

func (r *resolver) mentions(name string, tokens []syntax.Token) (count int) {
	for _, t := range tokens {
		if t.Kind == syntax.Option && r.keyOf(t) == name {
			count++
		}
	}
	return count
}

// occurrence applies one mention of an option to its value so far.
func (r *resolver) occurrence(schema *model.Schema, f *model.Field, t syntax.Token, into *model.Value, depth int) {
	if t.Bare() && f.Kind != model.Bool && f.Kind != model.Unknown {
		r.add(t.Span, diag.Diagnostic{
			Code: report.BadValue, Option: f.Name, Message: "`" + f.Name + "` needs a value",
			Hint: "write `" + f.Name + "=VALUE`; its type is " + f.Type(),
		})
		return
	}
	in := syntax.Unwrap(r.src, t.Value())
	if r.misjoined(schema, f, t) {
		return
	}
	before := r.list.Errors()
	v := r.value(f, in, depth)
	if r.list.Errors() > before && !v.Present {
		return
	}
	r.lintValue(f, t, in)
	if f.Kind == model.Unknown {
		v.Items[0].Present = !t.Bare()
	}
	if into.Given && (f.List || f.Kind == model.Unknown) {
		v.Items = append(into.Items, v.Items...)
	} else if into.Given && !into.Equal(v) {
		r.add(t.Span, diag.Diagnostic{
			Severity: diag.SeverityWarning, Code: report.RepeatedOption, Option: f.Name,
			Message: "`" + f.Name + "` is given again with another value", Hint: "the last one wins; remove the other",
		})
	}
	v.Given = true
	*into = v
}

// value reads what follows a `=`, already unwrapped. It is absent if it is bad.
func (r *resolver) value(f *model.Field, in report.Span, depth int) model.Value {
	if f.Kind == model.Unknown {
		item := r.item(f, in, depth)
		return model.Value{Present: item.Present, Items: []model.Value{item}}
	}
	if !f.List {
		return r.item(f, in, depth)
	}
	v := model.Value{Present: true}
	if in.Start < in.End && !f.Nests() {
		v.Items = make([]model.Value, 0, strings.Count(in.In(r.src), ",")+1)
	}
	for span := range syntax.Items(r.src, in) {
		item := r.item(f, span, depth)
		v.Items, v.Present = append(v.Items, item), v.Present && item.Present
	}
	return v
}

func (r *resolver) item(f *model.Field, in report.Span, depth int) model.Value {
	if (f.Nests() || f.HoldsPipeline) && depth >= syntax.MaxDepth {
		syntax.TooDeep(r.list, in)
		return model.Value{}
	}
	switch f.Kind {
	case model.Struct:
		lexed := syntax.Lexer{Source: r.src, Report: r.list, Strict: r.strict}
		if !lexed.Options(in) {
			return model.Value{}
		}
		return model.Value{Present: true, Items: r.checkedOptions(f.Struct, lexed.Tokens, in, depth+1)}
	case model.Pipeline:
		return r.nestedPipeline(f, in, depth+1)
	case model.Map:
		return r.stringMap(f, in)
	}
	text := in.In(r.src)
	canonical, problem := f.ParseScalar(text)
	if problem != nil {
		problem.Hint = betterHint(f, text, problem.Hint)
		r.add(in, *problem)
		return model.Value{}
	}
	r.lintItem(f, in, canonical)
	if f.HoldsPipeline {
		return r.pipelineString(f, in, depth+1)
	}
	return model.Scalar(canonical)
}

func (r *resolver) stringMap(f *model.Field, in report.Span) model.Value {
	entries, valid := map[string]string{}, true
	for span := range syntax.Items(r.src, in) {
		key, value, ok := strings.Cut(span.In(r.src), "=")
		if first, repeated := entries[key]; !ok {
			valid = false
			r.add(span, diag.Diagnostic{
				Code: report.BadValue, Option: f.Name, Hint: "write it like `a=1,b=2`",
				Message: "`" + f.Name + "` takes key=value entries, not " + printable.Quote(key),
			})
		} else if !repeated {
			entries[key] = value
		} else if first != value {
			r.add(span, diag.Diagnostic{
				Severity: diag.SeverityWarning, Code: report.RepeatedOption, Option: f.Name,
				Message: "the key " + printable.Quote(key) + " is given again with another value",
				Hint:    "in a map the first one wins; remove the other",
			})
		}
	}
	if !valid {
		return model.Value{}
	}
	return model.MapValue(entries)
}

func (r *resolver) nestedPipeline(f *model.Field, in report.Span, depth int) model.Value {
	ofTool := r.entry != nil && r.entry.Home != nil
	before := r.list.Errors()
	_, elements := r.syntaxOf(in, depth, !ofTool)
	if elements == nil {
		return model.Value{Present: r.list.Errors() == before}
	}
	if ofTool && r.outerAnchor(elements) == "" {
		r.add(in, needsOuterAnchor(f))
	}
	return model.Value{Present: true, Nodes: r.elements(elements, "", depth)}
}

func needsOuterAnchor(f *model.Field) diag.Diagnostic {
	return diag.Diagnostic{
		Code: report.BadValue, Option: f.Name, Message: "each pipeline of `" + f.Name + "` needs an anchor around it",
		Hint: "write it like `func.func(cse)`",
	}
}
