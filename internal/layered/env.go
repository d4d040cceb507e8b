package layered

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
)

// Env reads a variable for each option: prefix, then its name in upper case.
func Env(prefix string) Source {
	return source{layer: LayerEnv, read: func(l *loader) {
		owners := map[string]*model.Field{}
		for _, f := range l.entry.Declared {
			l.readVariables(f, prefix, owners)
		}
		l.lintEnvironment(prefix, owners)
	}}
}

// variableName keeps letters and digits, since a shell can set no other names.
func variableName(prefix, option string) string {
	return prefix + strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(option))
}

// readVariables reads those of f, with the one of its own name last so that it wins.
func (l *loader) readVariables(f *model.Field, prefix string, owners map[string]*model.Field) {
	for _, name := range slices.Concat(f.OldNames, f.Aliases, []string{f.Name}) {
		variable := variableName(prefix, name)
		other := owners[variable]
		if other == f || name != f.Name && variable == variableName(prefix, f.Name) {
			continue
		}
		owners[variable] = f
		w, set := l.openVariable(variable)
		if !set {
			continue
		}
		if other != nil {
			w.errorf(report.BadConfig, "the variable stands for both `%s` and `%s`", other.Name, f.Name).Hint =
				"give those options in another way"
			continue
		}
		if d, due := f.Deprecation(name); due {
			w.add(d)
		}
		if v := l.value(plainDialect, f, w); v.Present {
			l.giveOnce(f, w, v)
		}
	}
}

func (l *loader) openVariable(name string) (value word, set bool) {
	text, set := os.LookupEnv(name)
	if !set {
		return word{}, false
	}
	return l.open("$"+name, text), true
}

// lintEnvironment warns of variables that are all but an option's. It cannot call
// the rest unknown, because the environment is shared.
func (l *loader) lintEnvironment(prefix string, owners map[string]*model.Field) {
	known := slices.Sorted(maps.Keys(owners))
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(entry, "=")
		if owners[name] != nil || !strings.HasPrefix(name, prefix) {
			continue
		}
		slips := min(2, len(name)/10)
		for _, meant := range known {
			if _, set := os.LookupEnv(meant); !set && suggest.Distance(name, meant, slips) <= slips {
				l.open("$"+name, "").in.Warnf(report.Nowhere, report.UnknownEnv, "the variable names no option, so it is not read").Hint =
					"did you mean `" + meant + "`?"
				break
			}
		}
	}
}
