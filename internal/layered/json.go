package layered

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// File reads a JSON object from a file, or nothing if path is empty.
func File(path string) Source {
	return source{layer: LayerConfig, read: func(l *loader) {
		if path == "" {
			return
		}
		file, err := os.Open(path)
		if err != nil {
			l.failure = err
			return
		}
		defer file.Close()
		l.readJSON(file, path)
	}}
}

// JSON reads a JSON object.
func JSON(data []byte) Source {
	data = slices.Clone(data)
	return source{layer: LayerConfig, read: func(l *loader) { l.readJSON(bytes.NewReader(data), "<json>") }}
}

func (l *loader) readJSON(r io.Reader, name string) {
	text, err := textfile.Read(r, name, syntax.MaxSize)
	if err != nil {
		l.failure = err
		return
	}
	l.jsonText(l.open(name, text))
}

func (l *loader) jsonText(whole word) {
	root, problem := jsontree.Parse(whole.String())
	switch {
	case whole.in.Errors() > 0: // the input was refused
	case problem != nil && whole.trim().String() == "":
		whole.errorf(report.Empty, "there is no JSON here").Hint = "write `{}` for no options"
	case problem != nil && problem.Syntax == nil:
		whole.in.Errorf(problem.At, report.Encoding, "the JSON is not valid UTF-8").Hint = "save it as UTF-8"
	case problem != nil:
		whole.in.Errorf(problem.At, report.Syntax, "the JSON is not valid: %s", problem.Syntax).Hint =
			"JSON has only double quotes, and no comments or trailing commas"
	case root.Kind != jsontree.Object:
		whole.in.Errorf(root.At, report.BadConfig, "the options must be a JSON object").Hint = `write it like {"name": value}`
	case checkEscapes(whole):
		jsonReader{l, whole}.options(root)
	}
}

// escapes matches each escape of a JSON string, and captures NUL and half a surrogate pair.
var escapes = lazy.Regexp(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..|\\u0000)|\\.`)

// checkEscapes refuses what no spec can hold, or encoding/json would silently turn into U+FFFD.
func checkEscapes(w word) bool {
	if !strings.Contains(w.String(), `\u`) {
		return true
	}
	for _, at := range escapes().FindAllStringSubmatchIndex(w.String(), -1) {
		if at[2] >= 0 {
			w.slice(at[0], at[1]).errorf(report.Encoding, "a value cannot hold NUL or half of a surrogate pair").Hint = "remove the escape"
			return false
		}
	}
	return true
}

// jsonReader gives the values of one JSON text to a loader.
type jsonReader struct {
	*loader
	whole word
}

// written returns v as it stands in the text.
func (j jsonReader) written(v *jsontree.Value) word { return j.whole.slice(v.At.Start, v.End) }

// unquoted returns what a string holds.
func (j jsonReader) unquoted(v *jsontree.Value) word {
	return j.whole.slice(v.At.Start+1, v.End-1).meaning(v.Text)
}

func (j jsonReader) options(object *jsontree.Value) {
	for key, member := range object.Members() {
		name := j.unquoted(key)
		f := j.field(name)
		if f == nil {
			continue
		}
		if v := j.option(f, member); v.Present || member.Kind == jsontree.Null {
			if at := j.placeOf(f); at != nil && at.open && f.List && v.Present {
				name.warnAppended(f)
			}
			j.giveOnce(f, name, v)
		}
	}
}

func (j jsonReader) option(f *model.Field, given *jsontree.Value) model.Value {
	switch {
	case given.Kind == jsontree.Null && f.Optional:
	case given.Kind == jsontree.Null:
		j.written(given).refuse(f, "a value", "only an optional option can be null")
	case !f.List && f.Kind != model.Unknown:
		return j.single(f, given)
	case given.Kind != jsontree.Array:
		j.written(given).refuse(f, "an array", "put the items between `[` and `]`")
	case f.Kind == model.Unknown && len(given.Items) == 0:
		j.written(given).refuse(f, "an item for each time that it is given", "write null to leave it out")
	default:
		return j.list(f, given)
	}
	return model.Value{}
}

func (j jsonReader) list(f *model.Field, array *jsontree.Value) model.Value {
	list := model.Value{Present: true, Items: make([]model.Value, len(array.Items))}
	for i, item := range array.Items {
		if f.Kind == model.Unknown && item.Kind == jsontree.Null {
			continue // a bare name
		}
		list.Items[i] = j.single(f, item)
		list.Present = list.Present && list.Items[i].Present
	}
	return list
}

// single reads a value that is no list, or one item of a list.
func (j jsonReader) single(f *model.Field, given *jsontree.Value) model.Value {
	switch f.Kind {
	case model.Bool:
		if given.Kind == jsontree.Bool {
			return model.Scalar(given.Text)
		}
		j.written(given).refuse(f, "true or false", "write one of those words, without quotes")
	case model.Int, model.Uint, model.Float:
		if given.Kind == jsontree.Number {
			return j.number(f, given)
		}
		if f.Kind == model.Float && slices.Contains([]string{"inf", "-inf", "nan", "-nan"}, given.Text) {
			return dialect{}.scalar(f, j.unquoted(given))
		}
		j.written(given).refuse(f, "a number", "write it without quotes")
	case model.Map, model.Struct:
		if given.Kind == jsontree.Object && f.Kind == model.Map {
			return j.stringMap(f, given)
		}
		if given.Kind == jsontree.Object {
			return j.nested(f, given)
		}
		j.written(given).refuse(f, "an object", `write it like {"name": value}`)
	default:
		if given.Kind == jsontree.String {
			return j.item(dialect{quoting: true}, f, j.unquoted(given))
		}
		j.written(given).refuse(f, "a string", "put it in double quotes")
	}
	return model.Value{}
}

func (j jsonReader) number(f *model.Field, given *jsontree.Value) model.Value {
	text := given.Text
	if whole, fraction, _ := strings.Cut(text, "."); isInteger(f) && strings.Trim(fraction, "0") == "" {
		text = whole // 8.0, from a program that has only floats
	}
	if isInteger(f) && strings.ContainsAny(text, ".eE") {
		j.written(given).refuse(f, "an integer", "write it in decimal digits, like `16`")
		return model.Value{}
	}
	canonical, problem := f.ParseScalar(text) // JSON has no leading 0, which would mean octal there
	if problem != nil {
		j.written(given).add(*problem)
		return model.Value{}
	}
	return model.Scalar(canonical)
}

func (j jsonReader) stringMap(f *model.Field, object *jsontree.Value) model.Value {
	var entries model.MapEntries
	for key, member := range object.Members() {
		if member.Kind != jsontree.String {
			j.written(member).refuse(f, "a string for each key", "put it in double quotes")
		} else if problem := entries.Add(f, key.Text, member.Text); problem != nil {
			j.unquoted(key).add(*problem)
		}
	}
	return entries.Value()
}

// nested starts from the nested struct's own defaults, as a spec does.
func (j jsonReader) nested(f *model.Field, object *jsontree.Value) model.Value {
	inner := newLoader(j.grammar, &model.Entry{Schema: f.Struct, Home: j.entry.Home}, j.passes, f.Struct.Defaults)
	before := j.whole.in.Errors()
	jsonReader{inner, j.whole}.options(object)
	if j.whole.in.Errors() == before {
		inner.applyRules(j.written(object).slice(0, 1).add)
	}
	return model.Value{Present: j.whole.in.Errors() == before, Items: inner.values}
}
