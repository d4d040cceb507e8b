package extract

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

// conditions follows the XFAIL:, UNSUPPORTED: and REQUIRES: lines of a test.
type conditions struct {
	ruledOut   bool // whatever the machine, the test is expected to fail or is not run
	unfinished map[keyword]string
}

// maxCondition bounds an expression, and so the recursion of its parser.
const maxCondition = 4096

func (c *conditions) read(k keyword, list string) {
	list = c.unfinished[k] + strings.TrimSpace(list)
	delete(c.unfinished, k)
	for _, expression := range strings.Split(list, ",") {
		expression = strings.TrimSpace(expression)
		start, continues := strings.CutSuffix(expression, `\`)
		switch {
		case len(expression) > maxCondition:
		case continues && c.unfinished == nil:
			c.unfinished = map[keyword]string{k: start}
		case continues:
			c.unfinished[k] = start
		case k == requires:
			c.ruledOut = c.ruledOut || evaluate(expression) == never
		default:
			c.ruledOut = c.ruledOut || expression == "*" || evaluate(expression) == always
		}
	}
}

// truth is the value of a condition where the machine's features are not known.
// In this order, "and" is the minimum and "or" the maximum.
type truth int

const (
	never truth = iota
	sometimes
	always
)

var conditionToken = lazy.Regexp(`&&|\|\||(?:[-+=._a-zA-Z0-9]|\{\{.+?\}\})+|\S`)

// evaluate returns the truth of one of lit's boolean expressions.
func evaluate(expression string) truth {
	p := conditionParser{conditionToken().FindAllString(expression, -1)}
	value := p.or()
	if len(p.tokens) > 0 {
		return sometimes
	}
	return value
}

type conditionParser struct{ tokens []string }

func (p *conditionParser) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *conditionParser) or() truth {
	value := p.and()
	for p.accept("||") {
		value = max(value, p.and())
	}
	return value
}

func (p *conditionParser) and() truth {
	value := p.operand()
	for p.accept("&&") {
		value = min(value, p.operand())
	}
	return value
}

func (p *conditionParser) operand() truth {
	switch {
	case p.accept("!"):
		return always - p.operand()
	case p.accept("("):
		value := p.or()
		p.accept(")")
		return value
	case p.accept("true"):
		return always
	case p.accept("false"): // to lit, a feature that no machine has
		return never
	case len(p.tokens) > 0:
		p.tokens = p.tokens[1:]
	}
	return sometimes
}
