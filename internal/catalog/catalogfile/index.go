package catalogfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// The landmarks of Encode's layout, by which Index finds its way. No string can
// hold one, since each has a newline.
const (
	passesStart    = "\n  \"passes\": ["
	pipelinesStart = "\n  \"pipelines\": ["
	flagsStart     = "\n  \"flags\": {"
	entryStart     = "\n    {\"name\": "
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
	t.flags = sync.OnceValue(func() map[string]cmdline.Kind { return indexFlags(flags) })
	return t
}

// indexFlags reads lines like `"name": "kind",`. No name needs an escape.
func indexFlags(lines string) map[string]cmdline.Kind {
	quoted := strings.Split(lines, `"`)[1:]
	flags := make(map[string]cmdline.Kind, len(quoted)/4)
	for line := range slices.Chunk(quoted, 4) {
		flags[line[0]] = cmdline.Kind(slices.Index(flagKindNames, line[2]))
	}
	return flags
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
func decodeTrusted(source string, pipeline bool, language string) *model.Entry {
	d := decoder{list: report.List{File: "built-in catalog", Source: entryStart + source}, language: language}
	e := d.entry(jsontree.First(d.list.Source), pipeline)
	if err := d.list.Finish(nil); err != nil {
		panic(err)
	}
	return e
}
