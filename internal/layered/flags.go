package layered

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// mention is one flag, as "--name" or "--name=value".
type mention struct {
	typed    word // the dashes and the name
	name     word
	value    word
	hasValue bool

	// The flag's place on a command line. The scanner is nil in a flag file or variable.
	scanner *cmdline.Scanner
	args    []word
	inFile  bool
}

// mentionOf returns w, which is that flag, taken apart.
func mentionOf(w word, flag cmdline.Flag) mention {
	typed := w.slice(0, flag.NameOffset+len(flag.Name))
	return mention{typed: typed, name: typed.from(flag.NameOffset), value: w.from(flag.ValueOffset), hasValue: flag.HasValue}
}

// walkArgs calls read with each flag, and keeps and returns the other words.
func (l *loader) walkArgs(args []word, read func(mention)) (others []word) {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.String()
	}
	separated := false
	for scanner := cmdline.NewScanner(texts); scanner.Scan(); {
		arg := args[scanner.Arg().Index]
		switch scanner.Arg().Role {
		case cmdline.Separator:
			separated = true
		case cmdline.Input:
			if !separated {
				l.lintArgument(arg)
			}
			others = append(others, arg)
		default:
			flag, _ := cmdline.SplitFlag(arg.String())
			m := mentionOf(arg, flag)
			m.scanner = scanner
			m.args = args
			read(m)
		}
	}
	for _, arg := range others {
		l.args = append(l.args, arg.String())
	}
	return others
}

// otherDashes are what word processors make of `-` and `--`.
const otherDashes = "\u2010\u2011\u2013\u2014\u2212"

// lintArgument catches a flag whose dashes a word processor has replaced.
func (l *loader) lintArgument(arg word) {
	name, _, _ := strings.Cut(strings.TrimLeft(arg.String(), otherDashes), "=")
	if !strings.HasPrefix(arg.String(), name) && l.entry.Lookup(strings.TrimLeft(name, "-")) != nil {
		arg.errorf(report.BadFlag, "%s starts with a typographic dash", arg.quoted()).Hint = "type `--` in its place"
	}
}

// needValue makes sure that m has a value, if need be by taking the next argument.
func (m *mention) needValue() bool {
	if !m.hasValue && m.scanner != nil {
		flag := m.scanner.NeedValue(m.scanner.Arg())
		m.value = m.args[flag.ValueIndex]
		m.hasValue = !flag.Unfinished
	}
	if !m.hasValue {
		m.typed.errorf(report.BadValue, "%s needs a value", m.typed.quoted()).Hint = "write `--" + m.name.String() + "=VALUE`"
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
	if m.scanner == nil || m.scanner.Arg().Index+1 == len(m.args) {
		return
	}
	if next := m.args[m.scanner.Arg().Index+1]; slices.Contains(plainDialect.no, strings.ToLower(next.String())) {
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
	d.Option = m.name.String()
	first, _, spaced := strings.Cut(strings.ReplaceAll(m.name.String(), "\t", " "), " ")
	negated, isNegated := strings.CutPrefix(m.name.String(), "no")
	f := l.entry.Lookup(strings.TrimLeft(negated, "-_"))
	switch {
	case spaced && (l.entry.Lookup(first) != nil || slices.Contains(others, first)):
		d.Hint = "write `--" + first + "` or `--" + first + "=VALUE`, with no white space and nothing after it"
	case isNegated && f != nil && f.Kind == model.Bool:
		d.Hint = "write `--" + f.Name + "=false`"
	case isNegated && f != nil:
		d.Hint = "`" + f.Name + "` is no switch; its type is " + f.Type()
	default:
		d.Hint = suggest.Hint(m.name.String(), append(l.entry.Names(), others...), l.entry.UnknownOptionHint(m.name.String()))
	}
}
