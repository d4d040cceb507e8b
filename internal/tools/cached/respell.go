package cached

import (
	"context"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/front"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// findCatalog looks for the catalog of this very program and version.
func (j *job) findCatalog() {
	if j.tool.vouchedFor() || !j.tool.family.RunsPasses() {
		return
	}
	j.fit = j.Fit(release.Program{Name: j.tool.path, Version: func() string {
		j.outline = j.tool.outline()
		return j.outline.Version()
	}})
}

// byCatalog reads the command as the tool's own catalog does.
func (j *job) byCatalog() *cmdline.Invocation {
	return front.ToolOf(j.fit.Catalog).Read(j.inv.Program, j.inv.Words)
}

// readPasses resolves the passes of a command as its tool would.
func (j *job) readPasses(inv *cmdline.Invocation, warn func(diag.Diagnostic)) ([]*model.Node, error) {
	var words []string
	for _, arg := range inv.Passes() {
		words = append(words, inv.WordsOf(arg)...)
	}
	config := resolve.Config{Strict: true, Warn: warn, Filename: "<flags>"}
	return front.Reader{Grammar: j.Grammar, Table: j.fit.Catalog, Config: config}.Flags(words)
}

// respell returns the command's passes as a catalog reads them, so that all their
// spellings share a key. It returns nil, and the text counts as written, unless the
// catalog matches the tool, the effects of each flag are known, and there is no doubt
// that the tool takes the text: a spelling that the tool rejects must not hit.
func (j *job) respell() []*model.Node {
	if !j.fit.Own {
		return nil
	}
	inv := j.byCatalog()
	if slices.ContainsFunc(inv.Args, func(arg cmdline.Arg) bool { return !j.allowsRespelling(arg) }) {
		return nil
	}
	warned := false
	passes, err := j.readPasses(inv, func(diag.Diagnostic) { warned = true })
	if err != nil || warned {
		return nil
	}
	j.inv = inv
	return append([]*model.Node{}, passes...) // an empty pipeline has been read too
}

// allowsRespelling reports whether an argument means the same beside any spelling of the passes.
func (j *job) allowsRespelling(arg cmdline.Arg) bool {
	switch arg.Role {
	case cmdline.Input:
		return true
	case cmdline.Own, cmdline.Output:
		return !arg.Unfinished && j.tool.family.Knows(arg.Name) && !arg.Effects().Has(cmdline.LoadsPlugin|cmdline.ShowsSpelling)
	case cmdline.Pipeline, cmdline.Pass:
		return j.catalogDecides(arg)
	}
	return false
}

// catalogDecides reports whether the catalog knows what a flag that adds passes
// means to this very tool.
func (j *job) catalogDecides(arg cmdline.Arg) bool {
	table := j.fit.Catalog
	if !j.tool.family.PassFlagsTakeOptions() {
		// Its help then shows no options, so only the version of a release can vouch for them.
		return arg.Role == cmdline.Pipeline && !strings.Contains(table.Tool(), "git")
	}
	// A registered pipeline nests its passes by other rules as a flag than in text.
	if arg.Role == cmdline.Pass && table.Lookup(arg.Name).Pipeline {
		return false
	}
	for _, name := range append(arg.Terms(), arg.Name) {
		if entry := table.Lookup(name); entry != nil && !j.outline.Has(entry) {
			return false
		}
	}
	return true
}

// doubt returns why the tool is likely to refuse the command, or nil.
func (j *job) doubt() error {
	inv := j.inv
	if j.fit.Own {
		inv = j.byCatalog()
		if inv.Passes() != nil && j.passes == nil {
			if _, err := j.readPasses(inv, nil); err != nil {
				return err
			}
		}
	}
	for _, fault := range inv.Faults() {
		// Without a catalog, any flag is unknown.
		if fault.Arg.Role != cmdline.Unknown || j.fit.Own {
			return report.Fail(report.BadFlag, fault.Hint, "%s", fault.Message)
		}
	}
	return nil
}

// outline returns what the tool says of itself, or "" if it will not say.
func (t *tool) outline() probe.Outline {
	text, _ := t.identity.Remember("outline 2", func() (string, error) {
		path, err := process.Find(t.name)
		if err != nil {
			return "", err
		}
		outline, err := probe.ReadOutline(context.Background(), path)
		return string(outline), err
	})
	return probe.Outline(text)
}
