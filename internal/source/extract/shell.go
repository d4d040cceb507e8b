package extract

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// maxSeparators bounds the shell's syntax tree, which takes half a kilobyte a word.
const maxSeparators = 250_000

// maxInnerShells bounds how deep `sh -c` is followed.
const maxInnerShells = 3

type dialect uint8

const (
	bash     dialect = iota
	litShell         // lit's own, which has no comments and no command substitution
)

// shell finds the commands of shell text.
type shell struct {
	dialect dialect
	visit   func(Item)
	*variables
	outer context // of all that it reads
	depth int     // of `sh -c`

	text origin.Text // that is being read
}

// context is what surrounds a command.
type context struct {
	mayFail, hasStdin, mayGrow bool
	stdout                     *Word // the file that it is redirected to
	joinsStderr                bool
	stdin                      *Word // the file, if that is what feeds it
}

// ShellCommands calls visit for each command of a shell script with LF line ends.
func ShellCommands(script origin.Text, visit func(Item)) {
	s := shell{visit: visit, variables: newVariables()}
	s.read(script)
}

func (s *shell) read(t origin.Text) {
	s.text = t
	text := t.String()
	separators := 0
	for _, c := range " \t\n|&;<>$`" {
		separators += strings.Count(text, string(c))
	}
	if separators > maxSeparators {
		item := Item{Kind: Unreadable, Text: wordOf(t)}
		item.Reason = fmt.Sprintf("this text has more than the limit of %d spaces and shell operators", maxSeparators)
		if s.dialect == litShell {
			item.Kind = TooLarge
		}
		s.visit(item)
		return
	}
	file, err := s.parse(text)
	var problem syntax.ParseError
	switch {
	case err == nil:
		s.statements(file.Stmts, s.outer)
	case s.dialect == litShell && errors.As(err, &problem) && isQuoteAt(text, int(problem.Pos.Offset())):
		s.visit(Item{Kind: Broken, Text: Word{Text: t}, At: int(problem.Pos.Offset()), Reason: "this quote is never closed"})
	default:
		s.visit(Item{Kind: Unreadable, Text: wordOf(t), Reason: "it is not a valid shell command"})
	}
}

// isQuoteAt reports whether a quote that nothing closes stands at an offset.
func isQuoteAt(text string, at int) bool {
	if at >= len(text) || text[at] != '"' && text[at] != '\'' {
		return false
	}
	rest := text[at+1:]
	if text[at] == '"' {
		rest = strings.NewReplacer(`\\`, "", `\"`, "").Replace(rest)
	}
	return strings.IndexByte(rest, text[at]) < 0
}

// parse returns a tree whose offsets lie in text. What lit's shell takes for
// ordinary characters is masked, since words are cut from the text itself.
func (s *shell) parse(text string) (*syntax.File, error) {
	parse := func(text string) (*syntax.File, error) {
		return syntax.NewParser().Parse(shallowReader{strings.NewReader(text)}, "")
	}
	text = maskInvalid(text)
	if s.dialect == bash {
		return parse(text)
	}
	text = strings.NewReplacer("`", ":", "#", ":").Replace(text)
	file, err := parse(text)
	if err != nil { // parentheses mean something only where lit starts an external shell
		return parse(strings.NewReplacer("(", ":", ")", ":").Replace(text))
	}
	return file, nil
}

// maskInvalid replaces each byte that is not UTF-8, which a shell takes but its
// parser here does not, by another.
func maskInvalid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	masked := []byte(text)
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			masked[at] = ':'
		}
	}
	return string(masked)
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

func (s *shell) statements(list []*syntax.Stmt, in context) {
	for _, statement := range list {
		s.statement(statement, in)
	}
}

// block reads statements that may or may not run.
func (s *shell) block(in context, list ...*syntax.Stmt) {
	s.enter()
	s.statements(list, in)
	s.leave()
}

func (s *shell) statement(statement *syntax.Stmt, in context) {
	in.mayFail = in.mayFail || statement.Negated
	in.hasStdin = in.hasStdin || slices.ContainsFunc(statement.Redirs, feedsStdin)
	switch c := statement.Cmd.(type) {
	case *syntax.CallExpr:
		in.stdin, in.stdout = s.redirectedFile(statement, syntax.RdrIn), s.redirectedFile(statement, syntax.RdrOut)
		in.joinsStderr = slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.DplOut })
		s.call(c, in)
	case *syntax.DeclClause:
		for _, assignment := range c.Args {
			s.assign(assignment, in)
		}
	case *syntax.BinaryCmd:
		s.chain(c, in)
	case *syntax.Subshell:
		s.block(in, c.Stmts...)
	case *syntax.Block:
		s.statements(c.Stmts, in)
	case nil:
	default:
		s.compound(c, in)
	}
}

// redirectedFile returns what follows a statement's `<` or `>`, if that is written out.
func (s *shell) redirectedFile(statement *syntax.Stmt, op syntax.RedirOperator) *Word {
	for _, r := range statement.Redirs {
		if r.Op == op && r.N == nil && r.Word != nil && r.Word.Lit() != "" {
			return &Word{Text: s.spelling(r.Word)}
		}
	}
	return nil
}

func feedsStdin(r *syntax.Redirect) bool {
	return r.Op == syntax.RdrIn || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc
}

