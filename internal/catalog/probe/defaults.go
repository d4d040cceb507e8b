package probe

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// learnDefaults gives every pass as a flag. The tool then nests each under its
// anchor, and prints its options.
func (im *importer) learnDefaults(ctx context.Context) {
	var troubled, sound []*entry
	im.dumpFlags(ctx, im.passes, func(e *entry, anchor string, printed map[string]string) {
		e.Anchor, e.printed = anchor, printed
	}, func(e *entry, out outcome) {
		if out.hung {
			im.abandon(e, out)
			return
		}
		im.warn(e.Name, "", "asked for its defaults, the tool %s", out.reason())
	})
	im.dropAbandoned()
	for _, e := range im.passes {
		if e.printed == nil {
			troubled = append(troubled, e)
		} else if len(e.options) > 0 {
			sound = append(sound, e)
		}
	}
	each(troubled, func(e *entry) { im.rescue(ctx, e) })

	// An uninitialised default shows when the passes are made in another order.
	slices.Reverse(sound)
	im.dumpFlags(ctx, sound, func(e *entry, _ string, again map[string]string) {
		for name, value := range e.printed {
			if again[name] != value {
				e.printed[name] = unsteady
			}
		}
	}, func(e *entry, out outcome) {
		im.warn(e.Name, "", "asked for its defaults, the tool %s", out.reason())
		im.rescue(ctx, e)
	})
}

// unsteady stands for a value that was printed but is no default. It is not UTF-8,
// so it is valid for no type.
const unsteady = "\xff"

func (im *importer) dumpFlags(ctx context.Context, passes []*entry,
	found func(e *entry, anchor string, printed map[string]string), failed func(*entry, outcome),
) {
	bisect(ctx, passes, func(batch []*entry) bool {
		flags := make([]string, len(batch))
		for i, e := range batch {
			flags[i] = "--" + e.Name
		}
		out := im.dump(ctx, flags...)
		nodes, _ := dumpOf(out)
		if !slices.EqualFunc(nodes, batch, func(n passtree.Node, e *entry) bool { _, pass := unnest(n); return pass.Name == e.Name }) {
			if len(batch) == 1 {
				failed(batch[0], out)
			}
			return false
		}
		for i, e := range batch {
			anchor, pass := unnest(nodes[i])
			found(e, anchor, splitOptions(pass.Options(), e.options))
		}
		return true
	})
}

// unnest takes apart what one pass flag became.
func unnest(n passtree.Node) (anchor string, pass passtree.Node) {
	if n.Anchor && len(n.Children) == 1 && syntax.IsOperation(n.Name) {
		return n.Name, n.Children[0]
	}
	return "", n
}

// rescue learns what it can of a pass that does not dump. The usual cause is an
// enum whose default is none of its words, so this gives each enum a value.
func (im *importer) rescue(ctx context.Context, e *entry) {
	given := enumsOf(e)
	if given != "" {
		if nodes, _ := dumpOf(im.dump(ctx, "--"+e.Name+"="+given)); len(nodes) == 1 {
			if anchor, pass := unnest(nodes[0]); pass.Name == e.Name {
				e.Anchor, e.printed = anchor, splitOptions(pass.Options(), e.options)
				for _, f := range e.options {
					if f.Kind == model.Enum {
						e.printed[f.Name] = unsteady
					}
				}
				return
			}
		}
	}
	e.printed = nil
	out := im.dump(ctx, "--pass-pipeline="+nowhere+"("+e.Name+")")
	if anchor := restriction(out); anchor != "" {
		e.Anchor = anchor
	} else if e.Anchor == "" && !strings.Contains(out.stderr, dump.Heading) {
		im.forgetNesting(e, out)
	}
}

// enumsOf returns options that give a value to each enum of e.
func enumsOf(e *entry) string {
	var options []string
	for _, f := range e.options {
		if f.Kind == model.Enum {
			options = append(options, f.Name+"="+f.Enum[0])
		}
	}
	return strings.Join(options, " ")
}

// restriction returns the anchor that a complaint about wrong nesting asks for.
func restriction(out outcome) string {
	_, rest, _ := strings.Cut(out.stderr, "restricted to '")
	if anchor, _, _ := strings.Cut(rest, "'"); syntax.IsOperation(anchor) {
		return anchor
	}
	return ""
}

// defaultOf returns the value that a dump's text stands for, which is absent if
// the text is not valid for f.
func defaultOf(f *model.Field, text string) model.Value {
	if !f.List {
		// The printer wraps a string only on account of a space.
		if strings.Contains(text, " ") && isBraced(text) {
			text = text[1 : len(text)-1]
		}
		return scalarOf(f, text)
	}
	list := model.Value{Present: true}
	for item := range syntax.Items(text, syntax.Unwrap(text, syntax.Whole(text))) {
		v := scalarOf(f, item.In(text))
		if !v.Present {
			return v
		}
		list.Items = append(list.Items, v)
	}
	return list
}

func scalarOf(f *model.Field, text string) model.Value {
	canon, problem := f.ParseScalar(text)
	// A bool that prints as a number has a third state.
	if problem != nil || !utf8.ValidString(text) || f.Kind == model.Bool && canon != text {
		return model.Value{}
	}
	return model.Scalar(canon)
}

// isBraced reports whether one pair of braces is around all of text.
func isBraced(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return false
	}
	end, _ := syntax.Closing(text)
	return end == len(text)-1
}
