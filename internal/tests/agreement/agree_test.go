package agreement

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// agree checks that we and the tool have the same verdict on a spec, and that our
// canonical text means to the tool what the spec does. It returns the tool's verdict.
func (m tool) agree(t *testing.T, spec string) bool {
	t.Helper()
	theirs := m.judge(t, spec)
	p, err := upstream().Parse(spec, pipeline.Strict())
	if text, compare := checkVerdict(t, spec, theirs, p, err); compare && text != spec {
		if ours := m.judge(t, text); ours.dump != theirs.dump {
			t.Errorf("the tool reads %q and our %q as\n%s\nand\n%s%s", spec, text, theirs.dump, ours.dump, ours.complaint)
		}
	}
	if err == nil {
		if a, b := meaning(must(upstream().Parse(spec))(t)), meaning(p); a != b {
			t.Errorf("%q means %q, but %q when strict", spec, a, b)
		}
	}
	return theirs.accepts()
}

// meaning returns the canonical text, or else the error, which quotes the value that has none.
func meaning(p *pipeline.Pipeline) string {
	text, err := p.Text()
	if err != nil {
		return err.Error()
	}
	return text
}

func (m tool) agreeOnFlags(t *testing.T, args []string) bool {
	t.Helper()
	theirs := m.judgeFlags(t, args)
	p, err := upstream().ParseFlags(args, pipeline.Strict())
	if text, compare := checkVerdict(t, strings.Join(args, " "), theirs, p, err); compare {
		want, got := theirs.dump, m.judge(t, text).dump
		if slices.ContainsFunc(slices.Collect(p.Passes()), func(s pipeline.Step) bool { return s.Kind() == pipeline.KindPipeline }) {
			want, got = mergeAnchors(want), mergeAnchors(got)
		}
		if got != want {
			t.Errorf("the tool reads %q and our %q as\n%s\nand\n%s", args, text, want, got)
		}
	}
	return theirs.accepts()
}

// checkVerdict returns the canonical text, and true if both sides accept the input.
func checkVerdict(t *testing.T, input string, theirs verdict, p *pipeline.Pipeline, err error) (string, bool) {
	t.Helper()
	var text string
	if err == nil {
		text, err = p.Text()
	}
	switch {
	case (err == nil) == theirs.accepts():
	case err == nil && ownCheck.MatchString(theirs.complaint):
		t.Log("documented difference: a pass's own check")
	case err == nil && givesUntypedOption(p):
		t.Log("documented difference: an option of unknown type")
	case codeOf(t, err) == report.Unprintable && (strings.ContainsAny(input, `"'`) || input[0] == '-' && strings.Contains(err.Error(), "braces must balance")):
		t.Log("documented difference: a lone quote or brace that has no canonical text")
	case codeOf(t, err) == report.NoFlagForm && strings.Contains(err.Error(), "`test-lower-to-arm-sme`"):
		t.Log("documented difference: a pipeline that has no single anchor, as a flag")
	case err == nil:
		t.Errorf("we accept %q, but the tool says: %.300s", input, theirs.complaint)
	default:
		t.Errorf("the tool accepts %q, but we say: %v", input, err)
	}
	return text, err == nil && theirs.accepts()
}

// ownCheck matches the complaints from a pass's own code, which no catalog can know.
var ownCheck = regexp.MustCompile("Invalid clienAPI|Failed to parse composite pass pipeline")

func givesUntypedOption(p *pipeline.Pipeline) bool {
	for step := range p.Passes() {
		nodes, _ := model.NodesOf(step)
		for i, f := range nodes[0].Entry.Fields {
			if f.Kind == model.Unknown && nodes[0].Values[i].Given {
				return true
			}
		}
	}
	return false
}

// mergeAnchors joins equal neighbouring anchors in a dump.
func mergeAnchors(dump string) string {
	var lines []string
	for _, line := range strings.Split(dump, "\n") {
		line = strings.TrimSuffix(line, ",")
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		if last := len(lines) - 1; last > 0 && lines[last] == indent+")" && strings.HasSuffix(line, "(") {
			opener := last - 1
			for strings.HasPrefix(lines[opener], indent+" ") {
				opener--
			}
			if lines[opener] == line {
				lines = lines[:last]
				continue
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
