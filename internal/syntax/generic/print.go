package generic

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

// String returns the text, with new names for values and blocks. It leaves out the aliases
// and resources that nothing uses.
func (m *Module) String() string {
	p := printer{values: map[*Value]string{}, blocks: map[*Block]string{}}
	for _, op := range m.Ops {
		p.op(op, "")
	}
	text := strings.Join(m.usedAliases(p.String()), "") + p.String()
	if m.Resources != "" && strings.Contains(text, "resource<") {
		text += m.Resources + "\n"
	}
	return text
}

var aliasName = lazy.Regexp(`[#!][\w$.-]+`)

func (m *Module) usedAliases(body string) (lines []string) {
	if m.Aliases == nil {
		return nil
	}
	used := map[string]bool{}
	note := func(text string) {
		for _, name := range aliasName().FindAllString(text, -1) {
			used[name] = true
		}
	}
	note(body)
	for _, line := range slices.Backward(m.Aliases) { // each uses only earlier ones
		if name, value, _ := strings.Cut(line, " = "); used[name] {
			note(value)
			lines = append(lines, line+"\n")
		}
	}
	slices.Reverse(lines)
	return lines
}

type printer struct {
	strings.Builder
	values map[*Value]string
	blocks map[*Block]string
}

// nameIn returns the name of a value or a block, which gets the next number if it has none.
func nameIn[T comparable](names map[T]string, prefix string, items ...T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		if names[item] == "" {
			names[item] = prefix + strconv.Itoa(len(names))
		}
		texts[i] = names[item]
	}
	return strings.Join(texts, ", ")
}

// TypesOf returns the types of values, with commas between them.
func TypesOf(values []*Value) string {
	types := make([]string, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return strings.Join(types, ", ")
}

func (p *printer) op(op *Op, indent string) {
	p.WriteString(indent)
	if len(op.Results) > 0 {
		p.WriteString(nameIn(p.values, "%", op.Results...) + " = ")
	}
	p.WriteString(`"` + op.Name + `"(` + nameIn(p.values, "%", op.Operands...) + ")")
	if len(op.Successors) > 0 {
		p.WriteString("[" + nameIn(p.blocks, "^bb", op.Successors...) + "]")
	}
	p.WriteString(strings.TrimRight(" "+op.Properties, " "))
	opening := " ({\n"
	for _, region := range op.Regions {
		p.WriteString(opening)
		opening = indent + "}, {\n"
		for i, block := range region.Blocks {
			p.block(block, i == 0, indent)
		}
	}
	if len(op.Regions) > 0 {
		p.WriteString(indent + "})")
	}
	p.WriteString(strings.TrimRight(" "+op.Attributes, " "))
	p.WriteString(" : (" + TypesOf(op.Operands) + ") -> (" + TypesOf(op.Results) + ")" + op.Location + "\n")
}

func (p *printer) block(block *Block, isEntry bool, indent string) {
	if !isEntry || len(block.Args) > 0 || len(block.Ops) == 0 {
		args := make([]string, len(block.Args))
		for i, arg := range block.Args {
			args[i] = nameIn(p.values, "%", arg) + ": " + arg.Type
		}
		p.WriteString(indent + nameIn(p.blocks, "^bb", block) + strings.TrimSuffix("("+strings.Join(args, ", ")+")", "()") + ":\n")
	}
	for _, op := range block.Ops {
		p.op(op, indent+"  ")
	}
}

// Clone returns a copy whose operations and blocks can be changed, with the copy of each
// operation. Values are shared, as nothing changes them.
func (m *Module) Clone() (*Module, map[*Op]*Op) {
	c := cloner{map[*Op]*Op{}, map[*Block]*Block{}}
	return &Module{Aliases: m.Aliases, Ops: c.ops(m.Ops), Resources: m.Resources}, c.copies
}

type cloner struct {
	copies map[*Op]*Op
	blocks map[*Block]*Block
}

func (c cloner) block(original *Block) *Block {
	if c.blocks[original] == nil {
		c.blocks[original] = &Block{}
	}
	return c.blocks[original]
}

func (c cloner) ops(originals []*Op) []*Op {
	ops := make([]*Op, len(originals))
	for i, original := range originals {
		op := *original
		op.Operands, op.Successors, op.Regions = slices.Clone(op.Operands), nil, nil
		for _, successor := range original.Successors {
			op.Successors = append(op.Successors, c.block(successor))
		}
		for _, from := range original.Regions {
			region := &Region{}
			for _, block := range from.Blocks {
				*c.block(block) = Block{Args: slices.Clone(block.Args), Ops: c.ops(block.Ops)}
				region.Blocks = append(region.Blocks, c.block(block))
			}
			op.Regions = append(op.Regions, region)
		}
		ops[i], c.copies[original] = &op, &op
	}
	return ops
}
