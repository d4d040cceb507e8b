package generic

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds the recursion into regions.
const maxDepth = 1000

// Parse reads a text in generic form.
func Parse(text string) (*Module, error) {
	m := &Module{}
	if at := strings.LastIndex(text, "\n{-#"); at >= 0 {
		text, m.Resources = text[:at], strings.TrimSpace(text[at:])
	}
	p := parser{module: m, lines: strings.Split(text, "\n")}
	top := p.region(0)
	if p.err == nil && (p.at < len(p.lines) || len(p.uses) > 0) {
		p.fail()
	}
	for _, block := range top.Blocks {
		m.Ops = append(m.Ops, block.Ops...)
	}
	return m, p.err
}

type parser struct {
	module *Module
	lines  []string
	at     int
	uses   []use // that no region so far has defined
	err    error
}

type use struct {
	name  string
	value **Value
}

// scope is what one region defines.
type scope struct {
	values map[string]*Value
	blocks map[string]*Block
}

func (s scope) block(label string) *Block {
	if s.blocks[label] == nil {
		s.blocks[label] = &Block{}
	}
	return s.blocks[label]
}

func (p *parser) fail() {
	p.err = cmp.Or(p.err, fmt.Errorf("line %d is not in the generic form as a tool prints it", p.at+1))
	p.at = len(p.lines)
}

// region reads up to the line that closes it.
func (p *parser) region(depth int) *Region {
	region := &Region{}
	in := scope{map[string]*Value{}, map[string]*Block{}}
	firstUse := len(p.uses)
	for p.at < len(p.lines) && !strings.HasPrefix(strings.TrimSpace(p.lines[p.at]), "}") {
		switch line := strings.TrimSpace(p.lines[p.at]); {
		case depth > maxDepth:
			p.fail()
		case line == "" || strings.HasPrefix(line, "//"):
			p.at++
		case line[0] == '#' || line[0] == '!':
			p.module.Aliases = append(p.module.Aliases, line)
			p.at++
		case line[0] == '^':
			region.Blocks = append(region.Blocks, p.block(line, in))
		default:
			if region.Blocks == nil {
				region.Blocks = []*Block{{}}
			}
			block := region.Blocks[len(region.Blocks)-1]
			block.Ops = append(block.Ops, p.op(line, in, depth))
		}
	}
	// A use may stand before its definition, so names are looked up at the end.
	open := slices.DeleteFunc(p.uses[firstUse:], func(u use) bool {
		*u.value = in.values[u.name]
		return *u.value != nil
	})
	p.uses = p.uses[:firstUse+len(open)]
	return region
}

func (p *parser) block(line string, in scope) *Block {
	p.at++
	end := max(strings.IndexAny(line, "(:"), 0)
	block := in.block(line[:end])
	args, _ := takeGroup(line[end:], "(")
	for _, arg := range Split(inside(args), ",") {
		name, typ, _ := strings.Cut(arg, ": ")
		typ, _ = cutLocation(typ)
		in.values[name] = &Value{Type: typ}
		block.Args = append(block.Args, in.values[name])
	}
	return block
}

// takeGroup returns the group in brackets that text starts with, if it opens so.
func takeGroup(text, opening string) (group, rest string) {
	text = strings.TrimLeft(text, " ")
	if !strings.HasPrefix(text, opening) {
		return "", text
	}
	length := tokenLength(text)
	return text[:length], strings.TrimLeft(text[length:], " ")
}

func inside(group string) string {
	if len(group) < 2 {
		return ""
	}
	return group[1 : len(group)-1]
}

func cutLocation(text string) (before, location string) {
	if parts := Split(text, " loc"); len(parts) == 2 {
		return parts[0], " loc" + parts[1]
	}
	return text, ""
}

func (p *parser) op(line string, in scope, depth int) *Op {
	op := &Op{}
	quote := max(strings.IndexByte(line, '"'), 0)
	name, rest := takeGroup(line[quote:], `"`)
	operands, rest := takeGroup(rest, "(")
	if operands == "" {
		p.fail()
		return op
	}
	op.Name = inside(name)
	names := Split(inside(operands), ",")
	op.Operands = make([]*Value, len(names))
	for i, name := range names {
		p.uses = append(p.uses, use{strings.TrimSuffix(name, "#0"), &op.Operands[i]})
	}
	successors, rest := takeGroup(rest, "[")
	for _, label := range Split(inside(successors), ",") {
		op.Successors = append(op.Successors, in.block(label))
	}
	op.Properties, rest = takeGroup(rest, "<{")
	for p.at++; rest == "({" || rest == "}, {"; p.at++ {
		op.Regions = append(op.Regions, p.region(depth+1))
		if p.at >= len(p.lines) {
			p.fail()
			return op
		}
		rest = strings.TrimPrefix(strings.TrimSpace(p.lines[p.at]), "})")
	}
	op.Attributes, rest = takeGroup(rest, "{")
	rest, op.Location = cutLocation(strings.TrimPrefix(rest, ":"))
	_, results, ok := SplitFunctionType(rest)
	if !ok || !op.defineResults(strings.TrimSuffix(line[:quote], " = "), results, in) {
		p.at--
		p.fail()
	}
	return op
}

// SplitFunctionType takes "(a, b) -> c" apart.
func SplitFunctionType(text string) (inputs, results []string, ok bool) {
	before, rest := takeGroup(text, "(")
	rest, ok = strings.CutPrefix(rest, "-> ")
	if strings.HasPrefix(rest, "(") {
		rest = inside(rest)
	}
	return Split(inside(before), ","), Split(rest, ","), ok && before != ""
}

// defineResults reads names such as "%a:2, %b".
func (op *Op) defineResults(names string, types []string, in scope) bool {
	for _, group := range Split(names, ",") {
		name, size, _ := strings.Cut(group, ":")
		count, _ := strconv.Atoi(cmp.Or(size, "1")) // it is 0 if that fails, and the counts then differ
		for i := 0; i < count && len(op.Results) < len(types); i++ {
			value := &Value{Type: types[len(op.Results)]}
			op.Results = append(op.Results, value)
			in.values[strings.TrimSuffix(fmt.Sprint(name, "#", i), "#0")] = value
		}
	}
	return len(op.Results) == len(types)
}
