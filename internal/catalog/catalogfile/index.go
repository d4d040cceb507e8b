package catalogfile

import (
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// Index returns the table of a text that Encode wrote and nobody has edited. It
// goes by Encode's layout to find the entries, and decodes each on first use.
// Any other text is a bug in this module, and panics.
func Index(text string) *Table {
	head, body, _ := strings.Cut(text, passesStart)
	passes, pipelines, _ := strings.Cut(body, pipelinesStart)
	pipelines, flags, _ := strings.Cut(pipelines, flagsStart)
	t, err := Decode(head+passesStart+"]}", "built-in catalog")
	if err != nil {
		panic(err)
	}
	t.index(passes, false)
	t.index(pipelines, true)
	t.sort()
	t.flags = sync.OnceValue(func() []string { // no name needs an escape
		return strings.FieldsFunc(flags, func(r rune) bool { return strings.ContainsRune("\n \",]}", r) })
	})
	return t
}

func (t *Table) index(list string, pipeline bool) {
	sources := strings.Split(list, entryStart)[1:]
	slots := make([]slot, len(sources))
	for i, source := range sources {
		s := &slots[i]
		s.name, _, _ = strings.Cut(source[1:], `"`)
		s.source, s.pipeline = source, pipeline
		t.slots = append(t.slots, s)
	}
}

// decodeTrusted decodes the entry whose text, after entryStart, begins source.
func decodeTrusted(source string, pipeline bool) *model.Entry {
	d := decoder{list: report.List{File: "built-in catalog", Source: entryStart + source}}
	e := d.entry(jsontree.First(d.list.Source), pipeline)
	if err := d.list.Finish(nil); err != nil {
		panic(err)
	}
	return e
}
