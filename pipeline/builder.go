package pipeline

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Element is what a [Builder] adds: a *[Definition] with its default options, a
// [Step] from [Definition.With] or from a pipeline, or all of a *[Pipeline].
type Element interface{ model.Element }

// Builder puts a pipeline together, like MLIR's OpPassManager. Its methods return
// no errors: the call that runs the builder does. What is added to the zero Builder
// goes nowhere.
type Builder struct {
	parent *model.Node
	errs   *[]error // and warnings, whose diagnostics say that they are
}

// Add appends elements. A pass that has an anchor must be added under it.
func (b *Builder) Add(elements ...Element) {
	if b.unattached() {
		return
	}
	for _, element := range elements {
		if p, isPipeline := element.(*Pipeline); isPipeline && p == nil {
			continue
		}
		nodes, err := nodesToAdd(element)
		if err != nil {
			*b.errs = append(*b.errs, err)
		}
		b.parent.Children = append(b.parent.Children, nodes...)
	}
}

func nodesToAdd(element Element) ([]*model.Node, error) {
	if model.IsNil(element) {
		return nil, errors.New("an element is nil")
	}
	if step, ok := element.(Step); ok {
		if _, err := step.node(); err != nil {
			return nil, err
		}
	}
	nodes, err := model.NodesOf(element)
	if _, isSource := element.(Source); isSource && len(nodes) == 0 {
		return nil, errUndefined
	}
	return nodes, err
}

// Nest appends an anchor, such as "func.func", and returns the builder of its
// contents. Each call makes a new anchor; one that stays empty is dropped.
// Around passes of LLVM it appends an adaptor, such as "function<eager-inv>".
func (b *Builder) Nest(operation string) *Builder {
	if b.unattached() {
		return b
	}
	name, _, _ := strings.Cut(operation, "<")
	parameters := operation[len(name):]
	if !syntax.IsOperation(name) || parameters != "" && !strings.HasSuffix(parameters, ">") {
		*b.errs = append(*b.errs, report.Fail(report.BadAnchor, "an anchor looks like `func.func`",
			"%s is not the name of an operation", printable.Quote(operation)))
	}
	anchor := &model.Node{Name: name, Groups: parameters, Anchor: true, At: report.Nowhere, Unchecked: true}
	b.parent.Children = append(b.parent.Children, anchor)
	return &Builder{parent: anchor, errs: b.errs}
}

// Warn reports a likely mistake in the options that the builder was given. The warning
// points at the pipeline in the text that is being parsed; [Build] has none, and drops it.
// Only Message is needed.
func (b *Builder) Warn(d diag.Diagnostic) {
	if b.unattached() {
		return
	}
	d.Severity = diag.SeverityWarning
	d.Code = cmp.Or(d.Code, report.Advice)
	*b.errs = append(*b.errs, &diag.Error{Diagnostics: []diag.Diagnostic{d}})
}

func (b *Builder) unattached() bool { return b == nil || b.parent == nil }

// collect runs build and returns what it added, unchecked and unexpanded.
func collect(build func(*Builder)) ([]*model.Node, error) {
	b := Builder{parent: &model.Node{}, errs: new([]error)}
	build(&b)
	return b.parent.Children, errors.Join(*b.errs...)
}

// Build makes a pipeline without text. It has the same canonical text and key as
// the pipeline that is parsed from that text.
func Build(build func(*Builder)) (*Pipeline, error) {
	if build == nil {
		return nil, errors.New("the function to build with is nil")
	}
	nodes, err := collect(build)
	r := newResolver("", model.Declared{}, parseConfig{})
	return finish(r, r.Adopt(nodes, err))
}
