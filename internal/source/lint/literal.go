package lint

import (
	"fmt"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// literalLanguage is that of most strings which package extract finds in programs.
const literalLanguage = model.MLIR

// literal checks a string of a program that seems to hold a pipeline.
func (f *file) literal(item extract.Item) {
	text := item.Text.Text
	if item.MayFail {
		f.conclude(text, nil, &doubt{ExpectedFailure, "the program expects or catches a failure"})
		return
	}
	if item.Text.Vague {
		f.conclude(text, nil, &doubt{Substitution, "the string is put together at run time"})
		return
	}
	if item.ForLLVM {
		f.llvmLiteral(text)
		return
	}
	// What is not known to reach the parser as it stands may be a template or a sample.
	if !item.Parsed {
		if _, err := f.parseAnyNames(text.String(), resolve.Config{}); err != nil {
			f.conclude(text, nil, &doubt{Unsupported, "the string is not a whole pipeline"})
			return
		}
	}
	s := subject{text: text, tool: f.setup.literals, ownRoot: true}
	if !item.Rooted {
		s.anchor = model.AnyAnchor
		s.fragment = !strings.HasPrefix(strings.TrimSpace(text.String()), "builtin.module(")
	}
	if s.tool == nil {
		s.tool = f.likeliestTool(s)
		s.lenient = !item.Upstream || len(f.setup.declared) > 0
		s.nearMisses = true
	}
	if language := s.tool.Language().Name(); language != literalLanguage {
		f.conclude(text, nil, &doubt{OtherTool, fmt.Sprintf("the string is for %s, and %s is a catalog of %s", literalLanguage, s.tool.Name, language)})
		return
	}
	s.releases = s.tool.real
	s.strict = item.Parsed && s.tool.Catalog != nil
	s.lenient = s.lenient || s.tool.allowUnknown
	f.judge(s)
}

// llvmLiteral checks a string that a program gives to the LLVM that it links.
func (f *file) llvmLiteral(text origin.Text) {
	for _, t := range f.setup.tools {
		if t.Language().Name() == model.LLVM {
			f.judge(subject{text: text, tool: t, releases: t.real, strict: true, lenient: t.allowUnknown || t.mayLackPassIn(text.String())})
			return
		}
	}
	f.conclude(text, nil, &doubt{OtherTool, "the string is for LLVM, and no catalog of that is selected"})
}

// appliedPass checks the name of a pass that a transform script runs.
func (f *file) appliedPass(name origin.Text) {
	s := subject{text: name, tool: f.testedTool, ownRoot: true, anchor: model.AnyAnchor, fragment: true}
	switch {
	case f.facts.Fails || f.facts.ExpectsErrors:
		f.conclude(name, nil, expectedToFail)
		return
	case s.tool == nil: // any tool may load the script, so only a slip of the pen is sure to be wrong
		s.tool = f.likeliestTool(s)
		s.lenient = f.runsOtherTool || suggest.Slip(name.String(), s.tool.real.to.Names()) == ""
	}
	if s.tool.Language().Name() != literalLanguage {
		f.conclude(name, nil, &doubt{OtherTool, "the pass is of MLIR, and " + s.tool.Name + " is not"})
		return
	}
	s.releases = s.tool.real
	s.lenient = s.lenient || s.tool.allowUnknown
	f.judge(s)
}

// likeliestTool returns the first of the project's tools that knows the most of a
// string's passes.
func (f *file) likeliestTool(s subject) *tool {
	nodes, _ := f.parseAnyNames(s.text.String(), resolve.Config{Strict: s.strict, Anchor: s.anchor})
	best := f.setup.tools[0]
	most := 0
	for _, t := range f.setup.tools {
		known := 0
		walk(nodes, "", func(n *model.Node, _ string) {
			if !n.Anchor && t.hasPass(n.Name) {
				known++
			}
		})
		if known > most {
			best = t
			most = known
		}
	}
	return best
}
