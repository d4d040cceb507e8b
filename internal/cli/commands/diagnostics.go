package commands

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Silenced reports whether --no-warn hides d.
func (a *App) Silenced(d diag.Diagnostic) bool {
	return d.Severity == diag.SeverityWarning && (slices.Contains(a.noWarn, d.Code) || slices.Contains(a.noWarn, "all"))
}

// Show writes a diagnostic to standard error, unless it is silenced.
func (a *App) Show(d diag.Diagnostic) {
	if !a.Silenced(d) {
		a.Stderr.Diagnostic(a.advise(a.adviseLLVM(d), a.release))
	}
}

// adviseLLVM improves the hint for a pass of opt in text that was read as MLIR's.
func (a *App) adviseLLVM(d diag.Diagnostic) diag.Diagnostic {
	if d.Code != report.UnknownPass || a.release.Catalog == nil || a.release.IsLLVM() {
		return d
	}
	for _, other := range slices.Backward(a.builtinReleases()) {
		if other.IsLLVM() && model.TableOf(other.Catalog).Lookup(d.Pass) != nil {
			d.Hint = "for LLVM's pass of that name, give --catalog " + other.Name + "; otherwise, " + d.Hint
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
func (a *App) advise(d diag.Diagnostic, release lint.Release) diag.Diagnostic {
	if d.Code != report.UnknownPass && d.Code != report.UnknownOption && d.Code != report.PipelineString {
		return d
	}
	has := func(source model.Source) bool {
		entry := model.TableOf(source).Lookup(d.Pass)
		return entry != nil && (d.Option == "" || entry.Lookup(d.Option) != nil)
	}
	if release.Registry == nil || has(release.Registry) {
		return d
	}
	for _, other := range slices.Backward(a.builtinReleases()) {
		// Many names, such as sroa, mean one pass to MLIR and another to LLVM.
		if other.IsLLVM() == release.IsLLVM() && has(other.Catalog) {
			exists := printable.Quote(cmp.Or(d.Option, d.Pass)) + " exists in " + other.Name + " but not in " + release.Name
			d.Hint = strings.TrimSuffix(exists+"; "+d.Hint, "; ")
			break
		}
	}
	return d
}

// builtinReleases loads the built-in catalogs, once.
func (a *App) builtinReleases() []lint.Release {
	if a.builtins != nil {
		return a.builtins
	}
	for _, name := range a.Catalogs {
		if release, err := a.Load(name); err == nil {
			a.builtins = append(a.builtins, release)
		}
	}
	return a.builtins
}
