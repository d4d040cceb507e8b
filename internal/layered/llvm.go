package layered

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// LLVM reads flags as llvm::cl does. Its fields name options; see config.LLVM.
type LLVM struct{ ValueFlags, Unsplit []string }

// Flags reads args. They continue those of an EnvFlags, so a list given in both appends.
func (c LLVM) Flags(args []string) Source {
	args = slices.Clone(args)
	return source{layer: LayerFlag, read: func(l *loader) {
		for i := range l.places {
			l.places[i].open = l.places[i].inFlagsVariable
		}
		c.read(l, l.openArgs(args))
	}}
}

// EnvFlags reads the flags in a variable, if that is set.
func (c LLVM) EnvFlags(variable string) Source {
	return source{layer: LayerEnv, read: func(l *loader) {
		line, _ := l.openVariable(variable)
		c.read(l, tokens(line))
		for i, at := range l.places {
			if at.name.in == line.in {
				l.places[i].inFlagsVariable = true
			}
		}
	}}
}

func (c LLVM) read(l *loader, args []word) {
	owners, words, ok := c.valueFlags(l)
	if !ok {
		return
	}
	others := l.walkArgs(args, func(m mention) {
		f, owner := m.name.lookup(l.entry.Schema), owners[m.name.String()]
		switch {
		case f != nil && f.List && f.Kind != model.Bool && slices.Contains(c.Unsplit, f.Name):
			if m.needValue() {
				l.give(f, m.typed, listOf(l.item(llvmDialect, f, m.value)))
			}
		case f != nil:
			l.giveFlag(llvmDialect, f, m)
		case owner == nil:
			l.unknownFlag(m, words)
		case m.hasValue:
			m.value.errorf(report.BadValue, "%s takes no value", m.typed.quoted()).Hint = "it is itself a value of `" + owner.Name + "`"
		default:
			l.give(owner, m.typed, l.value(llvmDialect, owner, m.name))
		}
	})
	// llvm::cl would read more flags from such a file, so to pass it over would give a wrong key.
	for _, arg := range others {
		if strings.HasPrefix(arg.String(), "@") {
			arg.errorf(report.BadFlag, "response files such as %s are not read", arg.quoted()).Hint = "give its flags directly"
		}
	}
}

// valueFlags returns the enum that each word of ValueFlags belongs to, and the
// words. It fails the load if c does not suit the options.
func (c LLVM) valueFlags(l *loader) (owners map[string]*model.Field, words []string, ok bool) {
	unfit := func(why, name string) {
		l.failure = report.Fail(report.BadConfig, "mend the config.LLVM", "for `%s`, `%s` %s", l.entry.Name, name, why)
	}
	for _, name := range c.Unsplit {
		if f := l.entry.Lookup(name); f == nil || !f.List || f.Name != name {
			unfit("is in Unsplit, but is not the name of a list", name)
		}
	}
	owners = map[string]*model.Field{}
	for _, name := range c.ValueFlags {
		f := l.entry.Lookup(name)
		if f == nil || f.Kind != model.Enum {
			unfit("is in ValueFlags, but is not the name of an enum", name)
			continue
		}
		for _, word := range f.Enum {
			if owners[word] != nil || l.entry.Lookup(word) != nil {
				unfit("would be the name of two flags", word)
			}
			owners[word], words = f, append(words, word)
		}
	}
	return owners, words, l.failure == nil
}

// tokens splits the value of a variable into arguments.
func tokens(line word) []word {
	var words []word
	for _, token := range cmdline.Tokenize(line.String()) {
		w := line.slice(token.Start, token.End)
		if token.OpenQuote != 0 {
			w.errorf(report.Unclosed, "a `%c` is never closed", token.OpenQuote).Hint = "close it, or put a backslash before it"
			break
		}
		words = append(words, w.meaning(token.Text))
	}
	return words
}
