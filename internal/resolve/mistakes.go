package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file recognises the slips in options that are errors. It proposes a text
// only after a trial has shown that the text is valid.

func (r *Resolver) unknownOption(schema *model.Schema, option syntax.Option) {
	name := r.keyOf(option)
	d := r.list.Errorf(option.Key, report.UnknownOption, "unknown option %s", printable.Quote(name))
	if !r.list.Kept(d) {
		return
	}
	d.Option = name
	if r.entry != nil {
		d.Pass = r.entry.Name
		d.Message += " of `" + d.Pass + "`"
	}
	text := option.Span().In(r.src)
	proposes := func(mended, hint string) bool {
		if mended == text || !r.accepts(r.entry, schema, mended) {
			return false
		}
		d.Hint = hint + "write " + printable.Quote(mended)
		d.Edit = report.Replace(option.Span(), mended)
		return true
	}
	if option.Bare() && proposes(strings.Replace(text, ":", "=", 1), "") {
		return
	}
	if proposes(respace(schema, text), "spaces separate options: ") {
		return
	}
	negated, isNegated := strings.CutPrefix(name, "no-")
	if f := schema.Lookup(negated); isNegated && f != nil && f.Kind == model.Bool && option.Bare() && proposes(negated+"=false", "") {
		return
	}
	d.Hint = cmp.Or(syntax.OddCharacter(name), schema.UnknownOptionHint(name))
	if meant := suggest.Nearest(name, schema.Names()); meant != "" && r.accepts(r.entry, schema, meant+r.src[option.Key.End:option.Value.End]) {
		d.Guess = report.Replace(option.Key, meant)
	}
}

// checkOptionless follows mlir-opt, where a pipeline that has no options refuses
// even the option text that a pass would ignore.
func (r *Resolver) checkOptionless(entry *model.Entry, group *syntax.Group) {
	text := group.Inner()
	if !entry.FromCatalog() || !entry.Pipeline || len(entry.Fields) > 0 || text.Empty() {
		return
	}
	first := slices.IndexFunc(group.Options, func(option syntax.Option) bool { return !option.Blank() })
	switch {
	case first < 0 && r.parser.Strict:
		d := r.list.Errorf(text, report.NotMLIR, "mlir-opt does not take white space as the options of `%s`", entry.Name)
		d.Hint = "remove it"
		d.Edit = report.Replace(text, "")
	case first >= 0 && r.keyOf(group.Options[first]) == "":
		r.list.Errorf(text, report.UnknownOption, "`%s` takes no options", entry.Name).Hint = "remove them"
	}
}

// straySpace reports a space that has cut options[0], which names f, in pieces:
// `k = v`, `k= v` or `l=4, 4`. It returns how many more options those pieces are,
// and 0 unless reading them as they stand would be an error too.
func (r *Resolver) straySpace(schema *model.Schema, f *model.Field, options []syntax.Option) int {
	cut := cutOption{r, schema, options}
	if !cut.adjoins(1) {
		return 0
	}
	message := "there is white space around `=`"
	pieces := cut.aroundEquals(f)
	if pieces == 0 {
		message = "a space ends the value, so it cuts this list in two"
	}
	hasValue := pieces > 0 || !options[0].Bare()
	for hasValue && cut.isPiece(pieces+1) && cut.commaBefore(pieces+1) {
		pieces++
	}
	if pieces == 0 || f == nil {
		return pieces
	}
	var joined strings.Builder
	for i := range pieces + 1 {
		joined.WriteString(cut.text(i))
	}
	mended := joined.String()
	if items, ok := unbracket(strings.TrimPrefix(mended, f.Name+"=")); ok && f.List {
		mended = f.Name + "=" + items
	}
	at := report.Span{Start: options[0].Key.Start, End: options[pieces].Value.End}
	d := diag.Diagnostic{Code: report.Spacing, Option: f.Name, Message: message, Hint: "remove the white space"}
	if r.accepts(r.entry, schema, mended) {
		d.Hint = "write " + printable.Quote(mended)
		d.Edit = report.Replace(at, mended)
	}
	r.add(at, d)
	return pieces
}

// cutOption is an option, at index 0, and those after it that may be pieces of it.
type cutOption struct {
	*Resolver
	schema *model.Schema
	pieces []syntax.Option
}

func (c cutOption) text(i int) string { return c.pieces[i].Span().In(c.src) }

// adjoins reports whether only white space stands before the option at i.
func (c cutOption) adjoins(i int) bool { return i < len(c.pieces) && !c.pieces[i-1].Semicolon }

// isPiece reports whether the option at i is a word that could not stand alone.
func (c cutOption) isPiece(i int) bool {
	if !c.adjoins(i) || !c.pieces[i].Bare() {
		return false
	}
	key := c.keyOf(c.pieces[i])
	return key != "" && c.schema.Lookup(key) == nil
}

func (c cutOption) commaBefore(i int) bool {
	return strings.HasSuffix(c.text(i-1), ",") || strings.HasPrefix(c.text(i), ",")
}

// aroundEquals returns how many pieces white space around the `=` has cut off.
func (c cutOption) aroundEquals(f *model.Field) int {
	first := c.pieces[0]
	mayBeBare := f != nil && (f.Kind == model.Bool || f.Kind == model.Unknown)
	switch {
	case first.Bare() && c.text(1) == "=" && c.isPiece(2):
		return 2
	case first.Bare() && strings.HasPrefix(c.text(1), "=") && !mayBeBare:
		return 1
	case !first.Bare() && first.Value.Empty() && c.isPiece(1):
		return 1
	}
	return 0
}

