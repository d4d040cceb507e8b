package tablegen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

func (im *importer) entry(p pass) (*model.Entry, error) {
	e := &model.Entry{Name: p.Argument, Help: oneLine(p.Summary)}
	im.setAnchor(e, p)

	var fields []*model.Field
	has := func(name string) bool {
		return slices.ContainsFunc(fields, func(f *model.Field) bool { return f.Name == name })
	}
	for _, o := range p.options {
		if !syntax.IsName(o.Argument) || has(o.Argument) {
			im.warn(e.Name, o.Argument, "it is left out, because pipeline text cannot name it")
			continue
		}
		f, readable := fieldOf(o)
		if !readable {
			im.warn(e.Name, f.Name, "its type is unknown: C++ decides how %s is read", printable.Quote(oneLine(o.Type)))
		}
		if p.Constructor != "" {
			// Hand-written C++ makes the pass, and can set any option, as it does for
			// promote-single-iter of affine-loop-normalize.
			f.ToolDefault = model.Value{}
		}
		fields = append(fields, f)
	}
	// C++ may declare these, and without their marks a key would miss an input.
	for _, f := range im.markedInBase(e.Name) {
		if !has(f.Name) {
			fields = append(fields, f)
		}
	}
	var err error
	if e.Schema, err = model.NewSchema(fields); err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	return e, nil
}

func (im *importer) markedInBase(name string) []*model.Field {
	if im.Base == nil || im.Base.Lookup(name) == nil {
		return nil
	}
	return slices.DeleteFunc(clone(im.Base.Lookup(name)).Fields, func(f *model.Field) bool {
		return !f.File && !f.HoldsPipeline && f.Host == nil
	})
}

func (im *importer) setAnchor(e *model.Entry, p pass) {
	switch template, class := p.target(); {
	case template == "InterfacePass":
		if name := lastName(class); name == "FunctionOpInterface" || name == "CallableOpInterface" {
			e.Unschedulable = []string{"builtin.module", "gpu.module"}
		}
	case template == "OperationPass" && class == "":
	case template == "OperationPass" && im.operationName(class, p.file) != "":
		e.Anchor = im.operationName(class, p.file)
	default:
		e.NoFlagForm = true
		im.warn(e.Name, "", "its nesting is unknown: no one operation was found for %s", printable.Quote(p.BaseClass))
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
