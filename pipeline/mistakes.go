package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file recognises the slips that people make in options, both those that are
// errors and those that mlir-opt takes without a word.

func (r *resolver) warnOption(at report.Span, code report.Code, f *model.Field, message, hint string) {
	r.add(at, diag.Diagnostic{Severity: diag.SeverityWarning, Code: code, Option: f.Name, Message: message, Hint: hint})
}

func (r *resolver) unknownOption(schema *model.Schema, name string, t syntax.Token) {
	d := r.list.Errorf(t.Key(), report.UnknownOption, "unknown option %s", printable.Quote(name))
	if !r.list.Kept(d) {
		return
	}
	d.Option = name
	if r.entry != nil {
		d.Pass = r.entry.Name
		d.Message += " of `" + d.Pass + "`"
	}
	first := name
	if end := strings.IndexAny(name, ",;:"); end >= 0 {
		first = name[:end]
	}
	negated, isNegated := strings.CutPrefix(name, "no-")
	switch {
	case first != name && name[len(first)] == ':' && schema.Lookup(first) != nil:
		d.Hint = "write " + printable.Quote(strings.Replace(name, ":", "=", 1))
	case first != name && (first == "" || schema.Lookup(first) != nil):
		d.Hint = "spaces separate options, not `" + name[len(first):len(first)+1] + "`"
	case isNegated && schema.Lookup(negated) != nil:
		d.Hint = "write `" + negated + "=false`"
	default:
		d.Hint = cmp.Or(oddCharacter(name), schema.UnknownOptionHint(name))
	}
}

// checkOptionless follows mlir-opt, where a pipeline that has no options refuses
// even the option text that a pass would ignore.
func (r *resolver) checkOptionless(entry *model.Entry, text report.Span, tokens []syntax.Token) {
	if entry.Home == nil || !entry.Pipeline || len(entry.Fields) > 0 || text.Start == text.End {
		return
	}
	first := slices.IndexFunc(tokens, func(t syntax.Token) bool { return t.Kind == syntax.Option })
	if first < 0 && r.strict {
		r.list.Errorf(text, report.NotMLIR, "mlir-opt does not take white space as the options of `%s`", entry.Name).Hint = "remove it"
	} else if first >= 0 && r.keyOf(tokens[first]) == "" {
		r.list.Errorf(text, report.UnknownOption, "`%s` takes no options", entry.Name).Hint = "remove them"
	}
}

func (r *resolver) emptyKey(t syntax.Token) {
	r.add(t.Span, diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: report.EmptyKey,
		Message: printable.Quote(t.In(r.src)) + " has no option name, so it is ignored", Hint: "remove it, or the space before `=`",
	})
}

// straySpace reports a space that has cut tokens[0], which names f, in pieces:
// `k = v`, `k= v` or `l=4, 4`. It returns how many more tokens those pieces are,
// and 0 unless reading them as they stand would be an error too.
func (r *resolver) straySpace(schema *model.Schema, f *model.Field, tokens []syntax.Token) int {
	isOption := func(i int) bool { return i < len(tokens) && tokens[i].Kind == syntax.Option }
	if !isOption(1) {
		return 0
	}
	text := func(i int) string { return tokens[i].In(r.src) }
	isPiece := func(i int) bool {
		return isOption(i) && tokens[i].Bare() && r.keyOf(tokens[i]) != "" && schema.Lookup(r.keyOf(tokens[i])) == nil
	}
	pieces := 0
	message := "there is white space around `=`"
	switch {
	case tokens[0].Bare() && text(1) == "=" && isPiece(2):
		pieces = 2
	case tokens[0].Bare() && text(1)[0] == '=' && (f == nil || f.Kind != model.Bool && f.Kind != model.Unknown),
		!tokens[0].Bare() && tokens[0].Value().In(r.src) == "" && isPiece(1):
		pieces = 1
	default:
		message = "a space ends the value, so it cuts this list in two"
	}
	for isPiece(pieces+1) && (pieces > 0 || !tokens[0].Bare()) && (strings.HasSuffix(text(pieces), ",") || text(pieces + 1)[0] == ',') {
		pieces++
	}
	if pieces > 0 && f != nil {
		var joined strings.Builder
		for i := range pieces + 1 {
			joined.WriteString(text(i))
		}
		hint := "write " + printable.Quote(joined.String())
		if value, ok := unbracket(strings.TrimPrefix(joined.String(), f.Name+"=")); ok && f.List {
			hint = "write " + printable.Quote(f.Name+"="+value)
		}
		r.add(report.Span{Start: tokens[0].Start, End: tokens[pieces].End},
			diag.Diagnostic{Code: report.Spacing, Option: f.Name, Message: message, Hint: hint})
	}
	return pieces
}

