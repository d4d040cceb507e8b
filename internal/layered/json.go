package layered

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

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
	whole := l.open(name, text)
	switch object := whole.trim(); {
	case object.text == "":
		whole.errorf(report.Empty, "there is no JSON here").Hint = "write `{}` for no options"
	case !wellFormed(whole):
	case object.text[0] != '{':
		object.slice(0, 1).errorf(report.BadConfig, "the options must be a JSON object").Hint = `write it like {"name": value}`
	default:
		l.jsonOptions(object)
	}
}

// escapes matches each escape of a JSON string, and captures NUL and half a surrogate pair.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..|\\u0000)|\\.`)

// wellFormed also refuses what encoding/json would silently turn into U+FFFD.
func wellFormed(w word) bool {
	for i, r := range w.text {
		if r == utf8.RuneError && !strings.HasPrefix(w.text[i:], string(utf8.RuneError)) {
			w.slice(i, i+1).errorf(report.Encoding, "the JSON is not valid UTF-8").Hint = "save it as UTF-8"
			return false
		}
	}
	var malformed *json.SyntaxError
	if errors.As(json.Unmarshal([]byte(w.text), new(json.RawMessage)), &malformed) {
		end := min(int(malformed.Offset), len(w.text))
		_, size := utf8.DecodeLastRuneInString(strings.ToValidUTF8(w.text[:end], "?"))
		w.slice(end-size, end).errorf(report.Syntax, "the JSON is not valid: %s", malformed).Hint =
			"JSON has only double quotes, and no comments or trailing commas"
		return false
	}
	for _, at := range escapes.FindAllStringSubmatchIndex(w.text, -1) {
		if at[2] >= 0 {
			w.slice(at[0], at[1]).errorf(report.Encoding, "a value cannot hold NUL or half of a surrogate pair").Hint = "remove the escape"
			return false
		}
	}
	return true
}

// children yields the items of a well-formed array, or the keys and values of an object in turn.
func children(w word) iter.Seq[word] {
	return func(yield func(word) bool) {
		d := json.NewDecoder(strings.NewReader(w.text))
		_, err := d.Token()
		for isKey := w.text[0] == '{'; err == nil && d.More(); isKey = !isKey && w.text[0] == '{' {
			start := len(w.text) - len(strings.TrimLeft(w.text[d.InputOffset():], blanks+",:"))
			if isKey {
				_, err = d.Token()
			} else {
				err = d.Decode(new(json.RawMessage))
			}
			if err == nil && !yield(w.slice(start, int(d.InputOffset()))) {
				return
			}
		}
	}
}

// members yields the keys, unquoted, and the values of a well-formed object.
func members(object word) iter.Seq2[word, word] {
	return func(yield func(word, word) bool) {
		var key word
		for child := range children(object) {
			if key.in == nil {
				key = unquote(child)
				continue
			}
			if !yield(key, child) {
				return
			}
			key = word{}
		}
	}
}

func unquote(w word) word {
	inner := w.slice(1, len(w.text)-1)
	_ = json.Unmarshal([]byte(w.text), &inner.text) // w is a well-formed string
	return inner
}

func (l *loader) jsonOptions(object word) {
	for key, w := range members(object) {
		if f := key.need(l.entry.Schema); f != nil {
			if v := l.jsonValue(f, w); v.Present || w.text == "null" {
				l.giveOnce(f, key, v)
			}
		}
	}
}

func (l *loader) jsonValue(f *model.Field, w word) model.Value {
	switch {
	case w.text == "null" && f.Optional:
		return model.Value{}
	case w.text == "null":
		w.refuse(f, "a value", "only an optional option can be null")
		return model.Value{}
	case !f.List && f.Kind != model.Unknown:
		return l.jsonItem(f, w)
	case w.text[0] != '[':
		w.refuse(f, "an array", "put the items between `[` and `]`")
		return model.Value{}
	}
	v := model.Value{Present: true}
	for child := range children(w) {
		var item model.Value
		if f.Kind != model.Unknown || child.text != "null" { // there, null is a bare name
			item = l.jsonItem(f, child)
			v.Present = v.Present && item.Present
		}
		v.Items = append(v.Items, item)
	}
	if f.Kind == model.Unknown && v.Items == nil {
		w.refuse(f, "an item for each time that it is given", "write null to leave it out")
		return model.Value{}
	}
	return v
}

func (l *loader) jsonItem(f *model.Field, w word) model.Value {
	first := w.text[0]
	isNumber := first == '-' || '0' <= first && first <= '9'
	want, hint := "a string", "put it in double quotes"
	switch f.Kind {
	case model.Bool:
		if first == 't' || first == 'f' {
			return model.Scalar(w.text)
		}
		want, hint = "true or false", "write one of those words, without quotes"
	case model.Int, model.Uint, model.Float:
		if isNumber {
			if whole, fraction, _ := w.cut('.'); isInteger(f) && strings.Trim(fraction.text, "0") == "" {
				w = whole // 8.0, from a program that has only floats
			}
			return dialect{decimal: true}.scalar(f, w)
		}
		if f.Kind == model.Float && slices.Contains([]string{`"inf"`, `"-inf"`, `"nan"`, `"-nan"`}, w.text) {
			return dialect{}.scalar(f, unquote(w))
		}
		want, hint = "a number", "write it without quotes"
	case model.Map, model.Struct:
		if first == '{' && f.Kind == model.Map {
			return jsonMap(f, w)
		} else if first == '{' {
			return l.jsonStruct(f, w)
		}
		want, hint = "an object", `write it like {"name": value}`
	default:
		if first == '"' {
			return l.item(dialect{quoting: true}, f, unquote(w))
		}
	}
	w.refuse(f, want, hint)
	return model.Value{}
}

func jsonMap(f *model.Field, object word) model.Value {
	entries, valid := map[string]string{}, true
	for key, w := range members(object) {
		if w.text[0] != '"' {
			w.refuse(f, "a string for each key", "put it in double quotes")
			valid = false
		} else if first, repeated := entries[key.text]; !repeated {
			entries[key.text] = unquote(w).text
		} else if first != unquote(w).text {
			key.warnRepeatedKey(f)
		}
	}
	if !valid {
		return model.Value{}
	}
	return model.MapValue(entries)
}

// jsonStruct starts from the nested struct's own defaults, as a spec does.
func (l *loader) jsonStruct(f *model.Field, object word) model.Value {
	inner := newLoader(&model.Entry{Schema: f.Struct, Home: l.entry.Home}, l.reader, f.Struct.Defaults)
	before := object.in.Errors()
	if inner.jsonOptions(object); object.in.Errors() == before {
		inner.applyRules(object.slice(0, 1))
	}
	return model.Value{Present: object.in.Errors() == before, Items: inner.values}
}
