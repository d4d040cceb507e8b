package layered

import (
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// maxIncludes bounds the files and variables that one command line draws in, as
// syntax.MaxSize does their bytes. Files that each name the next twice form no
// circle, and yet would take for ever.
const maxIncludes = 1000

// gflagsOwn are the flags that gflags itself has. An option of the same name wins.
var gflagsOwn = []string{"flagfile", "fromenv", "tryfromenv", "undefok"}

// GFlags reads args as gflags does. Sections of flag files are matched against program.
func GFlags(program string, args []string) Source {
	args = slices.Clone(args)
	return source{layer: LayerFlag, read: func(l *loader) {
		g := &gflags{loader: l, program: program, tolerated: map[string]bool{}}
		l.walkArgs(l.openArgs(args), g.flag)
		for _, m := range g.unknown {
			if !g.tolerated[m.name.String()] && !g.tolerated[strings.TrimPrefix(m.name.String(), "no")] {
				l.unknownFlag(m, gflagsOwn)
			}
		}
	}}
}

type gflags struct {
	*loader
	program string

	unknown   []mention       // judged at the end, since --undefok may follow them
	tolerated map[string]bool // by the last --undefok

	reading         []flagFile // outermost first
	includes, bytes int
	exhausted       bool // a limit has been passed, so nothing more is drawn in
}

func (g *gflags) flag(m mention) {
	if f := g.field(m.name); f != nil {
		if m.inFile {
			m.value = tidyUnquoted(f, m.value)
		}
		g.giveFlag(gflagsDialect, f, m)
		return
	}
	if slices.Contains(gflagsOwn, m.name.String()) {
		if m.needValue() {
			g.ownFlag(m)
		}
		return
	}
	if strings.HasPrefix(m.name.String(), "no") {
		if f := g.field(m.name.from(len("no"))); f != nil && f.Kind == model.Bool {
			if m.hasValue {
				d := m.value.warnf(report.Advice, "%s makes `%s` false, whatever follows `=`", m.typed.quoted(), f.Name)
				d.Option, d.Hint = f.Name, "remove the `no` or the value"
			}
			g.give(f, m.typed, bare(f, "false"))
			return
		}
	}
	g.unknown = append(g.unknown, m)
}

// field returns the option of that name, in which dashes may stand for underscores.
func (g *gflags) field(name word) *model.Field {
	if g.entry.Lookup(name.String()) == nil {
		name = name.meaning(strings.ReplaceAll(name.String(), "-", "_"))
	}
	return name.lookup(g.entry.Schema)
}

func (g *gflags) ownFlag(m mention) {
	if m.name.String() == "undefok" {
		clear(g.tolerated)
	}
	if m.value.String() == "" {
		return
	}
	for item := range m.value.split(",") {
		if m.inFile {
			item = item.trimRight()
		}
		switch {
		case g.exhausted:
			return
		case item.String() == "":
			item.errorf(report.BadFlag, "an item of %s is empty", m.typed.quoted()).Hint = "remove the comma"
		case m.name.String() == "undefok":
			g.tolerated[item.String()] = true
		case m.name.String() == "flagfile":
			g.flagFile(item)
		default:
			g.fromEnv(item, m.name.String() == "fromenv")
		}
	}
}

func (g *gflags) fromEnv(name word, needed bool) {
	known := g.entry.Lookup(name.String()) != nil || g.entry.Lookup(strings.ReplaceAll(name.String(), "-", "_")) != nil
	if !known && (name.String() == "fromenv" || name.String() == "tryfromenv") {
		name.errorf(report.Cycle, "`%s` cannot itself come from the environment", name.String()).Hint = "name the flags here"
		return
	}
	if !known && !slices.Contains(gflagsOwn, name.String()) {
		g.unknown = append(g.unknown, mention{typed: name, name: name})
		return
	}
	variable := "FLAGS_" + name.String()
	text, set := os.LookupEnv(variable)
	switch {
	case !set && needed:
		name.errorf(report.BadFlag, "the variable `%s` is not set", variable).Hint = "set it, or use --tryfromenv"
	case set && g.include(name, len(text)):
		value := g.open("$"+variable, text)
		g.flag(mention{typed: value, name: name, value: value, hasValue: true})
	}
}

// include counts one more file or variable, and reports whether it is within the limits.
func (g *gflags) include(at word, size int) bool {
	g.includes, g.bytes = g.includes+1, g.bytes+size
	switch {
	case g.includes > maxIncludes:
		at.errorf(report.Limit, "the flags draw in more than the limit of %d files and variables", maxIncludes)
	case g.bytes > syntax.MaxSize:
		at.errorf(report.Limit, "with %s, the flags draw in more than the limit of %d MiB", at.quoted(), syntax.MaxSize>>20)
	default:
		return true
	}
	g.exhausted = true
	return false
}
