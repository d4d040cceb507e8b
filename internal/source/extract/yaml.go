package extract

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// The keys under which CI services and task runners keep scripts, a program
// beside its "args", and variables.
var (
	scriptKeys   = []string{"run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds", "bash", "sh"}
	programKeys  = []string{"exec", "entrypoint", "program", "command", "cmd"}
	variableKeys = []string{"env", "variables", "environment"}
)

// workflow finds the scripts and the pipelines of a YAML file.
type workflow struct {
	text       origin.Text
	visit      func(Item)
	*variables // of the current script, with one bound on expansion for the whole file

	hasOtherShell bool // a script that names no shell may get one of Windows

	// The last place looked up. Nodes mostly come in order, and a line may be long.
	lineStarts           []int
	line, column, offset int
}

// environment holds the variables that a part of a workflow sets.
type environment map[string]origin.Text

var otherDefaultShell = lazy.Regexp(`(?i)\bwindows-(?:latest|\d)|shell:\s*["']?(?:pwsh|powershell|cmd)\b`)

func readYAML(t origin.Text, visit func(Item)) {
	w := workflow{text: t, visit: visit, variables: newVariables(), lineStarts: []int{0}}
	w.hasOtherShell = otherDefaultShell().MatchString(t.String())
	for at, r := range t.String() {
		if strings.ContainsRune("\n\u0085\u2028\u2029", r) {
			w.lineStarts = append(w.lineStarts, at+utf8.RuneLen(r))
		}
	}
	decoder := yaml.NewDecoder(strings.NewReader(t.String()))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			visit(Item{Kind: Unreadable, Text: Word{Text: t}, Reason: "the file is not valid YAML"})
			return
		}
		w.node(&document, nil)
	}
}

func (w *workflow) node(n *yaml.Node, env environment) {
	switch n.Kind {
	case yaml.MappingNode:
		w.mapping(n, env)
	case yaml.ScalarNode:
		if !strings.Contains(n.Value, "(") {
			return
		}
		if item, found := literalItem(pipelineFlagValue(w.scalar(n, env)), false, false); found {
			w.visit(item)
		}
	default:
		for _, child := range n.Content {
			w.node(child, env)
		}
	}
}

func (w *workflow) mapping(n *yaml.Node, env environment) {
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		values[pair[0].Value] = pair[1]
	}
	if values["extends"] != nil { // the job that it extends may set any of them
		env = nil
	}
	inherited := w.merged(values[mergeKey], 0)
	for _, key := range variableKeys {
		if own := values[key]; own != nil {
			env = w.withVariables(env, own)
		} else if inherited[key] != nil {
			env = w.withVariables(env, &yaml.Node{Kind: yaml.AliasNode, Alias: inherited[key]})
		}
	}
	program := slices.IndexFunc(programKeys, func(key string) bool { return values[key] != nil })
	hasArgs := program >= 0 && values["args"] != nil
	shell := values["shell"]
	otherShell := shell != nil && !strings.HasPrefix(shell.Value, "bash") && !strings.HasPrefix(shell.Value, "sh")
	for pair := range slices.Chunk(n.Content, 2) {
		switch key, value := pair[0].Value, pair[1]; {
		case hasArgs && key == "args":
			w.command(env, values[programKeys[program]], value)
		case hasArgs && key == programKeys[program]:
		case slices.Contains(scriptKeys, key) && isArgumentList(value):
			w.command(env, value)
		case slices.Contains(scriptKeys, key) && value.Kind != yaml.MappingNode && !otherShell:
			w.script(env, value, !slices.Contains(programKeys, key) && (shell != nil || !w.hasOtherShell))
		default:
			w.node(value, env)
		}
	}
}

const mergeKey = "<<"

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

