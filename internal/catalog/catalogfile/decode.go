package catalogfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Decode checks all of text, the contents of the named file, and returns its
// table. The error is a *diag.Error.
func Decode(text, file string) (*Table, error) {
	d := decoder{list: report.List{File: file, Source: text}}
	var t *Table
	if root := d.tree(); root != nil && d.knownFormat(root) {
		t = d.catalog(root)
	}
	if err := d.list.Finish(nil); err != nil {
		return nil, err
	}
	return t, nil
}

const importHint = "`pipeopt catalog import TOOL` writes one"

// knownFormat comes before all other checks, which a newer format would fail.
func (d *decoder) knownFormat(root *value) bool {
	for key, v := range root.Members() {
		if key.Text != "format" {
			continue
		}
		switch format, err := strconv.ParseInt(v.Text, 10, 64); {
		case err != nil || v.Kind != jsontree.Number || format < 1:
			d.fail(v.At, "write `\"format\": "+strconv.Itoa(Format)+"`", "`format` must be a whole number above 0")
		case format > Format:
			d.fail(v.At, "upgrade pipeopt, or import the tool again with this one",
				"the catalog has format %d, which is newer than this pipeopt's format %d", format, Format)
		default:
			return true
		}
		return false
	}
	d.fail(root.At, importHint, "this is not a catalog: it has no field `format`")
	return false
}

func (d *decoder) catalog(root *value) *Table {
	o, _ := d.object(root, "a catalog", "format", "tool", "program", "language", "rules", "incomplete", "closed",
		"dialects", "operations", "passes", "pipelines", "flags", "words")
	flags := o.toolFlags()
	t := &Table{header: o.header(), flags: func() map[string]cmdline.Kind { return flags }, aliases: map[string]string{}}
	t.patterns = slices.DeleteFunc(slices.Clone(t.header.Words), func(word string) bool { return !strings.Contains(word, "*") })
	d.language = t.header.Language
	seen := map[string]bool{}
	for _, list := range []string{"passes", "pipelines"} {
		for _, v := range o.items(list) {
			e := d.entry(v, list == "pipelines")
			if e == nil {
				continue
			}
			for _, name := range append([]string{e.Name}, e.Aliases...) {
				if seen[name] {
					d.fail(v.At, "remove one", "there are two entries named %s", printable.Quote(name))
				}
				seen[name] = true
			}
			for _, alias := range e.Aliases {
				t.aliases[alias] = e.Name
			}
			t.slots = append(t.slots, &slot{name: e.Name, entry: e})
		}
	}
	t.sort()
	return t
}

func (o object) header() Header {
	h := Header{
		Program:    o.text("program"),
		Language:   o.languageName(),
		Incomplete: o.flag("incomplete") || o.flag("closed"),
		Closed:     o.flag("closed"),
		Words:      o.words("words", "a name or a pattern", IsWord),
		Operations: o.words("operations", "the name of an operation", syntax.IsOperation),
		Dialects:   o.words("dialects", "the name of a dialect", syntax.IsOperation),
	}
	slices.Sort(h.Dialects)
	slices.Sort(h.Words)
	if tool := o.need("tool", jsontree.String); tool != nil {
		h.Tool = tool.Text
		if h.Tool == "" {
			o.fail(tool.At, "give the tool's version, which enters every key", "`tool` is empty")
		}
	}
	if !formatOf(h.Language).hasRules {
		return h
	}
	h.Rules = syntax.RulesOfVersion(h.Tool)
	if stated := o.get("rules", jsontree.String); stated != nil {
		var known bool
		h.Rules, known = syntax.RulesNamed(stated.Text)
		if !known {
			o.fail(stated.At, "the rules are "+strings.Join(syntax.RulesNames(), ", ")+"; each holds until the next",
				"there are no rules named %s", printable.Quote(stated.Text))
		}
	}
	return h
}

var flagKindNames = []string{cmdline.Unsure: "unknown", cmdline.Switch: "switch", cmdline.Valued: "value", cmdline.Prefix: "prefix"}

// toolFlags reads `flags`: an object from names to kinds, or an array of names alone.
func (o object) toolFlags() map[string]cmdline.Kind {
	flags := map[string]cmdline.Kind{}
	given := o.fields["flags"]
	if given == nil || given.Kind != jsontree.Object {
		for _, name := range o.words("flags", "the name of a flag", syntax.IsName) {
			flags[name] = cmdline.Unsure
		}
		return flags
	}
	for name, kindName := range given.Members() {
		kind := slices.Index(flagKindNames, kindName.Text)
		_, repeated := flags[name.Text]
		switch {
		case !syntax.IsName(name.Text):
			o.fail(name.At, "", "%s cannot be the name of a flag", printable.Quote(name.Text))
		case repeated:
			o.fail(name.At, "remove one", "%s stands twice in `flags`", printable.Quote(name.Text))
		case kind < 0:
			o.fail(kindName.At, "the kinds are "+strings.Join(flagKindNames, ", "), "this is no kind of flag")
		default:
			flags[name.Text] = cmdline.Kind(kind)
		}
	}
	return flags
}

// name returns the object's name, or "" after an error.
func (o object) name(isName func(string) bool) string {
	v := o.need("name", jsontree.String)
	if v == nil {
		return ""
	}
	if !isName(v.Text) {
		o.fail(v.At, "a name has letters, digits and `_.$-+:`, and no `-` in front",
			"%s cannot be the name of %s", printable.Quote(v.Text), o.what)
		return ""
	}
	return v.Text
}

// entry returns an entry that is not sealed yet, or nil after an error.
func (d *decoder) entry(v *value, pipeline bool) *model.Entry {
	what := "a pass"
	if pipeline {
		what = "a pipeline"
	}
	fromGo := saysFromGo(v)
	shape := d.shapeOf(fromGo)
	o, ok := d.object(v, what, shape.entryFields...)
	if !ok {
		return nil
	}
	e := &model.Entry{
		Name:          o.name(shape.isName),
		Pipeline:      pipeline,
		FromGo:        o.flag("from_go"),
		Anchor:        o.text("anchor"),
		Aliases:       o.words("aliases", "the name of "+what, syntax.IsName),
		Version:       o.text("version"),
		Deprecated:    o.text("deprecated"),
		Help:          o.text("help"),
		NoFlagForm:    o.flag("no_flag_form"),
		Unschedulable: o.words("unschedulable", "the name of an operation", syntax.IsOperation),
		Schema:        o.schema(fromGo, 0),
	}
	if e.Anchor != "" && !syntax.IsOperation(e.Anchor) {
		d.fail(o.fields["anchor"].At, "write it like `func.func`", "%s cannot be the name of an operation", printable.Quote(e.Anchor))
	}
	if shape.finishEntry != nil {
		shape.finishEntry(o, e)
	}
	if e.Schema == nil || e.Name == "" {
		return nil
	}
	return e
}

// saysFromGo looks ahead for the field that decides which others an entry may have.
func saysFromGo(entry *value) bool {
	for key, v := range entry.Members() {
		if key.Text == "from_go" {
			return v.Kind == jsontree.Bool && v.Text == "true"
		}
	}
	return false
}
