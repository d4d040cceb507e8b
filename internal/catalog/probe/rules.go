package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// learnRules finds the one set of value rules that explains all the tool's answers.
// The version cannot tell, since most downstream tools are built on a snapshot.
func (im *importer) learnRules(ctx context.Context) {
	im.rules = syntax.UnknownRules
	sound := slices.DeleteFunc(slices.Clone(im.passes), func(e *entry) bool { return e.printed == nil })
	if len(sound) == 0 { // nothing can be asked
		im.rules = syntax.RulesOfVersion(im.tool)
		return
	}
	candidates := []syntax.Rules{syntax.MLIR20, syntax.MLIR19, syntax.MLIR16}
	keep := func(explains func(syntax.Rules) bool) {
		candidates = slices.DeleteFunc(candidates, func(rules syntax.Rules) bool { return !explains(rules) })
	}

	// The tool unwraps a name as it does a value, and repeats one that it does not know.
	// So any pass will do, even one without options.
	for _, name := range []string{`"zz"`, `""`, `{z},{z}`} {
		out := im.dumpAnywhere(ctx, sound[0].Name+"{"+name+"=1}")
		_, complaint, _ := strings.Cut(out.stderr, "no such option ")
		echoed, _, _ := strings.Cut(complaint, "\n")
		echoed, _, _ = strings.Cut(echoed, "<unknown>") // some releases leave out the newline
		keep(func(rules syntax.Rules) bool { return rules.Unwrap(name, syntax.Whole(name)).In(name) == echoed })
	}
	if e, f := firstList(sound, model.String); f != nil {
		item := &question{e: e, f: f, value: "a,{zz}"}
		im.ask(ctx, []*question{item})
		if item.answered { // else the pass checks its strings
			unwrapped := !strings.Contains(item.answer, "{zz}")
			keep(func(rules syntax.Rules) bool { return rules.UnwrapsItems() == unwrapped })
		}
	}
	if e, f := firstList(sound, model.Int, model.Uint, model.Enum, model.Pipeline); f != nil {
		empty := &question{e: e, f: f}
		im.ask(ctx, []*question{empty})
		keep(func(rules syntax.Rules) bool { return rules.HasEmptyList() == empty.answered })
	}

	if len(candidates) == 1 {
		im.rules = candidates[0]
	} else {
		im.warn(im.program, "", "it reads values as no release does, so what the releases read differently is refused")
	}
}

// firstList returns an option that is a list of one of the kinds.
func firstList(passes []*entry, kinds ...model.Kind) (*entry, *model.Field) {
	for _, e := range passes {
		for _, f := range e.options {
			if f.List && slices.Contains(kinds, f.Kind) {
				return e, f
			}
		}
	}
	return nil, nil
}
