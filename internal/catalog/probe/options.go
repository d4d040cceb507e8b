package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// question gives one option of a pass a value, and sees what the tool prints.
type question struct {
	e     *entry
	f     *model.Field
	value string
	twice bool

	answered bool
	answer   string // the printed value, or else the reason why there is none
}

func (q *question) text() string {
	option := q.f.Name + "=" + q.value
	if q.twice {
		option += " " + option
	}
	for _, f := range q.e.options {
		// Printing an enum that has no valid default can crash the tool.
		if printed, ok := q.e.printed[f.Name]; ok && f != q.f && f.Kind == model.Enum && !defaultOf(f, printed).Present {
			option += " " + f.Name + "=" + f.Enum[0]
		}
	}
	return q.e.Name + "{" + option + "}"
}

func (im *importer) ask(ctx context.Context, questions []*question) {
	bisect(ctx, questions, func(batch []*question) bool {
		texts := make([]string, len(batch))
		for i, q := range batch {
			texts[i] = q.text()
		}
		out := im.dumpAnywhere(ctx, texts...)
		nodes, _ := dumpOf(out)
		ok := len(nodes) == 1 && slices.EqualFunc(nodes[0].Children, batch, func(n passtree.Node, q *question) bool { return n.Name == q.e.Name })
		for i, q := range batch {
			if q.answered = ok; ok {
				q.answer = splitOptions(nodes[0].Children[i].Options(), q.e.options)[q.f.Name]
			} else if len(batch) == 1 {
				q.answer = out.reason()
			}
		}
		return ok
	})
}

// learnOptions tells lists from scalars and floats from doubles, and then knows
// enough to read the printed defaults.
func (im *importer) learnOptions(ctx context.Context) {
	im.learnLists(ctx)
	im.learnNumbers(ctx)
	for _, e := range im.passes {
		for _, f := range e.options {
			if printed, ok := e.printed[f.Name]; ok && f.Kind != model.Unknown && f.Kind != model.Pipeline {
				if f.ToolDefault = defaultOf(f, printed); !f.ToolDefault.Present {
					im.warn(e.Name, f.Name, "its default is unknown: the tool prints none that is valid and steady")
				}
			}
		}
	}
}

const mislabelled = "it does not read numbers as the type in `--help` would"

// learnNumbers finds the width of floats. It also checks that a number is one: an
// author can have --help print any word in place of the type.
func (im *importer) learnNumbers(ctx context.Context) {
	var questions []*question
	for _, e := range im.passes {
		if e.undumped {
			continue
		}
		for _, f := range e.options {
			switch f.Kind {
			case model.Float:
				questions = append(questions, &question{e: e, f: f, value: "1e39"})
			case model.Int, model.Uint:
				questions = append(questions, &question{e: e, f: f, value: "010"})
			default:
			}
		}
	}
	im.ask(ctx, questions)
	for _, q := range questions {
		answer := strings.ToLower(strings.Trim(q.answer, "{}"))
		switch {
		case q.f.Kind != model.Float: // a pass may refuse the value, which tells nothing
			if q.answered && answer != "8" {
				im.forget(q.e, q.f, mislabelled)
			}
		case !q.answered:
			im.forget(q.e, q.f, "given a large number, the tool "+q.answer)
		case answer == "inf":
			q.f.Bits = 32
		case !strings.HasPrefix(answer, "1.0"):
			im.forget(q.e, q.f, mislabelled)
		}
	}
}

// learnLists gives each option one value twice: a list then has it twice.
func (im *importer) learnLists(ctx context.Context) {
	var questions []*question
	for _, e := range im.passes {
		for _, f := range e.options {
			printed, shown := e.printed[f.Name]
			switch {
			case f.Kind == model.Unknown:
			case e.printed != nil && !shown: // a scalar always prints
				f.List = true
			case syntax.IsName(printed) && scalarOf(f, printed).Present: // some options take nothing else
				questions = append(questions, &question{e: e, f: f, value: printed, twice: true})
			default:
				questions = append(questions, &question{e: e, f: f, value: sample(f), twice: true})
			}
		}
	}
	im.ask(ctx, questions)

	// A pass that checks a string may still take the empty one.
	var again []*question
	for _, q := range questions {
		if !q.answered && q.f.Kind == model.String {
			q.value = ""
			again = append(again, q)
		}
	}
	im.ask(ctx, again)

	for _, q := range questions {
		switch {
		case !q.answered && im.learnByRefusal(ctx, q.e, q.f):
			q.e.undumped = true
		case !q.answered:
			im.forget(q.e, q.f, "given a value, the tool "+q.answer)
		case strings.Contains(q.answer, ",") || q.answer == "{}":
			q.f.List = true
		case q.answer != q.value && (q.f.Kind != model.Float || q.answer == ""):
			im.forget(q.e, q.f, "the tool does not print the value that it is given")
		}
	}
}

// learnByRefusal tells a list from a scalar without a dump, for a pass that the tool
// crashes on printing. Only a list takes two values, unless they are strings. It reports
// whether that settled the type.
func (im *importer) learnByRefusal(ctx context.Context, e *entry, f *model.Field) bool {
	if e.printed != nil || f.Kind == model.String || f.Kind == model.Pipeline {
		return false
	}
	pair := sample(f) + "," + sample(f)
	out := im.build(ctx, "--pass-pipeline="+nowhere+"(any("+e.Name+"{"+f.Name+"="+pair+"}))")
	if out.mishap != "" {
		return false
	}
	if !strings.Contains(out.stderr, "failed to add") {
		f.List = f.Kind == model.Bool || f.Kind == model.Enum // a number could be a mislabelled string
		return f.List
	}
	return strings.Contains(out.stderr, "'"+pair+"'") && (f.Kind == model.Float) == strings.Contains(out.stderr, "floating point")
}

// sample returns a value of f's type that has no comma.
func sample(f *model.Field) string {
	switch f.Kind {
	case model.Bool:
		return "true"
	case model.Enum:
		return f.Enum[0]
	case model.String:
		return "a"
	case model.Pipeline:
		return "any()"
	}
	return "1"
}
