package layered

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Settings reads "key:value, key:value".
func Settings(text string) Source {
	return textSource("<settings>", text, func(l *loader, whole word) {
		if whole.String() == "" {
			return
		}
		pairs := strings.TrimSuffix(whole.trimRight().String(), ",")
		for pair := range whole.slice(0, len(pairs)).split(",") {
			l.setting(pair.trim())
		}
	})
}

func (l *loader) setting(pair word) {
	key, value, ok := pair.cut(":")
	if !ok {
		if pair.String() == "" {
			pair.errorf(report.Syntax, "a setting is empty").Hint = "write `key:value`, with one comma between two of them"
		} else {
			pair.errorf(report.Syntax, "the setting %s has no colon", pair.quoted()).Hint =
				"write `key:value`; a value cannot hold a comma, so repeat the key for a list"
		}
		return
	}
	key, value = key.trim(), value.trim()
	if f := key.need(l.entry.Schema); f != nil {
		value.lintQuotes(f)
		if v := l.value(plainDialect, f, value); v.Present {
			l.giveOnce(f, key, v)
		}
	}
}

// Spec reads one element, as "name{a=1 b=2}", or only what stands between its brackets.
func Spec(text string) Source {
	return textSource("<spec>", text, func(l *loader, whole word) {
		for _, mention := range l.resolver(whole.in).Options(l.entry) {
			l.give(mention.Field, whole.slice(mention.Key.Start, mention.Key.End), mention.Value)
		}
	})
}

// textSource warns where the text overrides a variable, which is easily forgotten.
func textSource(name, text string, read func(*loader, word)) Source {
	return source{layer: LayerSettings, read: func(l *loader) {
		values := slices.Clone(l.values)
		places := slices.Clone(l.places)
		read(l, l.open(name, strings.TrimPrefix(text, "\ufeff")))
		for _, old := range places {
			f := old.field
			if old.layer == LayerEnv && !values[f.Index].Equal(l.values[f.Index]) {
				d := l.placeOf(f).name.warnf(report.Overridden, "this overrides the value that %s gives `%s`", old.name.place(), f.Name)
				d.Option = f.Name
				d.Hint = "unset the variable, or remove this"
			}
		}
	}}
}
