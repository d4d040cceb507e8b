package config

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pipeopt/pipeopt/internal/layered"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Service holds the options that a server loaded when it started, for each request
// to override. It is immutable and safe for concurrent use.
type Service[T any] struct {
	def    *pipeline.Definition[T]
	entry  *model.Entry
	loaded *layered.Service
}

// NewService reads sources once, as [Load] does over the defaults. A request may give
// only the options that allowed names, and with them all that they hold.
//
// Think twice before you allow an option that is tagged file, or holds a pipeline
// whose passes have one: a request can then name any file for its key to read.
func NewService[T any](def *pipeline.Definition[T], allowed []string, sources ...Source) (*Service[T], error) {
	entry, err := entryOf(def)
	if err != nil {
		return nil, err
	}
	fields := make([]*model.Field, len(allowed))
	for i, name := range allowed {
		fields[i] = entry.Lookup(name)
		if fields[i] == nil {
			return nil, fmt.Errorf("`%s` has no option %q to allow; %s", entry.Name, name, entry.UnknownOptionHint(name))
		}
	}
	loaded, err := layered.NewService(grammar(), entry, fields, unwrap(sources))
	if err != nil {
		return nil, err
	}
	return &Service[T]{def: def, entry: entry, loaded: loaded}, nil
}

// Warnings returns those about the sources that [NewService] read.
func (s *Service[T]) Warnings() []diag.Diagnostic {
	if s == nil || s.loaded == nil {
		return nil
	}
	return slices.Clone(s.loaded.Warnings)
}

// Request lays a JSON object, as [JSON] reads it but only in UTF-8, over all other
// layers. Bad input gives a *[diag.Error].
func (s *Service[T]) Request(data []byte) (Request[T], error) {
	if s == nil || s.loaded == nil {
		return Request[T]{}, errors.New("the service does not come from NewService")
	}
	found, err := s.loaded.Request(data)
	if err != nil {
		return Request[T]{}, err
	}
	return Request[T]{service: s, found: found, step: pipelineOf(found.Nodes)}, nil
}

// Request is the checked options of one request.
type Request[T any] struct {
	service *Service[T]
	found   layered.Request
	step    *pipeline.Pipeline
}

var errNoRequest = errors.New("the request is empty, since it failed or never was read")

// Key returns what [pipeline.Definition.Key] gives for the options.
func (r Request[T]) Key(parts ...pipeline.KeyPart) (pipeline.Key, error) {
	if r.service == nil {
		return pipeline.Key{}, errNoRequest
	}
	return r.step.Key(parts...)
}

// Options returns the options. A request that hits a cache need not ask for them.
func (r Request[T]) Options() (T, error) {
	if r.service == nil {
		var none T
		return none, errNoRequest
	}
	return r.service.def.Options(r.step.Steps()[0])
}

// Result returns the request's warnings, and where each option came from. What the
// request did not give keeps the origin that it has in the service.
func (r Request[T]) Result() Result {
	if r.service == nil {
		return Result{}
	}
	origins := map[string]Origin{}
	for i, f := range r.service.entry.Fields {
		origins[f.Name] = originOf(r.service.loaded.Origins[i])
	}
	for _, f := range r.found.Given {
		origins[f.Name] = Origin{Layer: LayerRequest}
	}
	return Result{Origins: origins, Warnings: r.found.Warnings}
}
