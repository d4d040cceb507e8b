package cli

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// silenced reports whether --no-warn hides d.
func (a *app) silenced(d diag.Diagnostic) bool {
	return d.Severity == diag.SeverityWarning && (slices.Contains(a.noWarn, d.Code) || slices.Contains(a.noWarn, "all"))
}

// show writes a diagnostic to standard error, unless it is silenced.
func (a *app) show(d diag.Diagnostic) {
	if !a.silenced(d) {
		a.stderr.diagnostic(a.withReleases(d))
	}
}

// diagnostic writes d with its source line, carets and hint.
func (s *stream) diagnostic(d diag.Diagnostic) {
	colour := red
	if d.Severity == diag.SeverityWarning {
		colour = yellow
	}
	label := string(d.Severity) + ":"
	text := strings.Replace(d.String(), label, s.paint(colour, label), 1) + "\n"
	if line, carets := d.Excerpt(); carets != "" {
		text += "  " + line + "\n  " + s.paint(colour, carets) + "\n"
	}
	if d.Hint != "" {
		text += "  " + s.paint(cyan, "hint:") + " " + printable.Line(d.Hint) + "\n"
	}
	s.printf("%s", text)
}

// withReleases improves the hint for an unknown name, above all if another release has it.
func (a *app) withReleases(d diag.Diagnostic) diag.Diagnostic {
	if d.Code != report.UnknownPass && d.Code != report.UnknownOption && d.Code != report.PipelineString {
		return d
	}
	if d.Hint == report.NoNearPass {
		d.Hint = "`pipeopt list` shows the known ones, and --allow-unknown keeps others as written"
	}
	name := d.Pass
	if d.Option != "" {
		name = d.Option
	}
	has := func(source model.Source) bool {
		entry := model.TableOf(source).Lookup(d.Pass)
		return entry != nil && (d.Option == "" || entry.Lookup(d.Option) != nil)
	}
	if a.passes == nil || has(a.passes) {
		return d
	}
	for _, release := range slices.Backward(mlir.Names()) {
		if other, _ := mlir.Lookup(release); has(other) {
			exists := printable.Quote(name) + " exists in " + release + " but not in " + a.catalogName
			d.Hint = strings.TrimSuffix(exists+"; "+d.Hint, "; ")
			break
		}
	}
	return d
}
