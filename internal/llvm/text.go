package llvm

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// Text returns nodes as opt reads them.
func Text(nodes []*model.Node) (string, error) {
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
		if values[i].Equal(f.Default) {
			continue
		}
		items := f.Each(values[i])
		if f.Nests() || f.Kind == model.Map || f.Kind == model.Unknown || len(items) == 0 {
			return "", report.Fail(report.Unprintable, "a parameter is a bool, a number, a string, or several of one of these",
				"opt's text has no way to write the value of `%s`", f.Name)
		}
		for _, item := range items {
			if !canCarry(item.Text) {
				return "", report.Fail(report.Unprintable, "it has no quotes, so avoid `,;(){}<>`, quote marks, ` //` and control characters",
					"opt's text has no way to write %s", printable.Quote(item.Text))
			}
			words = append(words, Spell(f, item.Text))
		}
	}
	if words == nil {
		return "", nil
	}
	return "<" + strings.Join(words, ";") + ">", nil
}

// Spell returns the parameter that gives a field a value, which is canonical text.
func Spell(f *model.Field, value string) string {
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

// canCarry reports whether both opt and the grammar read a value back as it is.
func canCarry(value string) bool {
	if strings.Contains(value, " //") || strings.Count(value, `"`)%2 != 0 {
		return false
	}
	return !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || strings.ContainsRune(",;(){}<>", r) })
}
