package extract

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxSeparators bounds the shell's syntax tree, which takes half a kilobyte a word.
const maxSeparators = 250_000

// readCommands visits the simple commands of one RUN: line.
func readCommands(t Text, visit func(Item)) {
	unreadable := func(reason string) { visit(Item{Kind: Unreadable, Text: Word{Text: t}, Reason: reason}) }
	if strings.Contains(t.s, "%if ") {
		unreadable("it depends on `%if`")
		return
	}
	separators := 0
	for _, c := range " \t|&;<>$`" {
		separators += strings.Count(t.s, string(c))
	}
	if separators > maxSeparators {
		reason := fmt.Sprintf("this RUN: line has more than the limit of %d spaces and shell operators", maxSeparators)
		visit(Item{Kind: TooLarge, Text: Word{Text: t}, Reason: reason})
		return
	}
	file, err := parseShell(t.s)
	if err != nil {
		// To lit's own shell, parentheses are ordinary characters.
		file, err = parseShell(strings.NewReplacer("(", "_", ")", "_").Replace(t.s))
	}
	var problem syntax.ParseError
	if errors.As(err, &problem) && strings.Contains(problem.Text, "without closing quote") {
		at := min(int(problem.Pos.Offset()), len(t.s))
		visit(Item{Kind: Broken, Text: Word{Text: t}, At: at, Reason: "this quote is never closed"})
		return
	}
	if err != nil {
		unreadable("it is not a valid shell command")
		return
	}

	type task struct {
		*syntax.Stmt
		mayFail bool
	}
	var todo []task // not recursion, as a chain of pipes is as deep as it is long
	push := func(mayFail bool, statements ...*syntax.Stmt) {
		for _, s := range slices.Backward(statements) {
			todo = append(todo, task{s, mayFail || s.Negated})
		}
	}
	push(false, file.Stmts...)
	compound := false
	for len(todo) > 0 {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch c := next.Cmd.(type) {
		case *syntax.CallExpr:
			if item, ok := readCall(t, c); ok {
				item.MayFail = item.MayFail || next.mayFail
				visit(item)
			}
		case *syntax.BinaryCmd:
			push(next.mayFail, c.Y)
			push(next.mayFail || c.Op == syntax.OrStmt, c.X)
		case *syntax.Subshell:
			push(next.mayFail, c.Stmts...)
		case *syntax.Block:
			push(next.mayFail, c.Stmts...)
		case *syntax.DeclClause, nil:
		default:
			compound = true
		}
	}
	if compound {
		unreadable("it is inside a compound shell command")
	}
}

func parseShell(command string) (*syntax.File, error) {
	return syntax.NewParser().Parse(shallowReader{strings.NewReader(command)}, "")
}

// shallowReader bounds the recursion of the shell parser, which has no limit of
// its own but asks for more input after each kilobyte.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	const mostFrames = 1000
	if runtime.Callers(mostFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("the command nests too deeply")
	}
	return r.Reader.Read(p)
}

// readCall finds the program of a call, behind the programs that only start another.
func readCall(t Text, call *syntax.CallExpr) (item Item, ok bool) {
	words := make([]Word, len(call.Args))
	for i, arg := range call.Args {
		words[i] = unquote(t, arg)
	}
	for i, word := range words {
		switch s := word.s; {
		case s == "not" || s == "%not":
			item.MayFail = true
		case s == "env" || s == "timeout" || s == "exec":
		case i > 0 && (strings.IndexAny(s, "-0123456789") == 0 || strings.Contains(s, "=") || words[i-1].s == "-u"):
		default:
			item.Text, item.Args = word, words[i+1:]
			return item, true
		}
	}
	return item, false
}

// unquote returns the text that the shell makes of a word of t.
func unquote(t Text, word *syntax.Word) Word {
	var b builder
	vague := false
	add := func(n syntax.Node, margin int, escapes func(byte) bool) {
		end := min(int(n.End().Offset()), len(t.s)) - margin
		done := min(int(n.Pos().Offset())+margin, end)
		for at := done; escapes != nil && at < end-1; at++ {
			if t.s[at] == '\\' && escapes(t.s[at+1]) {
				b.add(t, done, at)
				b.escape(t.s[at+1], t, at, at+2)
				at++
				done = at + 1
			}
		}
		b.add(t, done, end)
	}
	expansion := func(n syntax.Node) { // its start is enough, and finding its end would recurse
		start := min(int(n.Pos().Offset()), len(t.s)-1)
		b.add(t, start, start+1)
		vague = true
	}
	for _, part := range word.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			add(p, 0, func(byte) bool { return true })
		case *syntax.SglQuoted:
			add(p, 1, nil)
			vague = vague || p.Dollar
		case *syntax.DblQuoted:
			if len(p.Parts) == 0 {
				add(p, 1, nil)
			}
			for _, inner := range p.Parts {
				if _, ok := inner.(*syntax.Lit); ok {
					add(inner, 0, func(c byte) bool { return strings.IndexByte("\"\\$`", c) >= 0 })
				} else {
					expansion(inner)
				}
			}
		default:
			expansion(p)
		}
	}
	text, unexpanded := settle(b.text())
	return Word{text, vague || unexpanded}
}
