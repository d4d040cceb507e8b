// Package tablegen makes a catalog from a project's TableGen files, with no build
// of its tool. The real llvm-tblgen reads them. C++ can declare more than they do,
// so the catalog is marked incomplete, and a fact that cannot be read is left out.
// The C++ sources, if they are given too, close the catalog.
package tablegen

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Config says what to import.
type Config struct {
	Paths    []string // .td files, and folders to search for them
	Sources  []string // C++ files, and folders to search for them
	Includes []string // folders for `include`, ahead of those that are found
	Program  string   // the name of the project's tool

	Base  *catalogfile.Table // the passes that the tool has besides, or nil
	Marks []model.Table      // catalogs whose marks to inherit

	Tblgen  string        // the program; empty to look for llvm-tblgen
	Timeout time.Duration // for each start of it; 0 means none
}

// importer is the state of one import.
type importer struct {
	Config
	tblgen       tblgen
	files        []string // all .td files
	operations   []operation
	passOfRecord map[string]string
	sources      []string
	declared     *extract.Declared // nil without sources
	problems     []diag.Diagnostic
}

// Import returns the catalog, with a warning for each thing that could not be read.
func Import(ctx context.Context, config Config) (*probe.Result, error) {
	im := &importer{Config: config, passOfRecord: map[string]string{}}
	var err error
	if im.files, err = findFiles(config.Paths, ".td"); err != nil {
		return nil, err
	}
	if config.Paths != nil {
		if im.tblgen, err = findTblgen(config); err != nil {
			return nil, err
		}
	}
	if config.Sources != nil {
		if err := im.readSources(ctx); err != nil {
			return nil, err
		}
	}
	passes, err := im.readPasses(ctx)
	if err != nil {
		return nil, err
	}
	if len(passes) == 0 && (im.declared == nil || im.declared.Registered == nil) {
		return nil, im.noPasses()
	}
	if err := im.readOperations(ctx, passes); err != nil {
		return nil, err
	}
	return im.result(passes)
}

// readPasses returns the declarations of each name. A file that is included by
// several others declares its passes several times.
func (im *importer) readPasses(ctx context.Context) (map[string][]pass, error) {
	passes := map[string][]pass{}
	for _, file := range im.files {
		text, err := textOf(file)
		if err != nil {
			return nil, err
		}
		if !mayDeclarePasses(file, text) && !slices.Contains(im.Paths, file) {
			continue
		}
		found, err := im.passesOf(ctx, file, buildOptions(text))
		if refusal := asRefusal(err); refusal != nil {
			im.warn("", "", "%s is left out: %s", printable.Quote(file), refusal).Hint = includeHint
			continue
		}
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			passes[p.Argument] = append(passes[p.Argument], p)
			im.passOfRecord[p.record] = p.Argument
		}
	}
	return passes, nil
}

// passesOf reads a file with none of its build options and with all of them, since
// the tool may be built either way. A pass too many causes no false error.
func (im *importer) passesOf(ctx context.Context, file string, macros []string) ([]pass, error) {
	records, err := im.tblgen.dump(ctx, file)
	if err != nil {
		return nil, err
	}
	passes, err := records.passes(file)
	if err != nil || len(macros) == 0 {
		return passes, err
	}
	records, err = im.tblgen.dump(ctx, file, macros...)
	if refusal := asRefusal(err); refusal != nil {
		im.warn("", "", "what %s declares under #ifdef is left out: %s", printable.Quote(file), refusal).Hint = includeHint
		return passes, nil
	}
	if err != nil {
		return nil, err
	}
	optional, err := records.passes(file)
	return append(passes, optional...), err
}

const includeHint = "if it lacks a file, name that file's folder with -I; MLIR's own are in Debian's libmlir-22-dev"

