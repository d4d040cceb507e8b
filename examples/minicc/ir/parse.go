package ir

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	namePattern = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)
	lineEnd     = regexp.MustCompile(`\r\n?|\n`)
	punctuation = strings.NewReplacer("(", " ", ")", " ", ",", " ", "=", " = ", "{", " { ")
	arities     = map[Op]int{Add: 2, Sub: 2, Mul: 2, Shl: 2, Less: 2, Select: 3, Print: 1}
)

// Parse reads a module. A comment starts with //.
func Parse(text string) (*Module, error) {
	p := parser{module: &Module{}}
	for i, line := range lineEnd.Split(strings.TrimPrefix(text, "\ufeff"), -1) {
		code, _, _ := strings.Cut(line, "//")
		if err := p.line(strings.Fields(punctuation.Replace(code))); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if p.open != nil {
		return nil, fmt.Errorf("the function %q is never closed", p.open.Name)
	}
	return p.module, nil
}

type parser struct {
	module  *Module
	open    *Func          // the function being read
	defined map[Value]bool // its names so far
}

func (p *parser) line(words []string) error {
	var err error
	switch {
	case len(words) == 0:
	case p.open == nil:
		err = p.header(words)
	case p.open.Result != "" && len(words) == 1 && words[0] == "}":
		p.module.funcs = append(p.module.funcs, p.open)
		p.open = nil
	case p.open.Result != "":
		err = errors.New("expected `}` after `ret`")
	case len(words) == 2 && words[0] == "ret":
		p.open.Result, err = p.use(words[1])
	case len(words) > 3 && words[1] == "=":
		err = p.instruction(words[0], Op(words[2]), words[3:])
	default:
		err = errors.New("expected `NAME = OPERATION ARGUMENTS` or `ret VALUE`")
	}
	return err
}

func (p *parser) header(words []string) error {
	last := len(words) - 1
	if last < 2 || words[0] != "func" || words[last] != "{" || !namePattern.MatchString(words[1]) {
		return errors.New("expected `func NAME(PARAMETERS) {`")
	}
	if p.module.Func(words[1]) != nil {
		return fmt.Errorf("there are two functions named %q", words[1])
	}
	p.open = &Func{Name: words[1]}
	p.defined = map[Value]bool{}
	for _, word := range words[2:last] {
		if err := p.define(word); err != nil {
			return err
		}
		p.open.Params = append(p.open.Params, Value(word))
	}
	return nil
}

func (p *parser) instruction(name string, op Op, args []string) error {
	in := Instr{Name: Value(name), Op: op}
	arity, known := arities[op]
	if op == Call {
		callee := p.module.Func(args[0])
		if callee == nil {
			return fmt.Errorf("no function above is named %q", args[0])
		}
		in.Callee = callee.Name
		arity = len(callee.Params)
		args = args[1:]
	} else if !known {
		return fmt.Errorf("there is no operation %q", op)
	}
	if len(args) != arity {
		return fmt.Errorf("expected %d arguments, not %d", arity, len(args))
	}
	for _, word := range args {
		arg, err := p.use(word)
		if err != nil {
			return err
		}
		in.Args = append(in.Args, arg)
	}
	p.open.Body = append(p.open.Body, in)
	return p.define(name)
}

func (p *parser) define(word string) error {
	if !namePattern.MatchString(word) || p.defined[Value(word)] {
		return fmt.Errorf("%q is not a new name", word)
	}
	p.defined[Value(word)] = true
	return nil
}

func (p *parser) use(word string) (Value, error) {
	if n, ok := Value(word).Int(); ok {
		return Constant(n), nil
	}
	if !p.defined[Value(word)] {
		return "", fmt.Errorf("%q is not defined", word)
	}
	return Value(word), nil
}
