package layered

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Service holds options that were loaded once, for many requests to override. It is
// immutable.
type Service struct {
	Origins  []Origin // by Field.Index
	Warnings []diag.Diagnostic

	grammar syntax.Grammar
	entry   *model.Entry
	passes  model.Table
	values  []model.Value
	allowed []*model.Field
}

// NewService loads sources over the defaults of entry. Requests may give the allowed options.
func NewService(grammar syntax.Grammar, entry *model.Entry, allowed []*model.Field, sources []Source) (*Service, error) {
	l, err := readAll(grammar, entry, entry.Defaults, sources)
	if err != nil {
		return nil, err
	}
	leftToRequests := func(f *model.Field) bool { return f.Required && !l.values[f.Index].Present }
	if !slices.ContainsFunc(allowed, leftToRequests) {
		l.judge()
	}
	warnings, err := l.findings()
	if err != nil {
		return nil, err
	}
	return &Service{
		Origins: l.origins(), Warnings: warnings,
		grammar: grammar, entry: entry, passes: l.passes, values: l.values, allowed: allowed,
	}, nil
}

// Request is the outcome of one request.
type Request struct {
	Nodes    []*model.Node // one step, the entry with its values
	Warnings []diag.Diagnostic
	Given    []*model.Field
}

// Request lays a JSON object over the service's options.
func (s *Service) Request(data []byte) (Request, error) {
	l := newLoader(s.grammar, s.entry, s.passes, s.values)
	l.layer = LayerRequest
	l.allowed = s.allowed
	l.places = make([]place, 0, min(len(s.allowed), 4))
	l.jsonText(l.open("<request>", strings.TrimPrefix(string(data), "\ufeff")))
	l.judge()
	nodes, warnings, err := l.finish()
	if err != nil {
		return Request{}, err
	}
	given := make([]*model.Field, len(l.places))
	for i, at := range l.places {
		given[i] = at.field
	}
	return Request{Nodes: nodes, Warnings: warnings, Given: given}, nil
}

// field returns the option that a key of a JSON object names, or reports why there is
// none. A request learns nothing of the options that it may not give.
func (l *loader) field(name word) *model.Field {
	if l.layer != LayerRequest || slices.Contains(l.allowed, l.entry.Lookup(name.String())) {
		return name.need(l.entry.Schema)
	}
	d := name.errorf(report.UnknownOption, "a request cannot give %s", name.quoted())
	if name.in.Kept(d) {
		names := make([]string, len(l.allowed))
		for i, f := range l.allowed {
			names[i] = f.Name
		}
		d.Option = name.String()
		d.Hint = suggest.Hint(name.String(), names, "it can give "+cmp.Or(strings.Join(names, ", "), "no option"))
	}
	return nil
}
