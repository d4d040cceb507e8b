package commands

import (
	"io"
	"os"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/internal/source/paste"
	"github.com/pipeopt/pipeopt/pipeline"
)

// How much is searched for a pipeline. A reproducer has its pipeline after all of
// its IR. A stream may never end, and should be refused within a second.
const (
	maxLogFile   = 1 << 30
	maxLogStream = 32 << 20
)

func (a *App) pasteReader() paste.Reader {
	return paste.Reader{Tool: a.toolOf, IsSpec: isSpec, AllowUnknown: a.AllowUnknown}
}

// isSpec goes by syntax alone, so it needs no catalog.
func isSpec(text string) bool {
	_, err := pipeline.FormatOneLine(text)
	return err == nil
}

// toolOf returns what the catalog knows of a tool's flags. It selects no catalog,
// since a log may mention tools other than the one whose pipeline it holds.
func (a *App) toolOf(family cmdline.Family, program string) (cmdline.Tool, error) {
	load := a.Release
	if name := a.impliedCatalog(program); name != "" {
		load = func() (lint.Release, error) { return a.Load(name) }
	}
	release, err := load()
	if err != nil {
		return cmdline.Tool{}, err
	}
	table := model.TableOf(release.Registry)
	tool := cmdline.Tool{Family: family}
	if release.Catalog != nil {
		tool.Kinds = catalogfile.Of(release.Catalog).FlagKinds()
	}
	isLLVM := model.LanguageOf(table) != nil
	if isLLVM && family == cmdline.MLIROpt {
		tool.Family = cmdline.Opt // the name was only a guess
	}
	// Some flags of LLVM's tools are named as passes are, and llc has no flags for passes.
	own := tool
	tool.IsPass = func(name string) bool {
		role, _ := own.Lookup(name)
		return table.Lookup(name) != nil && family != cmdline.LLC && (!isLLVM || role != cmdline.Own)
	}
	return tool, nil
}

// impliedCatalog returns the catalog that a program calls for, unless a flag has selected one.
func (a *App) impliedCatalog(program string) string {
	if a.CatalogFor == nil || a.CatalogName != "" && !a.catalogIsImplied {
		return ""
	}
	return a.CatalogFor(program)
}

// selectCatalog makes the catalog suit the tool that a pipeline was found for. MLIR
// has passes of the same names as LLVM's, so a mismatch could pass unnoticed.
func (a *App) selectCatalog(found paste.Pipeline) error {
	if name := a.impliedCatalog(found.Program); name != "" && name != a.CatalogName {
		a.CatalogName = name
		a.catalogIsImplied = true
		a.release = lint.Release{}
	}
	if !found.Family.TakesPassesText() {
		return nil
	}
	registry, err := a.Registry()
	if err == nil && model.LanguageOf(model.TableOf(registry)) == nil && !a.AllowUnknown {
		return report.Fail(report.UnknownPass, "select a catalog of opt, or keep the text as it is with --allow-unknown",
			"the command runs LLVM's passes, which the catalog does not describe")
	}
	return err
}

func (a *App) readSpecText(text, name string) (paste.Pipeline, error) {
	return a.replayed(a.pasteReader().Text(text, name))
}

// input is an open file, or standard input.
type input struct {
	io.Reader
	name  string
	limit int64
	close func() error
}

// open opens a file, or standard input for "-".
func (a *App) open(path string) (input, error) {
	in := input{Reader: a.Stdin, name: "<stdin>", limit: maxLogStream, close: func() error { return nil }}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return input{}, err
		}
		in.Reader = file
		in.name = path
		in.close = file.Close
	}
	if file, isFile := in.Reader.(*os.File); isFile {
		// A file past its own limit is refused as quickly as a stream.
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() && info.Size() <= maxLogFile {
			in.limit = maxLogFile
		}
	}
	return in, nil
}

// readSpecFile reads a file, or standard input for "-".
func (a *App) readSpecFile(path string) (paste.Pipeline, error) {
	return a.replayed(a.findIn(path))
}

func (a *App) findIn(path string) (paste.Pipeline, error) {
	in, err := a.open(path)
	if err != nil {
		return paste.Pipeline{}, err
	}
	defer in.close() //nolint:errcheck // it was only read
	return a.pasteReader().Read(in, in.name, in.limit)
}

// replayed follows a command with --run-reproducer to the reproducer that it names.
func (a *App) replayed(found paste.Pipeline, err error) (paste.Pipeline, error) {
	if err != nil || found.Replays == "" {
		return found, err
	}
	reproducer, err := a.findIn(found.Replays)
	if err == nil && reproducer.Form != paste.Reproducer {
		err = report.Fail(report.Empty, "--run-reproducer takes the file that the tool wrote when it failed",
			"%s is no reproducer", printable.Quote(found.Replays))
	}
	reproducer.Form = paste.Command
	return reproducer, err
}
