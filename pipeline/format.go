package pipeline

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Format lays a spec out with one element a line and a final newline. It needs no
// registry, and keeps comments, order, spelling, brackets and the key.
func Format(text string, with ...ParseOption) (string, error) {
	return format(text, with, func(lexed *syntax.Lexer) (string, bool) {
		return syntax.Layout(lexed.Source, lexed.Tokens, lexed.Comments)
	})
}

// FormatOneLine removes a spec's comments and layout, and changes nothing else.
// The result suits LLVM's opt, which takes no white space.
func FormatOneLine(text string, with ...ParseOption) (string, error) {
	return format(text, with, func(lexed *syntax.Lexer) (string, bool) {
		return syntax.Join(lexed.Source, syntax.WithoutTrailingCommas(lexed.Tokens)), true
	})
}

func format(text string, with []ParseOption, layout func(*syntax.Lexer) (string, bool)) (string, error) {
	r := newResolver(text, nil, with)
	in, ok := r.whole()
	if !ok {
		return "", r.finish()
	}
	lexed, elements := r.syntaxOf(in, 0, false)
	if elements == nil {
		return "", r.finish()
	}
	if r.anchor != "" && r.outerAnchor(elements) != r.anchor {
		return format(r.anchor+"(\n"+in.In(text)+"\n)", append(slices.Clip(with), Anchor("")), layout)
	}
	r.checkOuterAnchor(elements)
	formatted, fits := layout(lexed)
	if !fits {
		r.list.Errorf(report.Nowhere, report.Limit, "laid out, the spec would be larger than the limit of %d MiB", syntax.MaxSize>>20).Hint =
			"keep it on one line"
	} else if !sameTokens(lexed, formatted) {
		r.list.Errorf(report.Nowhere, report.Unprintable, "another layout would change what a lone quote or brace means").Hint =
			"put quotes or braces around the value that holds it"
	}
	if err := r.finish(); err != nil {
		return "", err
	}
	return formatted, nil
}

func sameTokens(before *syntax.Lexer, text string) bool {
	after := syntax.Lexer{Source: text, Report: &report.List{}, Tokens: make([]syntax.Token, 0, len(before.Tokens))}
	return after.Spec(syntax.Whole(text), 0) &&
		slices.EqualFunc(syntax.WithoutTrailingCommas(before.Tokens), after.Tokens, func(a, b syntax.Token) bool {
			return a.In(before.Source) == b.In(text)
		})
}
