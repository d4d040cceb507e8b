package catalogfile

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
)

// BadCatalog is the code of an error in a catalog file.
const BadCatalog report.Code = "bad-catalog"

// value is a JSON value that knows its place.
type value = jsontree.Value

// decoder reads list.Source and reports to list.
type decoder struct {
	list     report.List
	language string // of the catalog, once its header is read
}

func (d *decoder) fail(at report.Span, hint, format string, args ...any) {
	d.list.Errorf(at, BadCatalog, format, args...).Hint = hint
}

// tree reads the source, which must be exactly one JSON value, or returns nil.
func (d *decoder) tree() *value {
	root, problem := jsontree.Parse(d.list.Source)
	switch {
	case problem == nil:
	case strings.TrimSpace(d.list.Source) == "":
		d.fail(report.Nowhere, importHint, "the catalog is empty")
	case problem.Syntax == nil:
		d.list.Errorf(problem.At, report.Encoding, "the catalog is not UTF-8").Hint = "save it as UTF-8"
	default:
		d.fail(problem.At, "mend it, or make it again with `pipeopt catalog import`", "the catalog is not valid JSON: %s", problem.Syntax)
	}
	return root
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
	o := object{decoder: d, at: v.At, what: what, fields: map[string]*value{}}
	if v.Kind != jsontree.Object {
		d.fail(v.At, "", "%s must be an object, not %s", what, v.Kind)
		return o, false
	}
	for key, field := range v.Members() {
		switch {
		case !slices.Contains(known, key.Text):
			problem := d.list.Errorf(key.At, BadCatalog, "%s has no field %s", what, printable.Quote(key.Text))
			if d.list.Kept(problem) {
				problem.Hint = suggest.Hint(key.Text, known, "the fields are "+strings.Join(known, ", "))
			}
		case o.fields[key.Text] != nil:
			d.fail(key.At, "remove one", "the field `%s` is given twice", key.Text)
		default:
			o.fields[key.Text] = field
		}
	}
	return o, true
}

// get returns the named field, or nil if it is absent or of another kind.
func (o object) get(name string, kind jsontree.Kind) *value {
	v := o.fields[name]
	if v != nil && v.Kind != kind {
		o.fail(v.At, "", "`%s` must be %s, not %s", name, kind, v.Kind)
		return nil
	}
	return v
}

// need is get for a field that must be there.
func (o object) need(name string, kind jsontree.Kind) *value {
	if o.fields[name] == nil {
		o.fail(o.at, "", "%s lacks the field `%s`", o.what, name)
	}
	return o.get(name, kind)
}

func (o object) text(name string) string {
	if v := o.get(name, jsontree.String); v != nil {
		return v.Text
	}
	return ""
}

func (o object) flag(name string) bool {
	v := o.get(name, jsontree.Bool)
	return v != nil && v.Text == "true"
}

func (o object) items(name string) []*value {
	if v := o.get(name, jsontree.Array); v != nil {
		return v.Items
	}
	return nil
}

// words returns an array of distinct strings, each of which is valid as what.
func (o object) words(name, what string, valid func(string) bool) []string {
	var words []string
	seen := map[string]bool{}
	for _, v := range o.items(name) {
		switch {
		case v.Kind != jsontree.String:
			o.fail(v.At, "", "each item of `%s` must be a string, not %s", name, v.Kind)
		case valid != nil && !valid(v.Text):
			o.fail(v.At, "", "%s cannot be %s", printable.Quote(v.Text), what)
		case seen[v.Text]:
			o.fail(v.At, "remove one", "%s stands twice in `%s`", printable.Quote(v.Text), name)
		default:
			words, seen[v.Text] = append(words, v.Text), true
		}
	}
	return words
}
