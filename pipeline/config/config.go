// Package config fills an option struct from layered sources. From the lowest:
//
//  1. defaults
//  2. JSON: [File], [JSON]
//  3. the environment: [Env], [LLVM.EnvFlags]
//  4. text: [Spec], [Settings]
//  5. flags: [Bind], [GFlags], [LLVM.Flags]
//  6. a request: [Service.Request]
//
// A list that is repeated within one source appends; a higher source replaces it,
// as it does a map or a nested struct. The same values give the same key, whichever
// source they come from. Each input may have 1 MiB.
package config

import (
	"errors"
	"reflect"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/layered"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Layer is the kind of source that a value came from.
type Layer string

// The layers, from the lowest.
const (
	LayerDefault  Layer = "default" // no source gave the option
	LayerConfig   Layer = "config"
	LayerEnv      Layer = "env"
	LayerSettings Layer = "settings" // from Settings or Spec
	LayerFlag     Layer = "flag"
	LayerRequest  Layer = "request" // from Service.Request
)

// Origin says where a value came from. It never affects a key.
type Origin struct {
	Layer Layer  `json:"layer"`
	Place string `json:"place,omitempty"` // for people: "options.json:3:4", "$NAME" or "--name"
}

// Result is what [Load] found besides the values.
type Result struct {
	Origins  map[string]Origin // of every option, by its name
	Warnings []diag.Diagnostic // set after an error too
	Args     []string          // the words among flags that are no flags, in order
}

// Load lays sources over options, which come from [pipeline.Definition.New] and, if
// they have been changed since, are valid. Sources apply by layer, and within a layer
// in the order given; a nil one is skipped. Validate sees only the final values.
//
// After an error, options are as they were. Bad input gives a *[diag.Error] with the
// source and place of every problem.
func Load[T any](def *pipeline.Definition[T], options *T, sources ...Source) (Result, error) {
	if _, err := entryOf(def); err != nil {
		return Result{}, err
	}
	// The defaults may be invalid, as they are where an option is required.
	var start pipeline.Element = def
	if options == nil || !reflect.DeepEqual(*options, def.New()) {
		start = def.With(options)
	}
	base, err := nodeOf(start)
	if err != nil {
		return Result{}, err
	}
	found, err := layered.Load(grammar(), base.Entry, base.Values, unwrap(sources))
	result := Result{Warnings: found.Warnings}
	if err != nil {
		return result, err
	}
	loaded, err := typed(def, found)
	if err != nil {
		return result, err
	}
	result.Args, result.Origins = found.Args, make(map[string]Origin, len(found.Origins))
	for i, origin := range found.Origins {
		result.Origins[base.Entry.Fields[i].Name] = originOf(origin)
	}
	*options = loaded
	return result, nil
}

// typed returns the values as a T, unless T, which may be a view of only some of
// a catalog's options, would lose one.
func typed[T any](def *pipeline.Definition[T], found layered.Result) (T, error) {
	options, err := def.Options(pipelineOf(found.Nodes).Steps()[0])
	if err != nil {
		return options, err
	}
	held, err := nodeOf(def.With(&options))
	if err != nil {
		return options, err
	}
	for i, f := range held.Entry.Fields {
		if found.Values[i].Present && !held.Values[i].Present {
			return options, report.Fail(report.UnknownOption, "add a field for it",
				"%T cannot hold the option `%s`, given at %s", options, f.Name, found.Origins[i].Place)
		}
	}
	return options, nil
}

// nodeOf returns the node of a definition, or of a step that it has made.
func nodeOf(e pipeline.Element) (*model.Node, error) {
	nodes, err := model.NodesOf(e)
	if err != nil {
		return nil, err
	}
	return nodes[0], nil
}

func unwrap(sources []Source) []layered.Source {
	inner := make([]layered.Source, len(sources))
	for i, s := range sources {
		inner[i] = s
	}
	return inner
}

func originOf(o layered.Origin) Origin { return Origin{Layer: Layer(o.Layer.String()), Place: o.Place} }

func entryOf[T any](def *pipeline.Definition[T]) (*model.Entry, error) {
	table := model.TableOf(def)
	names := table.Names()
	if len(names) == 0 {
		return nil, errors.New("the definition does not come from Define or Bind")
	}
	return table.Lookup(names[0]), nil
}

func grammar() syntax.Grammar { return syntax.GrammarOf(pipeline.Registry{}) }

func pipelineOf(nodes []*model.Node) *pipeline.Pipeline {
	return model.Fill(&pipeline.Pipeline{}, nodes)
}
