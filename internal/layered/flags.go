package layered

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
)

// mention is one flag, as "--name" or "--name=value".
type mention struct {
	typed    word // the dashes and the name
	name     word
	value    word
	hasValue bool

	following *[]word // the arguments after it; nil in a flag file
}

// splitFlag takes a word that starts with a dash apart.
func splitFlag(w word) mention {
	typed, value, hasValue := w.cut('=')
	dashes := 1
	if strings.HasPrefix(typed.text, "--") {
		dashes = 2
	}
	return mention{typed: typed, name: typed.from(dashes), value: value, hasValue: hasValue}
}

// walkArgs calls read with each flag, and keeps and returns the other words.
func (l *loader) walkArgs(args []word, read func(mention)) (others []word) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg.text == "--":
			others, args = append(others, args...), nil
		case len(arg.text) > 1 && arg.text[0] == '-':
			m := splitFlag(arg)
			m.following = &args
			read(m)
		default:
			l.lintArgument(arg)
			others = append(others, arg)
		}
	}
	for _, arg := range others {
		l.args = append(l.args, arg.text)
	}
	return others
}

// otherDashes are what word processors make of `-` and `--`.
const otherDashes = "\u2010\u2011\u2013\u2014\u2212"

// lintArgument catches a flag whose dashes a word processor has replaced.
func (l *loader) lintArgument(arg word) {
	name, _, _ := strings.Cut(strings.TrimLeft(arg.text, otherDashes), "=")
	if !strings.HasPrefix(arg.text, name) && l.entry.Lookup(strings.TrimLeft(name, "-")) != nil {
		arg.errorf(report.BadFlag, "%s starts with a typographic dash", arg.quoted()).Hint = "type `--` in its place"
	}
}

// needValue makes sure that m has a value, if need be by taking the next argument.
func (m *mention) needValue() bool {
	if !m.hasValue && m.following != nil && len(*m.following) > 0 {
		m.value, *m.following, m.hasValue = (*m.following)[0], (*m.following)[1:], true
	}
	if !m.hasValue {
		m.typed.errorf(report.BadValue, "%s needs a value", m.typed.quoted()).Hint = "write `--" + m.name.text + "=VALUE`"
	}
	return m.hasValue
}

// giveFlag applies m, which names f. Of two values the last wins without a word,
// because that is how people override a script's flags.
func (l *loader) giveFlag(d dialect, f *model.Field, m mention) {
	if f.Kind == model.Bool && !m.hasValue {
		m.lintLooseValue(f)
		l.give(f, m.typed, bare(f, "true"))
	} else if m.needValue() {
		if v := l.value(d, f, m.value); v.Present {
			l.give(f, m.typed, v)
		}
	}
}

func (m *mention) lintLooseValue(f *model.Field) {
	if m.following == nil || len(*m.following) == 0 {
		return
	}
	if next := (*m.following)[0]; slices.Contains(plainDialect.no, strings.ToLower(next.text)) {
		d := next.warnf(report.Spacing, "%s is an argument of its own, so `%s` is true", next.quoted(), f.Name)
		d.Option, d.Hint = f.Name, "write `--"+f.Name+"=false`"
	}
}

// unknownFlag reports m; others are flags that the dialect has besides the options.
func (l *loader) unknownFlag(m mention, others []string) {
	d := m.typed.errorf(report.UnknownOption, "unknown flag %s", m.typed.quoted())
	if !m.typed.in.Kept(d) {
		return
	}
	d.Option = m.name.text
	first, _, spaced := strings.Cut(strings.ReplaceAll(m.name.text, "\t", " "), " ")
	negated, isNegated := strings.CutPrefix(m.name.text, "no")
	f := l.entry.Lookup(strings.TrimLeft(negated, "-_"))
	switch {
	case spaced && (l.entry.Lookup(first) != nil || slices.Contains(others, first)):
		d.Hint = "write `--" + first + "` or `--" + first + "=VALUE`, with no white space and nothing after it"
	case isNegated && f != nil && f.Kind == model.Bool:
		d.Hint = "write `--" + f.Name + "=false`"
	case isNegated && f != nil:
		d.Hint = "`" + f.Name + "` is no switch; its type is " + f.Type()
	default:
		d.Hint = suggest.Hint(m.name.text, append(l.entry.Names(), others...), l.entry.UnknownOptionHint(m.name.text))
	}
}