// merged returns the keys that an alias, a mapping or a list of those brings, where the first counts.
func (w *workflow) merged(n *yaml.Node, depth int) map[string]*yaml.Node {
	const deepest = 8 // an alias can lead in a circle
	if n == nil || depth > deepest || w.expanded >= maxExpanded {
		return nil
	}
	w.expanded += 64 * (1 + len(n.Content))
	keys := map[string]*yaml.Node{}
	switch n.Kind {
	case yaml.AliasNode:
		return w.merged(n.Alias, depth+1)
	case yaml.SequenceNode:
		for _, item := range slices.Backward(n.Content) {
			maps.Copy(keys, w.merged(item, depth+1))
		}
	case yaml.MappingNode:
		maps.Copy(keys, w.merged(valueOf(n, mergeKey), depth+1))
		for pair := range slices.Chunk(n.Content, 2) {
			keys[pair[0].Value] = pair[1]
		}
	}
	return keys
}

// maxVariables bounds an environment, which is copied for each step that adds to it.
const maxVariables = 200

func (w *workflow) withVariables(outer environment, n *yaml.Node) environment {
	env := environment{}
	maps.Copy(env, outer)
	shared := n
	if n.Kind != yaml.AliasNode {
		if n.Kind != yaml.MappingNode {
			return outer
		}
		shared = valueOf(n, mergeKey)
	}
	for name, value := range w.merged(shared, 0) {
		delete(env, name)
		if value.Kind == yaml.ScalarNode && len(env) < maxVariables {
			env[name] = w.scalar(value, nil).Inside(func(string) (string, bool) { return "", false }) // others share it, so no edit
		}
	}
	for pair := range slices.Chunk(n.Content, 2) {
		delete(env, pair[0].Value)
		if pair[1].Kind == yaml.ScalarNode && len(env) < maxVariables {
			value := w.scalar(pair[1], nil)
			if anchor := pair[1].Anchor; anchor != "" { // its aliases share the value
				start := w.start(pair[1])
				value = value.Through(anchor, w.text.Slice(start, start))
			}
			env[pair[0].Value] = value
		}
	}
	return env
}

// isArgumentList tells `[mlir-opt, --cse]` from a list of script lines.
func isArgumentList(n *yaml.Node) bool {
	isFlag := func(item *yaml.Node) bool { return strings.HasPrefix(item.Value, "-") }
	return n.Kind == yaml.SequenceNode && slices.ContainsFunc(n.Content, isFlag) && !strings.Contains(n.Content[0].Value, " ")
}

func (w *workflow) shell(env environment) *shell {
	clear(w.byName)
	s := &shell{visit: w.visit, variables: w.variables}
	for name, value := range env {
		s.set(name, value)
	}
	return s
}

// script reads one script, or a list of lines that share their variables.
func (w *workflow) script(env environment, n *yaml.Node, surelyShell bool) {
	s := w.shell(env)
	lines := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		lines = n.Content
	}
	for _, line := range lines {
		switch {
		case line.Kind != yaml.ScalarNode:
			w.node(line, env)
		case surelyShell:
			s.read(w.scalar(line, env))
		default:
			s.read(w.scalar(line, env).Inside(needsNoQuoting))
		}
	}
}

// command reads a command that is given in parts, each a list of arguments or shell text.
func (w *workflow) command(env environment, parts ...*yaml.Node) {
	s := w.shell(env)
	s.outer.mayGrow = true // as the entry point of a container does
	var texts []origin.Text
	var words []Word
	for _, part := range parts {
		if part.Kind == yaml.ScalarNode {
			texts = append(texts, w.scalar(part, env).TrimRight("\n"))
			words = append(words, Word{Text: texts[len(texts)-1]})
		}
		for _, item := range part.Content {
			word := w.scalar(item, env)
			if item.Kind != yaml.ScalarNode || strings.Contains(item.Value, "$") {
				word = unknownValue(strings.Trim(item.Value, "${}()"), word)
			}
			words = append(words, Word{Text: word})
		}
	}
	if len(texts) == len(parts) {
		s.read(origin.Join(texts).Inside(needsNoQuoting))
	} else {
		s.command(words, s.outer)
	}
}

// expression matches what GitHub, Azure, CircleCI and templates fill in before a shell runs.
var expression = lazy.Regexp(`\$\{\{\s*(.*?)\s*\}\}|\{\{\s*([\w. |]+?)\s*\}\}|<<\s*(\w+\.[\w.-]+)\s*>>`)