// misjoined looks for a comma or semicolon that was meant to separate options, as
// in `a=1,b=2`. For a string that is a warning. For the types that cannot hold
// such a value it is an error, and the result is true.
func (r *Resolver) misjoined(schema *model.Schema, f *model.Field, option syntax.Option) bool {
	if f.Nests() || f.Kind == model.Map || f.HoldsPipeline || syntax.Unwrap(r.src, option.Value) != option.Value {
		return false
	}
	text := option.Value.In(r.src)
	i := falseSeparator(schema, f, text)
	if i < 0 {
		return false
	}
	d := diag.Diagnostic{Code: report.Spacing, Option: f.Name, Hint: "spaces separate options"}
	var mend diag.Edit
	mended := r.src[option.Key.Start:option.Value.Start] + text[:i] + " " + text[i+1:]
	mended = strings.TrimSpace(respace(schema, mended))
	if r.accepts(r.entry, schema, mended) {
		d.Hint += ": write " + printable.Quote(mended)
		mend = report.Replace(option.Span(), mended)
	}
	switch {
	case takesAnyText(f):
		d.Severity = diag.SeverityWarning
		d.Code = report.CommaInValue
		d.Message = "the value of `" + f.Name + "` is all of " + printable.Quote(text)
		if f.List {
			d.Message = printable.Quote(text[i+1:]) + " is taken as part of the list `" + f.Name + "`"
		}
		d.Hint += ", or quote the value"
		d.Guess = mend
	case i == len(text)-1:
		d.Message = "the value of `" + f.Name + "` ends in a comma"
		d.Edit = mend
	default:
		d.Message = "`" + text[i:i+1] + "` does not separate options"
		d.Edit = mend
	}
	r.add(report.Span{Start: option.Value.Start + i, End: option.Value.Start + i + 1}, d)
	return !takesAnyText(f)
}

func takesAnyText(f *model.Field) bool {
	return f.Kind == model.String || f.Kind == model.Unknown || f.Kind == model.Text || f.Open
}

// protecting are the characters after which a comma or semicolon may be meant as text.
const protecting = `{(["'`

// falseSeparator returns the index in a value of f of the first comma or semicolon
// that an option follows, or of a comma at the end that f cannot take. Else it is -1.
func falseSeparator(schema *model.Schema, f *model.Field, text string) int {
	if f.Kind == model.Enum && !f.Open && slices.Contains(f.Enum, "") {
		return -1
	}
	takesEmptyItem := f.Kind == model.Unknown || f.List && (takesAnyText(f) || f.Kind == model.Bool || f.Kind == model.Float)
	for i := 0; i < len(text) && strings.IndexByte(protecting, text[i]) < 0; i++ {
		if text[i] != ',' && text[i] != ';' {
			continue
		}
		next, assigns := optionAt(schema, text[i+1:])
		// In a list, a bare word is more likely an item than a switch.
		if next != nil && (assigns || next.Kind == model.Bool && !f.List) {
			return i
		}
		if text[i:] == "," && !takesEmptyItem {
			return i
		}
	}
	return -1
}

// optionAt returns the option whose name text starts with, and whether `=` follows.
func optionAt(schema *model.Schema, text string) (f *model.Field, assigns bool) {
	end := strings.IndexAny(text, "=,;")
	if end < 0 {
		return schema.Lookup(text), false
	}
	return schema.Lookup(text[:end]), text[end] == '='
}

// respace puts a space for each comma or semicolon of text that an option follows.
func respace(schema *model.Schema, text string) string {
	spaced := []byte(text)
	for i := 0; i < len(text) && strings.IndexByte(protecting, text[i]) < 0; i++ {
		if text[i] != ',' && text[i] != ';' {
			continue
		}
		next, assigns := optionAt(schema, text[i+1:])
		if i == len(text)-1 || next != nil && (assigns || next.Kind == model.Bool) {
			spaced[i] = ' '
		}
	}
	return strings.TrimSpace(string(spaced))
}

func unbracket(text string) (string, bool) {
	for _, pair := range []string{"[]", "()"} {
		if len(text) >= 2 && text[0] == pair[0] && text[len(text)-1] == pair[1] {
			return strings.ReplaceAll(text[1:len(text)-1], " ", ""), true
		}
	}
	return "", false
}

// bracketedList reports a list that is written `[4,4]`, and says whether it did.
func (r *Resolver) bracketedList(f *model.Field, in report.Span) bool {
	text := in.In(r.src)
	items, bracketed := unbracket(text)
	if !bracketed || f.Nests() || f.Kind == model.Map {
		return false
	}
	_, problem := f.ParseScalar(text)
	if problem == nil {
		return false
	}
	problem.Hint = "a list has no brackets"
	trial := r.trial(items)
	if !r.list.Full() && trial.Value(r.entry, f).Present {
		problem.Hint += ": write " + printable.Quote(f.Name+"="+items)
		problem.Edit = report.Replace(in, items)
	}
	r.add(in, *problem)
	return true
}

// badScalar reports a value that its type refuses, with a better hint if there is one.
func (r *Resolver) badScalar(f *model.Field, in report.Span, problem diag.Diagnostic) {
	text := in.In(r.src)
	switch odd := syntax.OddCharacter(text); {
	case !f.List && f.Kind != model.Text && strings.Contains(text, ","):
		problem.Hint = "it takes one value, not a list"
	case odd != "":
		problem.Hint = odd
	case f.Kind == model.Enum && !r.list.Full():
		if meant := suggest.Nearest(text, f.Enum); meant != "" {
			problem.Guess = report.Replace(in, meant)
		}
	}
	r.add(in, problem)
}
