package commands

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Silenced reports whether --no-warn hides d.
func (a *App) Silenced(d diag.Diagnostic) bool {
	return d.Severity == diag.SeverityWarning && (slices.Contains(a.noWarn, d.Code) || slices.Contains(a.noWarn, "all"))
}

// Show writes a diagnostic to standard error, unless it is silenced.
func (a *App) Show(d diag.Diagnostic) {
	if !a.Silenced(d) {
		a.Stderr.Diagnostic(a.advise(a.adviseLanguage(d), a.release))
	}
}

// adviseLanguage improves the hint for a pass of another language than the default one,
// in text that was read as that.
func (a *App) adviseLanguage(d diag.Diagnostic) diag.Diagnostic {
	if d.Code != report.UnknownPass || a.release.Catalog == nil || a.release.Language() != resolve.LanguageOf(nil) {
		return d
	}
	own := a.release.Language().Name()
	for other := range a.Shelf.Newest(func(program string) bool { return cmdline.FamilyOf(program).Language() != own }) {
		if other.Catalog.Lookup(d.Pass) != nil {
			d.Hint = fmt.Sprintf("for %s's pass of that name, give --catalog %s; otherwise, %s", other.Language().Name(), other.Name, d.Hint)
			break
		}
	}
	return d
}

// ShowError reports err, unless it is nil, and returns the exit status that it calls for.
func (a *App) ShowError(err error) int {
	var exit console.ExitError
	var invalid *diag.Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		a.ShowError(exit.Err)
		return exit.Status
	case errors.As(err, &invalid):
		for _, d := range invalid.Diagnostics {
			a.Show(d)
		}
		return console.ExitInvalid
	}
	a.Stderr.Printf("%s %s\n", a.Stderr.Paint(console.Red, a.Program+":"), printable.Text(err.Error()))
	return console.ExitTrouble
}

func (a *App) listHint() string { return "`" + a.Program + " list` shows the known ones" }

func (a *App) passAdvice() string {
	return a.listHint() + ", and --allow-unknown keeps others as written"
}

// advise improves the hint for an unknown name that another release has.
func (a *App) advise(d diag.Diagnostic, judge release.Release) diag.Diagnostic {
	if d.Code != report.UnknownPass && d.Code != report.UnknownOption && d.Code != report.PipelineString {
		return d
	}
	has := func(table model.Table) bool {
		entry := table.Lookup(d.Pass)
		return entry != nil && (d.Option == "" || entry.Lookup(d.Option) != nil)
	}
	if judge.Passes == nil || has(judge.Passes()) {
		return d
	}
	// Many names, such as sroa, mean one pass to MLIR and another to LLVM.
	own := judge.Language().Name()
	for other := range a.Shelf.Newest(func(program string) bool { return cmdline.FamilyOf(program).Language() == own }) {
		if has(other.Catalog) {
			exists := printable.Quote(cmp.Or(d.Option, d.Pass)) + " exists in " + other.Name + " but not in " + judge.Name
			d.Hint = strings.TrimSuffix(exists+"; "+d.Hint, "; ")
			break
		}
	}
	return d
}
