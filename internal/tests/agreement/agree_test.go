package agreement

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// agree checks that we and the tool have the same verdict on a spec, and that our
// canonical text means to the tool what the spec does. It returns the tool's verdict.
func (m tool) agree(t *testing.T, spec string) bool {
	t.Helper()
	p, err := m.registry.Parse(spec, pipeline.Strict())
	if saysItHangs(err) {
		t.Log("not asked: the tool would hang")
		return false
	}
	theirs := m.judge(t, spec)
	if text, compare := m.checkVerdict(t, spec, theirs, p, err); compare && text != spec {
		if ours := m.judge(t, text); ours.dump != theirs.dump {
			t.Errorf("the tool reads %q and our %q as\n%s\nand\n%s%s", spec, text, theirs.dump, ours.dump, ours.complaint)
		}
	}
	if err == nil {
		if a, b := meaning(must(m.registry.Parse(spec))(t)), meaning(p); a != b {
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
	p, err := m.registry.ParseFlags(args, pipeline.Strict())
	if saysItHangs(err) {
		t.Log("not asked: the tool would hang")
		return false
	}
	theirs := m.judgeFlags(t, args)
	if text, compare := m.checkVerdict(t, strings.Join(args, " "), theirs, p, err); compare {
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
func (m *tool) checkVerdict(t *testing.T, input string, theirs verdict, p *pipeline.Pipeline, err error) (string, bool) {
	t.Helper()
	var text string
	if err == nil {
		text, err = p.Text()
	}
	switch {
	case (err == nil) == theirs.accepts():
	case err == nil && (ownCheck.MatchString(theirs.complaint) || refusedInSilence(input, theirs)):
		t.Log("documented difference: a pass's own check")
	case err == nil && m.refusesOnlyUntypedOptions(t, p):
		t.Log("documented difference: an option of unknown type")
	case codeOf(t, err) == report.Unprintable && (strings.ContainsAny(input, `"'`) || input[0] == '-' && hasLoneBrace(input, err)):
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

// hasLoneBrace also asks the error, because the braces of two flags can balance each other.
func hasLoneBrace(flags string, err error) bool {
	return !syntax.Balanced(flags) || strings.Contains(err.Error(), "braces must balance")
}

// ownCheck matches the complaints from a pass's own code, which no catalog can know.
var ownCheck = regexp.MustCompile("Invalid clienAPI|Failed to parse composite pass pipeline")

// refusedInSilence reports the check of `client-api`, of which release 16 says nothing.
func refusedInSilence(input string, theirs verdict) bool {
	if theirs.complaint == "" { // as a flag
		return strings.Contains(input, "-map-memref-spirv-storage-class=")
	}
	return strings.HasPrefix(theirs.complaint, "<unknown>:0: error: failed to add `map-memref-spirv-storage-class`")
}

// refusesOnlyUntypedOptions reports whether p gives options of unknown type, and the
// tool takes it without them.
func (m *tool) refusesOnlyUntypedOptions(t *testing.T, p *pipeline.Pipeline) bool {
	t.Helper()
	nodes, _ := model.NodesOf(p)
	whole, _ := p.Text()
	typed, err := resolve.Text(withoutUntyped(nodes))
	if err != nil || typed == whole {
		return false
	}
	theirs := m.judge(t, typed)
	return theirs.accepts() || ownCheck.MatchString(theirs.complaint) || refusedInSilence(typed, theirs)
}

func withoutUntyped(nodes []*model.Node) []*model.Node {
	var copies []*model.Node
	for _, n := range nodes {
		copied := *n
		copied.Children = withoutUntyped(n.Children)
		if n.Entry != nil {
			copied.Values = slices.Clone(n.Entry.MapPipelines(n.Values, func(_ *model.Field, held []*model.Node) []*model.Node { return withoutUntyped(held) }))
			for i, f := range n.Entry.Fields {
				if f.Kind == model.Unknown {
					copied.Values[i] = model.Value{}
				}
			}
		}
		copies = append(copies, &copied)
	}
	return copies
}

// mergeAnchors joins equal neighbouring anchors in a dump.
func mergeAnchors(text string) string {
	root, _, ok := dump.Read(text)
	if !ok {
		return text
	}
	return fmt.Sprint(mergeNodes([]passtree.Node{root}))
}

func mergeNodes(nodes []passtree.Node) []passtree.Node {
	var merged []passtree.Node
	for _, n := range nodes {
		if last := len(merged) - 1; last >= 0 && n.Anchor && merged[last].Anchor && merged[last].Name == n.Name {
			merged[last].Children = slices.Concat(merged[last].Children, n.Children)
		} else {
			merged = append(merged, n)
		}
	}
	for i := range merged {
		merged[i].Children = mergeNodes(merged[i].Children)
	}
	return merged
}

// saysItHangs reports whether we hold that the tool would never end on the input. It is
// then not asked; TestOldReleasesHangOnAnOpenBracket shows that we are right.
func saysItHangs(err error) bool {
	var invalid *diag.Error
	return errors.As(err, &invalid) && slices.ContainsFunc(invalid.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Code == report.ValueRules && d.Severity == diag.SeverityError
	})
}
