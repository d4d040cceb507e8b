package layered

import (
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// value reads the text of one mention of f. The result is absent if it is bad.
func (l *loader) value(d dialect, f *model.Field, w word) model.Value {
	switch {
	case f.Kind == model.Unknown:
		return listOf(model.Scalar(w.String()))
	case !f.List:
		return l.item(d, f, w)
	case f.Nests() || f.Kind == model.Map || f.HoldsPipeline:
		return l.asInSpec(f, w) // these items hold commas of their own
	case w.String() == "" && !d.emptyItem:
		return listOf()
	}
	var items []model.Value
	for piece := range w.split(",") {
		items = append(items, l.item(d, f, piece))
	}
	return listOf(items...)
}

// listOf returns a list, which is absent if any item is.
func listOf(items ...model.Value) model.Value {
	for _, item := range items {
		if !item.Present {
			return model.Value{}
		}
	}
	return model.Value{Present: true, Items: items}
}

// bare returns the value of a switch that stands alone; text is "true" or "false".
func bare(f *model.Field, text string) model.Value {
	if f.List {
		return listOf(model.Scalar(text))
	}
	return model.Scalar(text)
}

// item reads a value that is no list, or one item of a list.
func (l *loader) item(d dialect, f *model.Field, w word) model.Value {
	switch {
	case f.Nests() || f.Kind == model.String || f.Kind == model.Enum:
		// A string is taken as it stands, but the resolver knows its odd characters and pipelines.
		if takesAnyText(f) && !d.quoting {
			w.lintBlanks(f)
		}
		one := *f
		one.List = false
		return l.asInSpec(&one, w)
	case f.Kind == model.Map:
		return stringMap(f, w)
	}
	return d.scalar(f, w)
}

// stringMap reads key=value entries between commas, with no quoting or trimming.
func stringMap(f *model.Field, w word) model.Value {
	var entries model.MapEntries
	if w.String() == "" {
		return entries.Value()
	}
	for entry := range w.split(",") {
		if problem := entries.AddText(f, entry.String()); problem != nil {
			entry.add(*problem)
		} else {
			entry.lintBlanks(f)
		}
	}
	return entries.Value()
}

// asInSpec has the resolver read a value.
func (l *loader) asInSpec(f *model.Field, w word) model.Value {
	inner := &report.List{Source: w.String()}
	v := l.resolver(inner).Value(l.entry, f)
	move := func(d diag.Diagnostic) {
		// The value may stand inside quotes, of JSON or of a variable, which an edit must not end.
		w.Inside(origin.Without(`"'\`)).Place(&d)
		w.in.Add(report.Span{Start: d.Start.Offset, End: d.End.Offset}, d)
	}
	problems := diagnosticsOf(inner.Finish(move))
	for _, d := range problems {
		move(d)
	}
	if problems != nil {
		return model.Value{}
	}
	return v
}
