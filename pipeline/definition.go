package pipeline

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Info describes a pass or a pipeline.
type Info struct {
	Name    string
	Aliases []string

	// Anchor is the operation that it must be nested under, such as "func.func",
	// or empty if any will do.
	Anchor string

	// Version enters the key. Change it whenever the same options start to give
	// different output.
	Version string

	Help       string
	Deprecated string // if not empty, the advice to give on each use

	// Opaque marks a pipeline that has no builder, because the compiler supplies
	// its passes.
	Opaque bool

	// Using holds the passes that an option's pipeline may name in its default tag. They
	// also serve [Definition.Parse] and package config where those are given no others.
	Using Source
}

// Definition is a pass or pipeline whose options are the struct T. As an
// [Element] it stands for itself with default options, and as a [Source] it
// registers itself.
type Definition[T any] struct {
	tableHandle
	nodesHandle
	*definition[T]
}

// definition is what the copies of a Definition share.
type definition[T any] struct {
	// Only for MustDefineLazily: what was declared, and the function that fills in the rest.
	info   Info
	define func()

	entry    *model.Entry
	plan     *plan
	quick    *quickPlan // nil if Hash must take the general route
	defaults T
}

// Define declares a pass or, if build is not nil, a pipeline. build adds the
// pipeline's steps, and must depend on nothing but the options that enter the key.
// Use struct{} for T where there are no options.
//
// The error names each field of T that is declared wrongly.
func Define[T any](info Info, build func(*Builder, *T)) (*Definition[T], error) {
	var using model.Table
	if info.Using != nil {
		using = model.TableOf(info.Using)
	}
	p, err := planOf(reflect.TypeFor[T](), scope{passes: using})
	if err = errors.Join(err, info.check(build != nil)); err != nil {
		return nil, fmt.Errorf("defining %q: %w", info.Name, err)
	}
	entry := &model.Entry{
		Schema: p.schema, Name: info.Name, Aliases: slices.Clone(info.Aliases), Anchor: info.Anchor,
		Version: info.Version, Help: info.Help, Deprecated: info.Deprecated, Pipeline: info.Opaque || build != nil,
		GoType: reflect.TypeFor[T](), Using: using,
	}
	if build != nil {
		entry.Build = func(values []model.Value) ([]*model.Node, error) {
			var options T
			p.store(unsafe.Pointer(&options), values)
			return collect(func(b *Builder) { build(b, &options) })
		}
	}
	return newDefinition[T](entry, p), nil
}

// MustDefine is like [Define] but panics on an error, for package-level variables.
func MustDefine[T any](info Info, build func(*Builder, *T)) *Definition[T] {
	return must(Define(info, build))
}

// MustDefineLazily is like [MustDefine], but looks at T, and so may panic, only when the
// definition is first used. A program that has many starts sooner.
func MustDefineLazily[T any](info Info, build func(*Builder, *T)) *Definition[T] {
	info.Aliases = slices.Clone(info.Aliases)
	d := &Definition[T]{definition: &definition[T]{info: info}}
	shared := d.definition
	defined := sync.OnceValue(func() *Definition[T] {
		full := MustDefine(info, build)
		shared.entry, shared.plan, shared.quick, shared.defaults = full.entry, full.plan, full.quick, full.defaults
		return full
	})
	d.define = func() { defined() }
	d.tableHandle = model.HoldTableLater(func() model.Source { return defined() })
	d.nodesHandle = model.HoldNodesLater(func() model.Element { return defined() })
	return d
}

func must[T any](d *Definition[T], err error) *Definition[T] {
	if err != nil {
		panic("pipeline: " + err.Error())
	}
	return d
}

func (info Info) check(hasBuilder bool) error {
	for _, name := range append([]string{info.Name}, info.Aliases...) {
		if !syntax.IsName(name) {
			return fmt.Errorf("%q cannot be the name of a pass", name)
		}
	}
	if info.Anchor != "" && (!syntax.IsOperation(info.Anchor) || info.Anchor == model.AnyAnchor) {
		return fmt.Errorf("the anchor %q is not the name of an operation; leave it empty to allow all", info.Anchor)
	}
	if info.Opaque && hasBuilder {
		return errors.New("an opaque pipeline has no builder")
	}
	return nil
}

