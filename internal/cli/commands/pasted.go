package commands

import (
	"io"
	"os"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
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
	return paste.Reader{Tool: a.toolOf, IsSpec: isSpec}
}

// isSpec goes by syntax alone, so it needs no catalog.
func isSpec(text string) bool {
	_, err := pipeline.FormatOneLine(text)
	return err == nil
}

// toolOf returns what its catalog knows of a program's flags. It selects no catalog,
// since a log may mention tools other than the one whose pipeline it holds.
func (a *App) toolOf(program string) (cmdline.Tool, error) {
	fit, err := a.Fit(program)
	if err != nil {
		return cmdline.Tool{}, err
	}
	tool := fit.Tool(fit.Passes())
	if a.AllowUnknown {
		tool.MayHave = cmdline.Any
	}
	return tool, nil
}

// selectCatalog makes the catalog suit the tool that a pipeline was found for. MLIR
// has passes of the same names as LLVM's, so a mismatch could pass unnoticed.
func (a *App) selectCatalog(found paste.Pipeline) error {
	if found.Program == "" {
		return nil
	}
	fit, err := a.Fit(found.Program)
	if err != nil {
		return err
	}
	a.release = fit.Release
	if language := found.Family.Language(); language != fit.Language().Name() && !a.AllowUnknown {
		return report.Fail(report.UnknownPass, "select a catalog of that tool, or keep the text as it is with --allow-unknown",
			"the command runs %s's passes, which the catalog does not describe", language)
	}
	return nil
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