// scalar returns the value of a scalar with its expressions replaced.
func (w *workflow) scalar(n *yaml.Node, env environment) origin.Text {
	value := w.align(n)
	var b origin.Builder
	done := 0
	for _, match := range expression().FindAllStringIndex(value.String(), -1) {
		b.AddRange(value, done, match[0])
		done = match[1]
		reference := value.Slice(match[0], done)
		path := strings.Trim(reference.String(), "${}<> ")
		name, isVariable := strings.CutPrefix(path, "env.")
		if known := env[name]; isVariable && known.Len() > 0 && w.expanded < maxExpanded {
			w.expanded += known.Weight()
			b.Add(known.Through(name, reference))
		} else {
			b.Add(unknownValue(path[strings.LastIndexByte(path, '.')+1:], reference))
		}
	}
	b.AddRange(value, done, value.Len())
	return b.Text()
}

// start returns the offset at which a node starts.
func (w *workflow) start(n *yaml.Node) int {
	text := w.text.String()
	if n.Line < 1 || n.Line > len(w.lineStarts) {
		return len(text)
	}
	if n.Line != w.line || n.Column < w.column {
		w.line = n.Line
		w.column = 1
		w.offset = w.lineStarts[n.Line-1]
	}
	for ; w.column < n.Column && w.offset < len(text); w.column++ {
		_, size := utf8.DecodeRuneInString(text[w.offset:])
		w.offset += size
	}
	return w.offset
}

// scalarOpening matches what stands before the text of a scalar: its anchor and
// tag, and then its quote or the header of its block.
var scalarOpening = lazy.Regexp(`^(?:[&!]\S*\s+)*(?:["']|[|>].*\n)?`)

// align finds the bytes of a scalar's value in the file. The library has taken
// out indents, folded lines and decoded escapes, and keeps no positions.
func (w *workflow) align(n *yaml.Node) origin.Text {
	text := w.text.String()
	at := w.start(n)
	at += len(scalarOpening().FindString(text[at:]))
	value := n.Value
	var b origin.Builder
	b.AddRange(w.text, at, at)
	kept := at // the bytes from here up to at are the same in both
	for value != "" {
		rest := text[at:]
		doubled := n.Style&yaml.SingleQuotedStyle != 0 && strings.HasPrefix(rest, "''")
		escaped := n.Style&yaml.DoubleQuotedStyle != 0 && strings.HasPrefix(rest, `\`) && len(rest) > 1
		if rest != "" && rest[0] == value[0] && !doubled && !escaped {
			at++
			value = value[1:]
			continue
		}
		b.AddRange(w.text, kept, at)
		_, size := utf8.DecodeRuneInString(value)
		switch {
		case escaped && rest[1] == '\n':
			at = len(text) - len(strings.TrimLeft(rest[2:], " \t"))
		case escaped || doubled:
			length := min(2+map[byte]int{'x': 2, 'u': 4, 'U': 8}[rest[1]], len(rest))
			b.Decode(value[:size], w.text.Slice(at, at+length))
			at += length
			value = value[size:]
		case strings.HasPrefix(rest, "\n") && value[0] == ' ': // a folded line
			b.Pad(" ")
			at++
			value = value[1:]
		case rest != "" && strings.IndexByte(origin.Blanks, rest[0]) >= 0:
			at++
		default:
			b.Pad(value)
			value = ""
		}
		kept = at
	}
	b.AddRange(w.text, kept, at)
	aligned := b.Text().Inside(yamlEncoder(n.Style))
	if n.Style&yaml.LiteralStyle != 0 {
		return aligned
	}
	return aligned.Folded()
}

func yamlEncoder(style yaml.Style) origin.Encoder {
	switch {
	case style&yaml.DoubleQuotedStyle != 0:
		return origin.Escaping(`"\`, "\n")
	case style&yaml.SingleQuotedStyle != 0:
		return origin.Without("'\n")
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return origin.Without("\n")
	}
	return origin.Without("\n#:,[]{}") // any of these may end a plain scalar
}
