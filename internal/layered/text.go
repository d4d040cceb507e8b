package layered

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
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
		// This lexer only finds where things stand; the resolver does the reporting.
		lexer := syntax.Lexer{Source: whole.String(), Report: &report.List{}}
		lexer.Spec(whole.Span(), 0)
		var values []model.Value
		if l.isElement(whole.String(), lexer.Tokens) {
			values = l.reader.ReadElement(l.entry, whole.in)
		} else {
			values, lexer.Tokens = l.reader.ReadOptions(l.entry, whole.Span(), whole.in), nil
			lexer.Options(whole.Span())
		}
		keys := map[*model.Field]report.Span{}
		for _, t := range lexer.Tokens {
			if t.Kind == syntax.Option {
				key := syntax.Unwrap(whole.String(), t.Key())
				keys[l.entry.Lookup(key.In(whole.String()))] = key
			}
		}
		for i, f := range l.entry.Fields {
			if values[i].Given {
				l.give(f, whole.slice(keys[f].Start, keys[f].End), values[i])
			}
		}
	})
}

// isElement tells "name{a=1}" and "name" from "a=1" and "a".
func (l *loader) isElement(text string, tokens []syntax.Token) bool {
	if len(tokens) == 0 || tokens[0].Kind != syntax.Name {
		return false
	}
	name := tokens[0].In(text)
	if len(tokens) > 1 && (tokens[1].Kind == syntax.Open || tokens[1].Kind == syntax.LParen) {
		return syntax.IsName(name)
	}
	return l.entry.Lookup(name) == nil && (name == l.entry.Name || slices.Contains(l.entry.Aliases, name))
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
