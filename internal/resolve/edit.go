package resolve

import (
	"iter"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Set returns a copy of n, which stands under the anchors, with the resolver's text
// as the value of the named option. It is nil after an error in that value.
func (r *Resolver) Set(n *model.Node, name string, anchors []string) *model.Node {
	in, ok := r.whole()
	if !ok {
		return nil
	}
	if pass := asPass(n); pass != nil {
		return r.withOptionsOf(n, r.Set(pass, name, anchors))
	}
	if n.Entry == nil {
		return r.setKept(n, name, anchors)
	}
	f := r.field(n.Entry, name)
	if f == nil {
		return nil
	}
	v := r.Value(n.Entry, f)
	if r.list.Errors() > 0 {
		return nil
	}
	return r.withValue(n, f, v, in)
}

// Clear returns a copy of n with the named option not given, in the way of Set.
func (r *Resolver) Clear(n *model.Node, name string) *model.Node {
	if pass := asPass(n); pass != nil {
		return r.withOptionsOf(n, r.Clear(pass, name))
	}
	if n.Entry == nil {
		cleared := *n
		cleared.Groups = r.withoutKept(n.Groups, name, 0)
		if cleared.Groups != n.Groups && len(cleared.Groups) == len("{}") {
			cleared.Groups = ""
		}
		return &cleared
	}
	f := r.field(n.Entry, name)
	if f == nil {
		return nil
	}
	return r.withValue(n, f, f.Default, report.Nowhere)
}

func (r *Resolver) field(entry *model.Entry, name string) *model.Field {
	r.entry = entry
	f := entry.Lookup(name)
	if f == nil {
		r.add(report.Nowhere, diag.Diagnostic{
			Code: report.UnknownOption, Option: name, Hint: entry.UnknownOptionHint(name),
			Message: "unknown option " + printable.Quote(name) + " of `" + entry.Name + "`",
		})
		return nil
	}
	if d, due := f.Deprecation(name); due {
		r.add(report.Nowhere, d)
	}
	return f
}

// withValue applies the rules across options, which the new value at at may break. Even
// then, its result can be edited further.
func (r *Resolver) withValue(n *model.Node, f *model.Field, v model.Value, at report.Span) *model.Node {
	values := slices.Clone(n.Values)
	values[f.Index] = v
	changed := n.WithValues(values)
	changed.Unchecked = false
	if !r.config.MoreEdits {
		for _, d := range n.Entry.Check(values) {
			r.add(at, d)
		}
		if n.Expanded && r.list.Errors() == 0 {
			r.expand(changed, "", 0)
		}
	}
	changed.Expanded = n.Expanded // so that the last edit expands it
	return changed
}

// asPass returns the options of an anchor as those of a pass, if its language knows them.
func asPass(n *model.Node) *model.Node {
	if !n.Anchor {
		return nil
	}
	return LanguageOf(model.CatalogIn([]*model.Node{n})).AsPass(n)
}

// withOptionsOf returns a copy of an anchor with the options of its edited asPass.
func (r *Resolver) withOptionsOf(anchor, pass *model.Node) *model.Node {
	if r.list.Errors() > 0 {
		return nil
	}
	text, _ := Text([]*model.Node{pass}) // an anchor has only numbers and switches
	changed := *anchor
	changed.Groups = strings.TrimPrefix(text, pass.Name)
	changed.Unchecked = true
	return &changed
}

// The rest of this file edits the options that an unknown pass keeps as text.

// keptGroupsIn parses the kept options of an element.
func (r *Resolver) keptGroupsIn(text string) []syntax.Group {
	spec := r.trial(text).parser.Spec(syntax.Whole(text), 0)
	if spec == nil || len(spec.Elements) != 1 || spec.Elements[0].Body != nil {
		return nil
	}
	return spec.Elements[0].Groups
}

// KeptOptions yields the names and values in the text, which is the kept options of an element.
func (r *Resolver) KeptOptions() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, group := range r.keptGroupsIn(r.src) {
			for _, option := range group.Options {
				if !option.Blank() && !yield(keyIn(r.src, option), syntax.Unwrap(r.src, option.Value).In(r.src)) {
					return
				}
			}
		}
	}
}

func keyIn(text string, option syntax.Option) string { return syntax.Unwrap(text, option.Key).In(text) }

// mention is one place at which kept options name an option.
type mention struct {
	group *syntax.Group
	index int
}

func (r *Resolver) mentionsIn(text, name string) []mention {
	var found []mention
	groups := r.keptGroupsIn(text)
	for g := range groups {
		for i, option := range groups[g].Options {
			if !option.Blank() && keyIn(text, option) == name {
				found = append(found, mention{&groups[g], i})
			}
		}
	}
	return found
}

// withoutKept removes the mentions of an option from text, but for the first few.
func (r *Resolver) withoutKept(text, name string, spared int) string {
	groups := r.keptGroupsIn(text)
	for g := range groups {
		var options []syntax.Option
		for _, option := range groups[g].Options {
			named := !option.Blank() && keyIn(text, option) == name
			if !named || spared > 0 {
				options = append(options, option)
			}
			if named {
				spared--
			}
		}
		if count := len(options); count > 0 && count < len(groups[g].Options) {
			options[count-1].Semicolon = false
		}
		groups[g].Options = options
	}
	return syntax.GroupsText(text, groups...)
}

func (r *Resolver) setKept(n *model.Node, name string, anchors []string) *model.Node {
	text := n.Groups
	switch {
	case text != "":
	case n.Anchor && !r.isLLVMAdaptor(n.Name):
		r.list.Errorf(report.Nowhere, report.Syntax, "an anchor takes no options").Hint = "set them on a pass inside it"
		return nil
	case n.Anchor || slices.ContainsFunc(anchors, r.isLLVMAdaptor):
		text = "<>"
	default:
		text = "{}"
	}
	text = r.withoutKept(text, name, 1)
	groups := r.keptGroupsIn(text)
	last := &groups[len(groups)-1]
	option, ok := spellKept(name, r.src, last.Angled(text))
	edit := syntax.AppendOption(text, last, option)
	if found := r.mentionsIn(text, name); found != nil {
		edit = report.Replace(found[0].group.Options[found[0].index].Span(), option)
	}
	changed := *n
	changed.Groups = syntax.Apply(text, edit)
	if !ok || !syntax.IsName(name) || !r.readsBackAsOne(changed.Groups, name, option) {
		r.list.Errorf(report.Nowhere, report.Unprintable, "pipeline text has no way to write %s", printable.Quote(name+"="+r.src)).Hint =
			"it has no escapes, so avoid lone quotes and brackets, and `;` between angle brackets"
	}
	return &changed
}

func spellKept(name, value string, angled bool) (option string, ok bool) {
	switch {
	case angled && value == "":
		return name, true
	case angled || value == "": // LLVM has no quotes
		return name + "=" + value, true
	}
	spelling, tight, _ := syntax.Protect(value, syntax.AsValue, false)
	return name + "=" + spelling, tight
}

// readsBackAsOne reports whether kept options hold that option whole, so that no
// value can add options or passes of its own.
func (r *Resolver) readsBackAsOne(groups, name, option string) bool {
	found := r.mentionsIn(groups, name)
	return len(found) == 1 && !found[0].group.Broken && found[0].group.Options[found[0].index].Span().In(groups) == option
}