func infoOf(e *model.Entry) Info {
	var using Source
	if e.Using != nil {
		using = model.HoldTable(e.Using)
	}
	return Info{
		Name: e.Name, Aliases: slices.Clone(e.Aliases), Anchor: e.Anchor, Version: e.Version,
		Help: e.Help, Deprecated: e.Deprecated, Opaque: e.Pipeline && e.Build == nil, Using: using,
	}
}

func newDefinition[T any](entry *model.Entry, p *plan) *Definition[T] {
	table := model.Declared{entry.Name: entry}
	for _, alias := range entry.Aliases {
		table[alias] = entry
	}
	d := &Definition[T]{tableHandle: model.HoldTable(table), definition: &definition[T]{entry: entry, plan: p, quick: quickPlanOf(entry, p)}}
	p.store(unsafe.Pointer(&d.defaults), entry.Defaults)
	// Validate may use variables that are not initialised yet, so it has to wait.
	d.nodesHandle = model.HoldNodes(&model.Node{
		Name: entry.Name, Entry: entry, Values: entry.Defaults, At: report.Nowhere, Unchecked: true,
	})
	return d
}

// Info returns what was declared.
func (d *Definition[T]) Info() Info {
	if info, isLazy := d.lazyInfo(); isLazy {
		return info
	}
	if d.undefined() {
		return Info{}
	}
	return infoOf(d.entry)
}

// lazyInfo returns what was declared without defining it, if d is from MustDefineLazily.
func (d *Definition[T]) lazyInfo() (Info, bool) {
	if d == nil || d.definition == nil || d.define == nil {
		return Info{}, false
	}
	info := d.info
	info.Aliases = slices.Clone(info.Aliases)
	return info, true
}

var errUndefined = errors.New("the definition does not come from Define or Bind")

// undefined comes before any use of the other fields.
func (d *Definition[T]) undefined() bool {
	if d == nil || d.definition == nil {
		return true
	}
	if d.define != nil {
		d.define()
	}
	return false
}

// New returns the default options. Every option struct starts here or in
// [Definition.Parse]; one that was never initialised is refused.
func (d *Definition[T]) New() T {
	if d.undefined() {
		var none T
		return none
	}
	return d.defaults
}

// Parse reads one element that names d, such as "lower{vectorize tile-sizes=4,4}".
// An option that holds a pipeline needs [Using], or [Info.Using].
func (d *Definition[T]) Parse(text string, with ...ParseOption) (T, error) {
	if d.undefined() {
		var none T
		return none, errUndefined
	}
	config := configOf(with)
	r := newResolver(text, tableOr(config.Using, tableOr(d.entry.Using, model.TableOf(d))), config)
	node := r.Single(d.entry)
	if err := r.Finish(); err != nil {
		var none T
		return none, err
	}
	return d.optionsOf(node)
}

// With returns the step that runs d with a copy of options. If they are invalid,
// the [Builder] that the step is added to fails.
func (d *Definition[T]) With(options *T) Step {
	node, err := d.node(options)
	if err != nil {
		return Step{nodesHandle: model.HoldError(err)}
	}
	return newStep(node, nil)
}

func (d *Definition[T]) node(options *T) (*model.Node, error) {
	if d.undefined() {
		return nil, errUndefined
	}
	if options == nil {
		return nil, report.Fail(report.Invalid, "start from the definition's New", "the options of `%s` are nil", d.entry.Name)
	}
	list := &report.List{File: d.entry.Name}
	values := d.plan.load(unsafe.Pointer(options), list)
	return &model.Node{Name: d.entry.Name, Entry: d.entry, Values: values, At: report.Nowhere}, list.Finish(nil)
}

// Options returns the options of a step that runs d, and an error for any other.
func (d *Definition[T]) Options(step Step) (T, error) {
	if d.undefined() {
		var none T
		return none, errUndefined
	}
	node, err := step.node()
	if err == nil && !d.entry.Same(node.Entry) {
		err = fmt.Errorf("the step %s does not run this definition of `%s`", printable.Quote(node.Name), d.entry.Name)
	}
	if err != nil {
		var none T
		return none, err
	}
	var options T
	d.plan.view(unsafe.Pointer(&options), node.Values)
	return options, nil
}

// Text returns the canonical text of d with the options.
func (d *Definition[T]) Text(options *T) (string, error) { return d.With(options).Text() }
