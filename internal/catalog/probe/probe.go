// Package probe learns the passes of a tool built on mlir-opt's main by running
// it. No probe lets a pass run: each nests the passes under an operation that is
// unregistered, or that the input lacks. The files opt*.go learn LLVM's opt.
package probe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// The codes of this package's diagnostics.
const (
	NotATool    = "not-a-tool"
	ProbeFailed = "probe-failed"
)

// DefaultTimeout is the time limit for one start of the tool, which takes 30 ms.
const DefaultTimeout = 10 * time.Second

// Config adjusts an import. The zero value is ready for use.
type Config struct {
	Timeout  time.Duration  // for each start of the tool
	Marks    []model.Table  // catalogs whose marks to inherit, besides the built-in ones
	Progress func(Progress) // called at each start of the tool, never concurrently
}

// Progress says how far an import has come.
type Progress struct {
	Stage       string
	Step, Steps int
	Starts      int
}

// Result is a catalog, with a warning for each thing that could not be learnt.
type Result struct {
	catalogfile.Contents
	Problems []diag.Diagnostic
}

// entry is a pass or pipeline while it is being learnt.
type entry struct {
	model.Entry
	options []*model.Field    // by name
	printed map[string]string // the options in the dump of a pass's defaults; nil if there is none

	undumped  bool // the tool cannot print it, so its types come from how values are refused
	abandoned bool // it made the tool hang, so it is not probed again
}

// stage is one step of an import.
type stage struct {
	name string
	run  func(context.Context)
}

// importer is the state of one import.
type importer struct {
	runner
	program, tool     string
	rules             syntax.Rules
	dialects          []string
	flags             map[string]cmdline.Kind
	passes, pipelines []*entry // those to probe
	abandoned         []*entry
	opt               *optImporter // nil unless the tool is LLVM's opt

	mu       sync.Mutex
	progress Progress
	problems []diag.Diagnostic
}

// Import learns the catalog of the program, a path or a name on PATH. If it is no
// such tool, the error is a *diag.Error.
func Import(ctx context.Context, program string, config Config) (*Result, error) {
	path, err := process.Find(program)
	if err != nil {
		return nil, err
	}
	scratch, err := process.NewScratch("import")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	if err := writeInputs(scratch.Dir); err != nil {
		return nil, err
	}

	im := &importer{
		program: strings.TrimSuffix(filepath.Base(program), ".exe"),
		runner: runner{
			path:    path,
			scratch: scratch,
			timeout: cmp.Or(config.Timeout, DefaultTimeout),
			slots:   make(chan struct{}, runtime.GOMAXPROCS(0)),
		},
	}
	im.started = func() {
		im.mu.Lock()
		defer im.mu.Unlock()
		im.progress.Starts++
		if config.Progress != nil {
			config.Progress(im.progress)
		}
	}
	stages := []stage{
		{"anchors and defaults", im.learnDefaults},
		{"option types", im.learnOptions},
		{"value rules", im.learnRules},
		{"pipelines", im.learnPipelines},
		{"scheduling", im.learnScheduling},
		{"the tool's own flags", im.learnFlags},
	}
	im.progress = Progress{Stage: "names", Step: 1, Steps: len(stages) + 1}
	if err := im.learnNames(ctx, program); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if im.opt != nil {
		stages = im.opt.stages()
	}
	for _, stage := range stages {
		im.progress.Stage = stage.name
		im.progress.Step++
		stage.run(ctx)
		if im.opt != nil && im.anyHung.Load() {
			// Its probes would take the silence for a refusal, and so learn something false.
			return nil, report.Fail(ProbeFailed, "raise --timeout", "opt did not answer a probe within %s", im.timeout)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return im.result(config.Marks)
}

func (im *importer) result(marks []model.Table) (*Result, error) {
	header := catalogfile.Header{Tool: im.tool, Program: im.program, Rules: im.rules, Dialects: im.dialects}
	if im.opt != nil {
		header.Language = catalogfile.LLVM
		header.Rules = syntax.RulesOfVersion(im.tool) // unused, and so it stays out of the keys
	}
	result := &Result{Contents: catalogfile.Contents{Header: header, Flags: im.flags}}
	for _, e := range slices.Concat(im.passes, im.pipelines, im.abandoned) {
		im.mark(e, marks)
		var err error
		if e.Schema, err = model.NewSchema(e.options); err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name, err)
		}
		result.Entries = append(result.Entries, &e.Entry)
	}
	im.reportLostMarks(result.Entries, marks)
	slices.SortFunc(im.problems, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Message, b.Message) })
	result.Problems = slices.Compact(im.problems)
	return result, nil
}

// warn notes something that was not learnt about a pass, or one of its options.
func (im *importer) warn(pass, option, format string, args ...any) {
	subject := pass
	if option != "" {
		subject += "{" + option + "}"
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	im.problems = append(im.problems, diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: ProbeFailed, Pass: pass, Option: option,
		Message: printable.Quote(subject) + ": " + fmt.Sprintf(format, args...),
	})
}

// forget makes an option's type unknown, so that a key keeps each occurrence.
func (im *importer) forget(e *entry, f *model.Field, why string) {
	*f = untyped(f)
	im.warn(e.Name, f.Name, "its type is unknown: %s", why)
}

// forgetNesting refuses the flag form of e, which would need its anchor.
func (im *importer) forgetNesting(e *entry, out outcome) {
	e.NoFlagForm = true
	im.warn(e.Name, "", "its nesting is unknown: the tool %s", out.reason())
}

// abandon gives up on e, as each further probe of it would cost the time limit.
func (im *importer) abandon(e *entry, out outcome) {
	e.abandoned, e.NoFlagForm = true, true
	for _, f := range e.options {
		*f = untyped(f)
	}
	im.warn(e.Name, "", "its nesting and the types of its options are unknown: the tool %s", out.reason())
}

func (im *importer) dropAbandoned() {
	drop := func(e *entry) bool {
		if e.abandoned {
			im.abandoned = append(im.abandoned, e)
		}
		return e.abandoned
	}
	im.passes, im.pipelines = slices.DeleteFunc(im.passes, drop), slices.DeleteFunc(im.pipelines, drop)
}

func untyped(f *model.Field) model.Field {
	return model.Field{Name: f.Name, Help: f.Help, Optional: true}
}
