package llvm

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// text returns nodes as opt reads them.
func text(nodes []*model.Node) (string, error) {
	if len(nodes) == 1 && nodes[0].Anchor && len(nodes[0].Children) == 0 {
		return "", nil // Prefix and Expand leave an anchor where nothing is to run
	}
	var out strings.Builder
	if err := write(&out, nodes); err != nil {
		return "", err
	}
	return out.String(), nil
}

func write(out *strings.Builder, nodes []*model.Node) error {
	for i, node := range nodes {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(node.Name)
		out.WriteString(node.Groups)
		switch {
		case node.Anchor:
			out.WriteByte('(')
			if err := write(out, node.Children); err != nil {
				return err
			}
			out.WriteByte(')')
		case node.Entry != nil:
			group, err := groupOf(node.Entry.Schema, node.Values)
			if err != nil {
				return err
			}
			out.WriteString(group)
		}
	}
	return nil
}

// groupOf returns the parameters that are given, with their brackets, or "" if
// there are none.
func groupOf(schema *model.Schema, values []model.Value) (string, error) {
	var words []string
	for i, f := range schema.Fields {
		if values[i].Equal(f.Default) || isUnsaid(f, values[i]) {
			continue
		}
		items := f.Each(values[i])
		if f.Nests() || f.Kind == model.Map || f.Kind == model.Unknown || len(items) == 0 {
			return "", report.Fail(report.Unprintable, "a parameter is a bool, a number, a string, or several of one of these",
				"opt's text has no way to write the value of `%s`", f.Name)
		}
		for _, item := range items {
			word := Spell(f, item.Text)
			if !canCarry(word) {
				return "", report.Fail(report.Unprintable, "it has no quotes, so avoid `,;()`, ` //` and line breaks",
					"opt's text has no way to write %s", printable.Quote(item.Text))
			}
			words = append(words, word)
		}
	}
	if words == nil {
		return "", nil
	}
	return "<" + strings.Join(words, ";") + ">", nil
}

// Spell returns the parameter that gives a field a value, which is canonical text.
func Spell(f *model.Field, value string) string {
	if f.SignBit {
		value = spellSignBit(value)
	}
	switch {
	case f.Bare:
		return value
	case f.Kind != model.Bool:
		return f.Name + "=" + value
	case value == "true":
		return f.Name
	}
	return "no-" + f.Name
}

// canCarry reports whether a word reads back as one parameter, and as itself.
func canCarry(word string) bool {
	if word == "" || strings.ContainsAny(word, ",;()\x00") || skipLayout(word, 0) > 0 {
		return false
	}
	return endOfWord(word, 0) == len(strings.TrimRight(word, " \t"))
}