// misjoined looks for a comma or semicolon that was meant to separate options, as
// in `a=1,b=2`. For a string that is a warning. For the types that cannot hold
// such a value it is an error, and the result is true.
func (r *resolver) misjoined(schema *model.Schema, f *model.Field, t syntax.Token) bool {
	value := t.Value()
	text := value.In(r.src)
	takesAnyText := f.Kind == model.String || f.Kind == model.Unknown || f.Kind == model.Text || f.Open
	if f.Nests() || f.Kind == model.Map || f.HoldsPipeline || syntax.Unwrap(r.src, value) != value {
		return false
	}
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(`{(["'`, text[i]) >= 0 {
			return false
		}
		if text[i] != ',' && text[i] != ';' {
			continue
		}
		word := text[i+1:]
		end := strings.IndexAny(word, "=,;")
		if end >= 0 {
			word = word[:end]
		}
		next, assigns := schema.Lookup(word), end >= 0 && text[i+1+end] == '='
		startsOption := next != nil && (assigns || next.Kind == model.Bool && !f.List)
		takesEmptyItem := f.Kind == model.Unknown || f.List && (takesAnyText || f.Kind == model.Bool || f.Kind == model.Float)
		trailing := i == len(text)-1 && text[i] == ',' && !takesEmptyItem
		if !startsOption && !trailing || !takesAnyText && f.Kind == model.Enum && slices.Contains(f.Enum, "") {
			continue
		}
		at := report.Span{Start: value.Start + i, End: value.Start + i + 1}
		hint := "spaces separate options: write " + printable.Quote(strings.TrimSpace(f.Name+"="+text[:i]+" "+text[i+1:]))
		if takesAnyText {
			message := "the value of `" + f.Name + "` is all of " + printable.Quote(text)
			if f.List {
				message = printable.Quote(text[i+1:]) + " is taken as part of the list `" + f.Name + "`"
			}
			r.warnOption(at, report.CommaInValue, f, message, hint+", or quote the value")
			return false
		}
		message := "`" + text[i:i+1] + "` does not separate options"
		if trailing {
			message = "the value of `" + f.Name + "` ends in a comma"
		}
		r.add(at, diag.Diagnostic{Code: report.Spacing, Option: f.Name, Message: message, Hint: hint})
		return true
	}
	return false
}

func unbracket(text string) (string, bool) {
	if last := len(text) - 1; last > 0 && (text[0] == '[' && text[last] == ']' || text[0] == '(' && text[last] == ')') {
		return strings.ReplaceAll(text[1:last], " ", ""), true
	}
	return "", false
}

// betterHint improves on the general hint for a value that its type refuses.
func betterHint(f *model.Field, text, general string) string {
	if items, ok := unbracket(text); ok && f.List {
		return "a list has no brackets: write " + printable.Quote(f.Name+"="+items)
	}
	if !f.List && f.Kind != model.Text && strings.Contains(text, ",") {
		return "it takes one value, not a list"
	}
	return cmp.Or(oddCharacter(text), general)
}

func (r *resolver) lintName(f *model.Field, name string, t syntax.Token) {
	if d, due := f.Deprecation(name); due {
		r.add(t.Key(), d)
	}
	if r.strict && name != f.Name {
		r.list.Errorf(t.Key(), report.NotMLIR, "mlir-opt does not take the alias `%s`", name).Hint = "write `" + f.Name + "`"
	}
}

// lintGap warns where a tab or newline alone ends the value of tokens[i], and the
// tool would take the next option as more of that value without complaint.
func (r *resolver) lintGap(f *model.Field, tokens []syntax.Token, i int) {
	if i+1 == len(tokens) || tokens[i+1].Kind != syntax.Option || tokens[i].Bare() || f.Kind != model.String && f.Kind != model.Unknown {
		return
	}
	if r.strict || r.entry == nil || r.entry.Home == nil || tokens[0].In(r.src) == "<" {
		return // an error already, or text that no tool reads
	}
	if gap := (report.Span{Start: tokens[i].End, End: tokens[i+1].Start}); !strings.Contains(gap.In(r.src), " ") {
		r.warnOption(gap, report.NoSpace, f, "the value of `"+f.Name+"` ends here, but mlir-opt would read on to the next space",
			"add a space, or quote the whole value")
	}
}

func (r *resolver) lintValue(f *model.Field, t syntax.Token, value report.Span) {
	if t.Bare() || value.Start < value.End || f.List {
		return
	}
	const hint = "if a shell variable was meant to stand here, it is unset; otherwise write the value"
	switch f.Kind {
	case model.Bool:
		r.warnOption(t.Span, report.EmptyValue, f, "the empty value of `"+f.Name+"` means true", hint)
	case model.Float:
		r.warnOption(t.Span, report.EmptyValue, f, "the empty value of `"+f.Name+"` means 0", hint)
	}
}

func (r *resolver) lintItem(f *model.Field, in report.Span, canonical string) {
	text := in.In(r.src)
	switch f.Kind {
	case model.Int, model.Uint:
		digits := strings.TrimPrefix(text, "-")
		if significant := strings.TrimLeft(digits, "0"); len(significant) > 1 && digits[0] == '0' && digits[1] <= '9' {
			r.warnOption(in, report.Octal, f, printable.Quote(text)+" is octal, so it means "+canonical, "remove the leading 0, or write `"+canonical+"`")
		}
	case model.String, model.Enum:
		if hint := oddCharacter(text); hint != "" && !f.HoldsPipeline && (f.Kind == model.String || f.Open) {
			r.warnOption(in, report.OddCharacter, f, "the value of `"+f.Name+"` is "+printable.Quote(text)+", character for character", hint)
		}
	}
}
