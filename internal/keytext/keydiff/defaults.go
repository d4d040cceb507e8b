package keydiff

import "strings"

// Defaults returns the default of an option of a catalog's pass, as a key text
// spells it, or "" if it does not know one. The tool is the catalog's version.
type Defaults func(pass, tool, option string) string

// optionOf identifies an option of one release of a pass.
type optionOf struct{ pass, tool, option string }

// asNotGiven returns the line that an option would have if it were not given, where
// it is given at its default. Any other line comes back as it is.
func (d Defaults) asNotGiven(parent, text string) string {
	if d == nil || !strings.HasPrefix(text, "option ") {
		return text
	}
	option := splitLine(text)
	pass, tool := catalogPass(parent)
	if pass == "" || option.value == "" || d(pass, tool, option.name) != option.value {
		return text
	}
	return "default" + strings.TrimPrefix(text, "option")
}

// catalogPass takes the line of a catalog's pass or pipeline apart. The name is
// empty for any other line.
func catalogPass(text string) (name, tool string) {
	l := splitLine(text)
	tool, found := strings.CutPrefix(l.value, "tool ")
	if !found || l.kind != "pass" && l.kind != "pipeline" {
		return "", ""
	}
	return l.name, unquote(tool)
}

// withThoseIn adds the defaults that key texts state, since a saved one may be of a
// catalog that is not at hand.
func (d Defaults) withThoseIn(texts ...string) Defaults {
	stated := map[optionOf]string{}
	r := newReader(nil)
	for _, text := range texts {
		r.read(text)
	}
	for signature, b := range r.blocks {
		head, _, _ := strings.Cut(signature, "\n")
		pass, tool := catalogPass(head)
		for _, child := range b.children {
			if pass != "" && child.line.kind == "default" {
				stated[optionOf{pass, tool, child.line.name}] = child.line.value
			}
		}
	}
	return func(pass, tool, option string) string {
		if value, found := stated[optionOf{pass, tool, option}]; found || d == nil {
			return value
		}
		return d(pass, tool, option)
	}
}
