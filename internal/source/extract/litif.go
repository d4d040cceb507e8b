package extract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// mostConditions bounds the forms of one line, which double with each condition.
const mostConditions = 4

// formsOf returns a RUN: line as it is for each outcome of the conditions of its `%if`s.
func formsOf(line origin.Text) (forms []origin.Text, ok bool) {
	if !strings.Contains(line.String(), "%if ") {
		return []origin.Text{line}, true
	}
	var conditions []string
	for outcome := 0; outcome < 1<<len(conditions); outcome++ {
		r := branchReader{line: line, holds: func(condition string) bool {
			plain, negated := condition, false
			if rest := strings.TrimPrefix(condition, "!"); nameLength(rest, "-_.=+") == len(rest) {
				plain, negated = rest, rest != condition
			}
			if !slices.Contains(conditions, plain) {
				conditions = append(conditions, plain)
			}
			return (outcome>>slices.Index(conditions, plain)&1 == 1) != negated
		}}
		if !r.read(true, 0) || len(conditions) > mostConditions {
			return nil, false
		}
		forms = append(forms, r.form.Text())
	}
	return forms, true
}

// branchReader makes one form of `%if CONDITION %{ ... %} %else %{ ... %}`.
type branchReader struct {
	line  origin.Text
	holds func(condition string) bool
	at    int
	form  origin.Builder
}

var (
	branchMark = lazy.Regexp(`%%|%if |%\}`)
	elseMark   = lazy.Regexp(`^\s*%else\s*%\{`)
)

// read goes up to the end of the line or, at a depth above 0, past that of a branch.
func (r *branchReader) read(taken bool, depth int) bool {
	text := r.line.String()
	for depth <= syntax.MaxDepth {
		start, mark := len(text), ""
		if found := branchMark().FindStringIndex(text[r.at:]); found != nil {
			start, mark = r.at+found[0], text[r.at+found[0]:r.at+found[1]]
		}
		if mark == "%%" {
			start += len(mark)
		}
		if taken {
			r.form.AddRange(r.line, r.at, start)
		}
		r.at = start
		switch mark {
		case "":
			return depth == 0
		case "%}":
			r.at += len(mark)
			return depth > 0
		case "%if ":
			if !r.readIf(taken, depth) {
				return false
			}
		}
	}
	return false
}

func (r *branchReader) readIf(taken bool, depth int) bool {
	head, _, opens := strings.Cut(r.line.String()[r.at:], "%{")
	if !opens {
		return false
	}
	r.at += len(head) + len("%{")
	holds := r.holds(strings.TrimSpace(strings.TrimPrefix(head, "%if ")))
	if !r.read(taken && holds, depth+1) {
		return false
	}
	otherwise := elseMark().FindString(r.line.String()[r.at:])
	r.at += len(otherwise)
	return otherwise == "" || r.read(taken && !holds, depth+1)
}

// once returns a visit that passes over a command which another form of the line had too.
func once(visit func(Item)) func(Item) {
	seen := map[string]bool{}
	return func(item Item) {
		var words strings.Builder
		fmt.Fprint(&words, item.Kind, item.MayFail, item.Text.Span(), item.Text.String())
		for _, arg := range item.Args {
			fmt.Fprint(&words, arg.Span(), arg.String())
		}
		if key := words.String(); !seen[key] {
			seen[key] = true
			visit(item)
		}
	}
}