func (im *importer) noPasses() error {
	none := diag.Diagnostic{
		Severity: diag.SeverityError, Code: report.Empty,
		Message: fmt.Sprintf("no pass is declared in the %d .td files that were found", len(im.files)),
		Hint:    "give --tablegen the project's folder, or its Passes.td files",
	}
	return &diag.Error{Diagnostics: append(im.problems, none)}
}

func (im *importer) result(passes map[string][]pass) (*probe.Result, error) {
	result := &probe.Result{}
	if im.Base != nil {
		result.Contents = im.Base.Contents()
	}
	result.Tool = im.version(passes)
	result.Program = im.Program
	result.Incomplete = true
	result.Closed, result.Words = false, nil
	result.Dialects = nil // a list that lacked one would cause false warnings

	var own []*model.Entry
	for _, name := range slices.Sorted(maps.Keys(passes)) {
		if !im.isUsable(passes[name]) {
			continue
		}
		entry, err := im.entry(passes[name][0])
		if err != nil {
			return nil, err
		}
		own = append(own, entry)
	}
	inherited := slices.DeleteFunc(result.Entries, func(e *model.Entry) bool { return passes[e.Name] != nil })
	result.Entries = own
	for _, e := range inherited {
		result.Entries = append(result.Entries, clone(e))
	}
	var err error
	if result.Operations, err = im.listOperations(); err != nil {
		return nil, err
	}
	if im.declared != nil {
		im.close(&result.Contents)
	}
	marks := im.Marks
	if im.Base != nil {
		marks = append(slices.Clip(marks), im.Base)
	}
	result.Problems = slices.Concat(im.problems, probe.Mark(result.Entries, marks))
	return result, nil
}

// clone returns an entry whose options can be marked without changing those of e.
func clone(e *model.Entry) *model.Entry {
	entry := *e
	schema := *e.Schema
	schema.Fields = nil
	for _, f := range e.Fields {
		field := *f
		field.Host = slices.Clip(f.Host)
		schema.Fields = append(schema.Fields, &field)
	}
	entry.Schema = &schema
	return &entry
}

// isUsable reports whether the declarations of one name make an entry.
func (im *importer) isUsable(declared []pass) bool {
	first := declared[0]
	if !syntax.IsName(first.Argument) {
		im.warn(first.Argument, "", "it is left out, because pipeline text cannot name it")
		return false
	}
	for _, other := range declared[1:] {
		if other.facts() != first.facts() {
			files := slices.Compact([]string{printable.Quote(first.file), printable.Quote(other.file)})
			im.warn(first.Argument, "", "it is left out, because it is declared in two ways, in %s", strings.Join(files, " and "))
			return false
		}
	}
	return true
}

// version stands for the tool's version in keys. The files give none, so it is a
// digest of what they declare, including the C++ that the catalog cannot express.
func (im *importer) version(passes map[string][]pass) string {
	var facts []string
	for _, declared := range passes {
		for _, p := range declared {
			facts = append(facts, p.facts())
		}
	}
	if im.declared != nil {
		for _, r := range im.declared.Registered {
			facts = append(facts, fmt.Sprintf("%q", append(im.declared.Options(r.Class), r.Name)))
		}
	}
	slices.Sort(facts)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(facts), "\n")))
	version := fmt.Sprintf("%s, TableGen %x", im.Program, sum[:8])
	if im.Base != nil {
		version += ", on " + im.Base.Tool()
	}
	return version
}

// warn notes something that was not read. It is about a pass or an option, unless
// those are empty.
func (im *importer) warn(pass, option, format string, args ...any) *diag.Diagnostic {
	message := fmt.Sprintf(format, args...)
	switch {
	case option != "":
		message = printable.Quote(pass+"{"+option+"}") + ": " + message
	case pass != "":
		message = printable.Quote(pass) + ": " + message
	}
	im.problems = append(im.problems, diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: probe.ProbeFailed, Pass: pass, Option: option, Message: message,
	})
	return &im.problems[len(im.problems)-1]
}
