package run

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// task is an element of a pipeline, made ready to run on one kind of operation many times.
type task struct {
	step pipeline.Step
	node *model.Node
	end  int // the number of the pipeline's passes up to the last of this task

	pass *implementation // nil for an anchor

	// Of an anchor.
	way    *nesting
	inside []task
	alone  *pipeline.Pipeline // the anchor as a pipeline, which keeps its key text
}

// planKey identifies a pipeline by its nodes, which never change.
type planKey struct {
	first  **model.Node
	length int
	on     *kind
}

// plan returns the tasks of p, or why it cannot run on that kind of operation.
func (x *execution) plan(p *pipeline.Pipeline, on *kind, inOption bool) ([]task, error) {
	if p == nil {
		return nil, nil
	}
	nodes, err := model.NodesOf(p)
	if len(nodes) == 0 {
		return nil, err
	}
	key := planKey{&nodes[0], len(nodes), on}
	if tasks, done := x.plans.Load(key); done {
		return tasks.([]task), nil
	}
	var problems []diag.Diagnostic
	refuse := func(n *model.Node, d diag.Diagnostic) {
		if len(problems) < report.Most {
			problems = append(problems, errorAt(n, d))
		}
	}
	arranger{layout: x.layout, needsCode: true, inOption: inOption, refuse: refuse}.nodes(nodes, on, true)
	if problems != nil {
		return nil, &diag.Error{Diagnostics: problems}
	}
	tasks := (&planner{layout: x.layout}).tasks(p.Steps(), on, true)
	x.plans.Store(key, tasks)
	return tasks, nil
}

type planner struct {
	*layout
	passesSoFar int
}

func (p *planner) tasks(steps []pipeline.Step, on *kind, outermost bool) []task {
	var tasks []task
	for _, step := range steps {
		nodes, _ := model.NodesOf(step) // a step of a pipeline has one node, and no error
		switch n := nodes[0]; {
		case n.Expanded:
			tasks = append(tasks, p.tasks(step.Steps(), on, outermost && n.Entry.Anchor == "")...)
		case !n.Anchor:
			p.passesSoFar++
			tasks = append(tasks, task{step: step, node: n, end: p.passesSoFar, pass: p.implementationOn(on, n.Entry)})
		case isItself(n.Name, on, outermost):
			tasks = append(tasks, p.tasks(step.Steps(), on, false)...)
		default:
			way := on.inner(n.Name)
			inside := p.tasks(step.Steps(), way.child, false)
			alone := model.Fill(&pipeline.Pipeline{}, nodes)
			tasks = append(tasks, task{step: step, node: n, end: p.passesSoFar, way: way, inside: inside, alone: alone})
		}
	}
	return tasks
}
