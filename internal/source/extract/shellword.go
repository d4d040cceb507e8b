package extract

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// The encoders for what an edit writes into a shell word. A space before a dash
// stays as it is, since that is how an edit adds a flag.
var (
	inSingleQuotes = origin.Without("'")
	inDoubleQuotes = origin.Escaping(`"\$`, "`")
	inBareWord     = betweenFlags(origin.Escaping(` "'\$|&;<>(){}*?#!~`, "\t\n`"))
	inSplitValue   = betweenFlags(origin.Without(" \t\n*?"))
)

// needsNoQuoting is the encoder around text that is read as a shell would, although
// it is not certain that one does. It refuses what the shell's encoders have escaped.
var needsNoQuoting = origin.Without(`\"'`)

// betweenFlags returns an encoder that leaves " -" alone, and gives the rest to encode.
func betweenFlags(encode origin.Encoder) origin.Encoder {
	return func(s string) (string, bool) {
		parts := strings.Split(s, " -")
		for i, part := range parts {
			spelt, ok := encode(part)
			if !ok {
				return "", false
			}
			parts[i] = spelt
		}
		return strings.Join(parts, " -"), true
	}
}

// fieldList collects the arguments that one word of a script turns into.
type fieldList struct {
	done    []Word
	current origin.Builder
	started bool
	quoted  bool // a part of the current one is
}

func (f *fieldList) add(t origin.Text, quoted bool) {
	f.current.Add(t)
	f.started = true
	f.quoted = f.quoted || quoted
}

// cut ends the current argument, if one has been started.
func (f *fieldList) cut() {
	if f.started {
		f.done = append(f.done, Word{Text: f.current.Text(), Bare: !f.quoted})
	}
	*f = fieldList{done: f.done}
}

// split adds a value in which white space separates arguments.
func (f *fieldList) split(value origin.Text) {
	text := value.String()
	start := 0
	for at := 0; at <= len(text); at++ {
		if at < len(text) && strings.IndexByte(" \t\n", text[at]) < 0 {
			continue
		}
		if start < at {
			f.add(value.Slice(start, at).Inside(inSplitValue), false)
		}
		if at < len(text) {
			f.cut()
		}
		start = at + 1
	}
}

// spelling returns the text of a node.
func (s *shell) spelling(n syntax.Node) origin.Text {
	end := min(int(n.End().Offset()), s.text.Len())
	return s.text.Slice(min(int(n.Pos().Offset()), end), end)
}

