// Package canon prints resolved pipelines as canonical text.
package canon

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Nodes returns the canonical text of a list of elements.
func Nodes(nodes []*model.Node) (string, error) {
	var out strings.Builder
	if err := write(&out, nodes); err != nil {
		return "", err
	}
	return out.String(), nil
}

func write(out *strings.Builder, nodes []*model.Node) error {
	for i, n := range nodes {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(n.Name)
		out.WriteString(n.Groups)
		if n.Anchor {
			out.WriteByte('(')
			if err := write(out, n.Children); err != nil {
				return err
			}
			out.WriteByte(')')
		} else if n.Entry != nil {
			text, err := options(n.Entry.Schema, n.Values)
			if err != nil {
				return err
			}
			if strings.IndexByte(text, 0) >= 0 {
				return unprintable(text, "no command line can carry a NUL byte")
			}
			if !syntax.Balanced(text) {
				return unprintable(text, "braces must balance, even inside quotes")
			}
			if text != "" {
				out.WriteString("{" + text + "}")
			}
		}
	}
	return nil
}

func unprintable(text, why string) error {
	return report.Fail(report.Unprintable, why, "pipeline text has no way to write %s", printable.Quote(text))
}

const noEscapes = "it has no escapes and trims every value, so avoid outer white space and lone quotes or brackets"

// whyNot says what keeps a value from being written under the rules.
func whyNot(rules syntax.Rules) string {
	switch rules {
	case syntax.MLIR19:
		return "MLIR 19 takes the items of a list as they stand, so none can hold a comma or a lone quote or bracket; and it trims every value"
	case syntax.MLIR16:
		return "MLIR 18 and earlier keep quotes and braces in a value, so nothing protects a space, a comma in an item, or a lone quote or bracket"
	case syntax.UnknownRules:
		return "releases of MLIR would read it differently; import the tool again, or set `rules` in its catalog"
	}
	return noEscapes
}

// Spell returns the text of a value as it stands after the `=`. See [syntax.Protect].
func Spell(f *model.Field, text string) (spelling string, tight, ok bool) {
	spelling, tight, ok = f.ValueRules.Protect(text, syntax.AsValue, f.List || f.Nests() || f.Kind == model.Map)
	if f.ValueRules == syntax.UnknownRules && !syntax.Portable(spelling, f.IsText()) {
		return "", false, false
	}
	return spelling, tight, ok
}

// options returns the options that differ from their defaults, without brackets.
func options(schema *model.Schema, values []model.Value) (string, error) {
	var words []string
	allTight := true
	for i, f := range schema.Fields {
		if values[i].Equal(f.Default) {
			continue
		}
		occurrences := values[i : i+1]
		if f.Kind == model.Unknown {
			occurrences = values[i].Items
		}
		for _, v := range occurrences {
			if !v.Present {
				words = append(words, f.Name)
				continue
			}
			text, err := Value(f, v)
			if err != nil {
				return "", err
			}
			spelling, tight, ok := Spell(f, text)
			if !ok {
				return "", unprintable(text, whyNot(f.ValueRules))
			}
			words, allTight = append(words, f.Name+"="+spelling), allTight && tight
		}
	}
	text := strings.Join(words, " ")
	if !allTight && !syntax.SplitsInto(words) {
		return "", unprintable(text, noEscapes)
	}
	return text, nil
}

// Value returns the text of a present value, without the quotes or braces that
// it may need after a `=`.
func Value(f *model.Field, v model.Value) (string, error) {
	if !f.List || f.Kind == model.Unknown {
		return item(f, v)
	}
	if len(v.Items) == 0 && !f.ValueRules.HasEmptyList() {
		return "", report.Fail(report.Unprintable, "leave the option out",
			"pipeline text has no way to write the empty list `%s` for a release before MLIR 20", f.Name)
	}
	items := make([]string, len(v.Items))
	for i, each := range v.Items {
		var err error
		if items[i], err = item(f, each); err != nil {
			return "", err
		}
	}
	text, err := list(f.ValueRules, items, f.Nests() || f.Kind == model.Map)
	if err == nil && f.ValueRules == syntax.UnknownRules && !syntax.PortableList(text) {
		return "", unprintable(text, whyNot(f.ValueRules))
	}
	return text, err
}

func item(f *model.Field, v model.Value) (string, error) {
	switch f.Kind {
	case model.Struct:
		return options(f.Struct, v.Items)
	case model.Pipeline:
		return Nodes(v.Nodes)
	case model.Map:
		var entries []string
		for i := 0; i < len(v.Items); i += 2 {
			if strings.Contains(v.Items[i].Text, "=") {
				return "", unprintable(v.Items[i].Text, "a map's key cannot hold `=`")
			}
			entries = append(entries, v.Items[i].Text+"="+v.Items[i+1].Text)
		}
		return list(f.ValueRules, entries, false)
	}
	return v.Text, nil
}

func list(rules syntax.Rules, items []string, braces bool) (string, error) {
	for i, text := range items {
		place := syntax.AsItem
		if i == len(items)-1 {
			place = syntax.AsLastItem
		}
		var ok bool
		if items[i], _, ok = rules.Protect(text, place, braces); !ok {
			return "", unprintable(text, whyNot(rules))
		}
	}
	return strings.Join(items, ","), nil
}
