package layered

import (
	"flag"
	"slices"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
)

// Bind defines a flag in set for each name of each option. The flags only record
// what they are given; the source reads that when it is loaded.
func Bind(entry *model.Entry, set *flag.FlagSet) Source {
	given := new([]string)
	for order, f := range entry.Declared {
		v := boundFlag{field: f, order: order, given: given, last: new(string)}
		if f.Default.Present {
			*v.last, _ = canon.Value(f, f.Default) // a default came from text, so it has one
		}
		for _, v.name = range slices.Concat([]string{f.Name}, f.Aliases, f.OldNames) {
			set.Var(v, v.name, f.Help)
		}
	}
	return source{layer: LayerFlag, read: func(l *loader) {
		l.walkArgs(l.openArgs(*given), func(m mention) {
			if f := m.name.need(l.entry.Schema); f != nil {
				l.giveFlag(goDialect, f, m)
			}
		})
	}}
}

// boundFlag is a flag.Value and a pflag.Value.
type boundFlag struct {
	field *model.Field
	name  string
	order int       // of declaration
	given *[]string // the flags of the whole binding, in order
	last  *string
}

func (v boundFlag) String() string {
	if v.last == nil { // package flag asks a zero value
		return ""
	}
	return *v.last
}

func (v boundFlag) Set(text string) error {
	*v.given, *v.last = append(*v.given, "--"+v.name+"="+text), text
	return nil
}

func (v boundFlag) Type() string { return v.field.Type() }

func (v boundFlag) IsBoolFlag() bool { return v.field.Kind == model.Bool }
