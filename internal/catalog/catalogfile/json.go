package catalogfile

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
)

// BadCatalog is the code of an error in a catalog file.
const BadCatalog report.Code = "bad-catalog"

// maxDepth is above that of the format, whose deepest values lie at 6.
const maxDepth = 16

// jsonKind names a kind of JSON value, as a message would.
type jsonKind string

const (
	jsonNull   jsonKind = "null"
	jsonBool   jsonKind = "true or false"
	jsonNumber jsonKind = "a number"
	jsonString jsonKind = "a string"
	jsonArray  jsonKind = "an array"
	jsonObject jsonKind = "an object"
)

// value is a JSON value that knows its place. Unmarshal would lose that, and
// would pass over repeated fields and the case of their names.
type value struct {
	kind  jsonKind
	text  string      // of a scalar
	at    report.Span // a scalar, or the opening bracket
	items []*value    // an array's items, or an object's keys and values in turn
}

// decoder reads list.Source and reports to list.
type decoder struct{ list report.List }

func (d *decoder) fail(at report.Span, hint, format string, args ...any) {
	d.list.Errorf(at, BadCatalog, format, args...).Hint = hint
}

// wellFormed reports whether the source is exactly one JSON value.
func (d *decoder) wellFormed() bool {
	src := d.list.Source
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal([]byte(src), new(json.RawMessage)), &syntax) {
		return true
	}
	end := min(int(syntax.Offset), len(src))
	d.fail(report.Span{Start: runeStart(src, max(end-1, 0)), End: end}, "mend it, or make it again with `pipeopt catalog import`",
		"the catalog is not valid JSON: %s", syntax)
	return false
}

// tree reads the first JSON value of the source.
func (d *decoder) tree() (*value, bool) {
	tokens := json.NewDecoder(strings.NewReader(d.list.Source))
	tokens.UseNumber()
	return d.next(tokens, 0)
}

func (d *decoder) next(tokens *json.Decoder, depth int) (*value, bool) {
	src := d.list.Source
	start := len(src) - len(strings.TrimLeft(src[tokens.InputOffset():], " \t\r\n,:"))
	token, err := tokens.Token()
	v := &value{kind: jsonNull, at: report.Span{Start: start, End: max(start, int(tokens.InputOffset()))}}
	if err != nil {
		d.fail(v.at, "", "the catalog is not valid JSON: %s", err)
		return nil, false
	}
	switch token := token.(type) {
	case string:
		v.kind, v.text = jsonString, token
	case json.Number:
		v.kind, v.text = jsonNumber, token.String()
	case bool:
		v.kind, v.text = jsonBool, strconv.FormatBool(token)
	case json.Delim:
		if v.kind = jsonArray; token == '{' {
			v.kind = jsonObject
		}
		if depth == maxDepth {
			d.fail(v.at, "", "the JSON nests deeper than the limit of %d levels", maxDepth)
			return nil, false
		}
		for tokens.More() {
			item, ok := d.next(tokens, depth+1)
			if !ok {
				return nil, false
			}
			v.items = append(v.items, item)
		}
		_, _ = tokens.Token() // the closing bracket; the text is well formed
	}
	return v, true
}

// object is a JSON object whose field names have been checked.
type object struct {
	*decoder
	at     report.Span
	what   string
	fields map[string]*value
}

// object checks that v, which messages call what, has only the known fields.
func (d *decoder) object(v *value, what string, known ...string) (object, bool) {
	o := object{decoder: d, at: v.at, what: what, fields: map[string]*value{}}
	if v.kind != jsonObject {
		d.fail(v.at, "", "%s must be an object, not %s", what, v.kind)
		return o, false
	}
	for pair := range slices.Chunk(v.items, 2) {
		switch key := pair[0]; {
		case !slices.Contains(known, key.text):
			problem := d.list.Errorf(key.at, BadCatalog, "%s has no field %s", what, printable.Quote(key.text))
			if d.list.Kept(problem) {
				problem.Hint = suggest.Hint(key.text, known, "the fields are "+strings.Join(known, ", "))
			}
		case o.fields[key.text] != nil:
			d.fail(key.at, "remove one", "the field `%s` is given twice", key.text)
		default:
			o.fields[key.text] = pair[1]
		}
	}
	return o, true
}

// get returns the named field, or nil if it is absent or of another kind.
func (o object) get(name string, kind jsonKind) *value {
	v := o.fields[name]
	if v != nil && v.kind != kind {
		o.fail(v.at, "", "`%s` must be %s, not %s", name, kind, v.kind)
		return nil
	}
	return v
}

// need is get for a field that must be there.
func (o object) need(name string, kind jsonKind) *value {
	if o.fields[name] == nil {
		o.fail(o.at, "", "%s lacks the field `%s`", o.what, name)
	}
	return o.get(name, kind)
}

func (o object) text(name string) string {
	if v := o.get(name, jsonString); v != nil {
		return v.text
	}
	return ""
}

func (o object) flag(name string) bool {
	v := o.get(name, jsonBool)
	return v != nil && v.text == "true"
}

func (o object) items(name string) []*value {
	if v := o.get(name, jsonArray); v != nil {
		return v.items
	}
	return nil
}

// words returns an array of distinct strings, each of which is valid as what.
func (o object) words(name, what string, valid func(string) bool) []string {
	var words []string
	seen := map[string]bool{}
	for _, v := range o.items(name) {
		switch {
		case v.kind != jsonString:
			o.fail(v.at, "", "each item of `%s` must be a string, not %s", name, v.kind)
		case valid != nil && !valid(v.text):
			o.fail(v.at, "", "%s cannot be %s", printable.Quote(v.text), what)
		case seen[v.text]:
			o.fail(v.at, "remove one", "%s stands twice in `%s`", printable.Quote(v.text), name)
		default:
			words, seen[v.text] = append(words, v.text), true
		}
	}
	return words
}
