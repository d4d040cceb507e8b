package cached

import (
	"context"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// spellingShows lists the flags under which two spellings of one pipeline can act
// differently: they add passes, change what the flags for single passes are nested
// in, or print the pipeline.
var spellingShows = []string{"load", "load-pass-plugin", "load-dialect-plugin", "no-implicit-module", "dump-pass-pipeline"}

// respell returns the command's passes as a catalog reads them, so that all their
// spellings share a key. It returns nil, and the text counts as written, unless the
// catalog matches the tool, knows each flag, and has no doubt that the tool takes the
// text: a spelling that the tool rejects must not hit.
func (j *job) respell() *pipeline.Pipeline {
	if j.tool.vouchedFor() || j.tool.family != cmdline.MLIROpt && j.tool.family != cmdline.Opt {
		return nil
	}
	found, outline := j.findCatalog()
	if found == nil {
		return nil
	}
	table := catalogfile.Of(found)
	inv := j.inv
	if j.tool.family == cmdline.MLIROpt {
		isPass := func(name string) bool { return table.Lookup(name) != nil }
		inv = cmdline.Tool{Family: j.tool.family, IsPass: isPass}.Read(inv.Program, inv.Words)
	}
	for _, arg := range inv.Args {
		if arg.Role == cmdline.Unknown || arg.Role == cmdline.Separator || arg.Unfinished || slices.Contains(spellingShows, arg.Name) {
			return nil
		}
	}

	var words []string
	for _, arg := range inv.All(cmdline.Pass, cmdline.Pipeline) {
		if !j.catalogDecides(arg, table, outline) {
			return nil
		}
		words = append(words, inv.WordsOf(arg)...)
	}
	passes := parseExactly(found, words)
	if passes != nil {
		j.inv = inv
	}
	return passes
}

// catalogDecides reports whether the catalog knows what a flag that adds passes
// means to this very tool.
func (j *job) catalogDecides(arg cmdline.Arg, table *catalogfile.Table, outline probe.Outline) bool {
	if j.tool.family == cmdline.Opt {
		// Its help shows no parameters, so only the version of a release can vouch for them.
		return arg.Role == cmdline.Pipeline && !strings.Contains(table.Tool(), "git")
	}
	// A registered pipeline nests its passes by other rules as a flag than in text.
	if arg.Role == cmdline.Pass && table.Lookup(arg.Name).Pipeline {
		return false
	}
	for _, name := range append(strings.FieldsFunc(arg.Value, isSeparator), arg.Name) {
		if entry := table.Lookup(name); entry != nil && !outline.Has(entry) {
			return false
		}
	}
	return true
}

// parseExactly returns nil for flags that raise any error or warning.
func parseExactly(known *catalog.Catalog, flags []string) *pipeline.Pipeline {
	registry, err := pipeline.NewRegistry(known)
	if err != nil {
		return nil
	}
	warned := false
	passes, err := registry.ParseFlags(flags, pipeline.Strict(), pipeline.OnWarning(func(diag.Diagnostic) { warned = true }))
	if err != nil || warned {
		return nil
	}
	return passes
}

// findCatalog returns the first catalog of this program and version, or nil. Only a
// program that a catalog is named after is asked about itself, and only once.
func (j *job) findCatalog() (*catalog.Catalog, probe.Outline) {
	if j.Catalogs == nil {
		return nil, ""
	}
	var outline probe.Outline
	for candidate := range j.Catalogs(j.tool.family) {
		table := catalogfile.Of(candidate)
		if table.Incomplete() || cmdline.Stem(table.Program()) != cmdline.Stem(j.tool.path) {
			continue
		}
		if outline == "" {
			outline = j.tool.outline()
		}
		if outline == "" {
			break
		}
		if outline.Version() == table.Tool() {
			return candidate, outline
		}
	}
	return nil, ""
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
