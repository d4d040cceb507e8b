package syntax

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file reports the relaxations: what pipeopt takes and mlir-opt does not.

func (p Parser) refuse(at Span, what, hint string) *diag.Diagnostic {
	d := p.Report.Errorf(at, report.NotMLIR, "mlir-opt does not take %s", what)
	d.Hint = hint
	return d
}

func (p Parser) refuseRelaxations(spec *Spec, elements []Element) {
	for i := range elements {
		e := &elements[i]
		for j := range e.Groups {
			group := &e.Groups[j]
			if group.Angled(spec.Source) {
				p.refuseAngles(spec, e, group)
			} else {
				p.refuseGaps(group.Options)
			}
		}
		if e.Body != nil {
			p.refuseRelaxations(spec, e.Body.Elements)
		}
		if i == len(elements)-1 && !e.Comma.Empty() && !e.Broken {
			p.refuse(e.Comma, "a trailing comma", "remove it").Edit = report.Replace(e.Comma, "")
		}
	}
}

func (p Parser) refuseAngles(spec *Spec, e *Element, group *Group) {
	d := p.refuse(group.Open, "options in angle brackets", "write them in braces: `pass{a=1 b=2}`")
	if !p.Report.Kept(d) || group.Broken || e.Broken || e.Body != nil || len(e.Groups) > 1 {
		return
	}
	var options []string
	for _, option := range group.Options {
		if !option.Blank() {
			options = append(options, option.Span().In(spec.Source))
		}
	}
	if text := strings.Join(options, " "); Balanced(text) && SplitsInto(options) {
		d.Edit = report.Replace(group.Span(), "{"+text+"}")
	}
}

func (p Parser) refuseGaps(options []Option) {
	for i := range options {
		gap := Gap(options, i)
		if LacksSpace(gap.In(p.Report.Source)) {
			p.refuse(gap, "a tab or newline as the only thing between options", "add a space").Guess = report.Replace(At(gap.End), " ")
		}
	}
}

// NeedOuterAnchor reports a spec that has no anchor around it, if the parser is strict.
func (p Parser) NeedOuterAnchor(spec *Spec) {
	if !p.Strict || len(spec.Elements) == 0 || spec.OuterAnchor() != "" {
		return
	}
	first := &spec.Elements[0]
	if len(spec.Elements) > 1 && spec.Elements[1].Broken && first.Body != nil {
		return // the anchor is there, and what follows it has been reported
	}
	all := Span{Start: first.Name.Start, End: spec.Elements[len(spec.Elements)-1].Span().End}
	d := p.Report.Errorf(first.Name, report.NotMLIR, "mlir-opt needs one anchor around the whole pipeline")
	d.Hint = "wrap it in `builtin.module(...)`"
	d.Edit = Wrap(spec.Source, all, "builtin.module")
}