// literal returns the text of a literal. The parser ends one in the middle of a
// continuation, between its backslash and its line end.
func (s *shell) literal(l *syntax.Lit) origin.Text {
	t := s.spelling(l)
	end := int(l.End().Offset())
	if strings.HasSuffix(t.String(), `\`) && end < s.text.Len() && s.text.String()[end] == '\n' {
		backslashes := t.Len() - len(strings.TrimRight(t.String(), `\`))
		return s.text.Slice(end-t.Len(), end+backslashes%2)
	}
	return t
}

// fields returns the arguments that the shell makes of a word.
func (s *shell) fields(word *syntax.Word, in context) []Word {
	var f fieldList
	if word != nil {
		s.addParts(&f, word.Parts, false, true, in)
	}
	f.cut()
	return f.done
}

// unsplit returns the value of a word where it is not split, as in an assignment.
func (s *shell) unsplit(word *syntax.Word, in context) origin.Text {
	var f fieldList
	s.addParts(&f, word.Parts, false, false, in)
	f.cut()
	texts := make([]origin.Text, len(f.done))
	for i, field := range f.done {
		texts[i] = field.Text
	}
	return origin.Join(texts)
}

func (s *shell) addParts(f *fieldList, parts []syntax.WordPart, quoted, splits bool, in context) {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			f.add(s.unescape(s.literal(p), quoted), quoted)
		case *syntax.SglQuoted:
			t := s.spelling(p)
			if p.Dollar || t.Len() < 2 {
				f.add(unknownValue("", t), true)
			} else {
				f.add(t.Slice(1, t.Len()-1).Inside(inSingleQuotes), true)
			}
		case *syntax.DblQuoted:
			if len(p.Parts) == 0 {
				t := s.spelling(p)
				f.add(t.From(max(t.Len()-1, 0)).Slice(0, 0).Inside(inDoubleQuotes), true)
			}
			s.addParts(f, p.Parts, true, false, in)
		default:
			for i, value := range s.expansion(part, in) {
				if i > 0 {
					f.cut()
				}
				if splits {
					f.split(value)
				} else {
					f.add(value, true)
				}
			}
		}
	}
}

// unescape takes the backslashes out of text that stands bare or in double quotes.
func (s *shell) unescape(t origin.Text, quoted bool) origin.Text {
	escapable := "\"\\$`\n"
	if s.dialect == litShell {
		escapable = `"\$`
	}
	if quoted {
		t = t.Inside(inDoubleQuotes)
	} else {
		t = t.Inside(inBareWord)
	}
	text := t.String()
	if !strings.Contains(text, `\`) {
		return t
	}
	var b origin.Builder
	done := 0
	for at := 0; at < len(text)-1; at++ {
		if text[at] != '\\' || quoted && strings.IndexByte(escapable, text[at+1]) < 0 {
			continue
		}
		b.AddRange(t, done, at)
		if text[at+1] != '\n' {
			b.Decode(text[at+1:at+2], t.Slice(at, at+2))
		}
		at++
		done = at + 1
	}
	b.AddRange(t, done, len(text))
	return b.Text()
}

// expansion returns the value of a variable or a command, or the items of an array.
func (s *shell) expansion(part syntax.WordPart, in context) []origin.Text {
	// Its start is enough for a place, and finding its end could recurse deeply.
	start := min(int(part.Pos().Offset()), s.text.Len()-1)
	reference := s.text.Slice(start, start+1)
	switch p := part.(type) {
	case *syntax.ParamExp:
		if p.Param != nil {
			return s.parameter(p, reference, in)
		}
	case *syntax.CmdSubst:
		if program := lookedUp(p.Stmts); program != "" {
			return []origin.Text{supplied(program, reference)}
		}
		if s.dialect == bash {
			s.block(in, p.Stmts...)
		}
	case *syntax.ProcSubst:
		s.block(context{mayFail: in.mayFail}, p.Stmts...)
		return []origin.Text{supplied("/dev/fd/63", reference)}
	}
	return []origin.Text{unknownValue("", reference)}
}

func (s *shell) parameter(p *syntax.ParamExp, reference origin.Text, in context) []origin.Text {
	name := p.Param.Value
	if name == "@" || name == "*" {
		return []origin.Text{unknownValue("ARGS", reference)}
	}
	plain := !p.Excl && !p.Length && p.Slice == nil && p.Repl == nil && p.Names == 0
	if index, _ := p.Index.(*syntax.Word); p.Index != nil && (index == nil || index.Lit() != "@") {
		plain = false
	}
	switch {
	case plain && p.Exp == nil:
		return s.get(name, reference)
	case plain && hasDefault(p.Exp) && s.isSet(name):
		return s.get(name, reference)
	case plain && hasDefault(p.Exp):
		value := s.unsplit(p.Exp.Word, in).Inside(origin.Without(`{}\"'`))
		if p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull {
			s.set(name, value)
			value = value.Through(name, reference)
		}
		return []origin.Text{value}
	}
	return []origin.Text{unknownValue(name, reference)}
}

// hasDefault reports whether an expansion is of the form ${NAME:-default} or ${NAME:=default}.
func hasDefault(e *syntax.Expansion) bool {
	switch e.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return e.Word != nil && len(e.Word.Parts) > 0
	}
	return false
}

// lookedUp returns NAME for the command `which NAME` or `command -v NAME`, or else "".
func lookedUp(list []*syntax.Stmt) string {
	if len(list) != 1 {
		return ""
	}
	call, ok := list[0].Cmd.(*syntax.CallExpr)
	switch {
	case !ok:
		return ""
	case len(call.Args) == 2 && call.Args[0].Lit() == "which":
		return call.Args[1].Lit()
	case len(call.Args) == 3 && call.Args[0].Lit() == "command" && call.Args[1].Lit() == "-v":
		return call.Args[2].Lit()
	}
	return ""
}