// chain reads commands that are joined by |, && and ||. The tree is as deep as
// the chain is long, so this does not recurse along it.
func (s *shell) chain(last *syntax.BinaryCmd, in context) {
	type link struct {
		*syntax.BinaryCmd
		in context
	}
	var links []link
	for next := last; next != nil; {
		links = append(links, link{next, in})
		in.mayFail = in.mayFail || next.Op == syntax.OrStmt && !s.givesUp(next.Y)
		first := next.X
		next, _ = first.Cmd.(*syntax.BinaryCmd)
		if next == nil {
			s.statement(first, in)
		}
		in.mayFail = in.mayFail || first.Negated
	}
	for _, l := range slices.Backward(links) {
		l.in.hasStdin = l.in.hasStdin || l.Op == syntax.Pipe || l.Op == syntax.PipeAll
		s.block(l.in, l.Y)
	}
}

// givesUp reports whether statements end the script with a failure. What leads
// to them is then not allowed to fail.
func (s *shell) givesUp(list ...*syntax.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch c := list[len(list)-1].Cmd.(type) {
	case *syntax.Block:
		return s.givesUp(c.Stmts...)
	case *syntax.CallExpr:
		succeeds := len(c.Args) == 2 && c.Args[1].Lit() == "0"
		return len(c.Args) > 0 && !succeeds && slices.Contains([]string{"exit", "die", "fail", "false"}, c.Args[0].Lit())
	}
	return false
}

func (s *shell) compound(command syntax.Command, in context) {
	if s.dialect == litShell {
		s.visit(Item{Kind: Unreadable, Text: Word{Text: s.text}, Reason: "it is inside a compound shell command"})
		return
	}
	tested := context{mayFail: true, hasStdin: in.hasStdin}
	switch c := command.(type) {
	case *syntax.IfClause:
		for branch := c; branch != nil; branch = branch.Else {
			if len(branch.Cond) == 1 && branch.Cond[0].Negated && s.givesUp(branch.Then...) {
				required := *branch.Cond[0]
				required.Negated = false
				s.statement(&required, in)
			} else {
				s.statements(branch.Cond, tested)
			}
			s.block(in, branch.Then...)
		}
	case *syntax.WhileClause:
		s.statements(c.Cond, tested)
		s.block(in, c.Do...)
	case *syntax.ForClause:
		if loop, ok := c.Loop.(*syntax.WordIter); ok {
			s.set(loop.Name.Value)
		}
		s.block(in, c.Do...)
	case *syntax.CaseClause:
		for _, branch := range c.Items {
			s.block(in, branch.Stmts...)
		}
	case *syntax.FuncDecl:
		s.block(in, c.Body)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			s.statement(c.Stmt, in)
		}
	}
}

func (s *shell) assign(a *syntax.Assign, in context) {
	if a.Name == nil || a.Naked || s.dialect == litShell {
		return
	}
	name := a.Name.Value
	var values []origin.Text
	if a.Append {
		values = slices.Clone(s.current(name, s.spelling(a.Name)))
	}
	switch {
	case a.Index != nil:
		values = nil
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			for _, field := range s.fields(element.Value, in) {
				values = append(values, field.Text)
			}
		}
	case a.Value != nil:
		var b origin.Builder
		for _, before := range values {
			b.Add(before)
		}
		b.Add(s.unsplit(a.Value, in))
		values = []origin.Text{b.Text()}
	}
	s.set(name, values...)
}

func (s *shell) call(call *syntax.CallExpr, in context) {
	if len(call.Args) == 0 {
		for _, assignment := range call.Assigns {
			s.assign(assignment, in)
		}
		return
	}
	var words []Word
	for _, arg := range call.Args {
		words = append(words, s.fields(arg, in)...)
	}
	s.command(words, in)
}

// starters are the programs that only start another.
var starters = []string{"env", "timeout", "exec", "time", "nice", "nohup", "sudo", "stdbuf", "command", "xargs"}

// command visits the program that some words run. They may hold unknown values.
func (s *shell) command(words []Word, in context) {
	for i, word := range words {
		text := word.String()
		switch name := cmdline.BaseName(text); {
		case name == "not" || name == "%not":
			in.mayFail = true
		case slices.Contains(starters, name):
			in.mayGrow = in.mayGrow || name == "xargs"
		case i > 0 && (strings.IndexAny(text, "-0123456789") == 0 || strings.Contains(text, "=") || words[i-1].String() == "-u"):
		case text == "cd" || text == "pushd":
			s.changedFolder = true
			s.visit(s.itemOf(words[i:], in))
			return
		case text == "read" || text == "unset":
			for _, variable := range words[i+1:] {
				s.set(variable.String())
			}
			return
		case (name == "sh" || name == "bash") && i+2 < len(words) && words[i+1].String() == "-c" && s.dialect == bash:
			s.inner(words[i+2].Text, in)
			return
		default:
			s.visit(s.itemOf(launched(words[i:]), in))
			return
		}
	}
}

// launched returns the command that `pipeopt run` starts, or any other as it is.
func launched(words []Word) []Word {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.String()
	}
	return words[cmdline.Launched(texts):]
}

// inner reads text that another shell is started on.
func (s *shell) inner(script origin.Text, in context) {
	if s.depth < maxInnerShells {
		inner := shell{visit: s.visit, variables: s.variables, outer: in, depth: s.depth + 1}
		inner.read(script)
	}
}

func (s *shell) itemOf(words []Word, in context) Item {
	settled := make([]Word, len(words))
	for i, word := range words {
		settled[i] = wordOf(word.Text)
		settled[i].Bare = word.Bare
		if s.dialect == litShell {
			text, unexpanded := settle(settled[i].Text)
			settled[i].Text = text
			settled[i].Vague = settled[i].Vague || unexpanded
		}
	}
	return Item{
		Kind: Command, Text: settled[0], Args: settled[1:], MayFail: in.mayFail,
		HasStdin: in.hasStdin, Stdin: in.stdin, Stdout: in.stdout, JoinsStderr: in.joinsStderr,
		MayGrow: in.mayGrow, Elsewhere: s.changedFolder,
	}
}
