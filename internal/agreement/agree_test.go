package agreement

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/report"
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
			t.Errorf("MEANING %q\ncanonical %q\nthe tool dumps\n%s\nand then\n%s%s", spec, text, theirs.dump, ours.dump, ours.complaint)
		}
	}
	if err == nil {
		relaxed := must(upstream().Parse(spec))(t)
		if a, b := must(relaxed.Text())(t), must(p.Text())(t); a != b {
			t.Errorf("%q means %q, but %q when strict", spec, a, b)
		}
	}
	return theirs.accepts()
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
			t.Errorf("MEANING %q\ncanonical %q\nthe tool dumps\n%s\nand then\n%s", args, text, want, got)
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
	case err == nil && !theirs.accepts() && !ownCheck(theirs.complaint):
		t.Errorf("LAX %q\nthe tool says: %.300s", input, theirs.complaint)
	case err != nil && theirs.accepts() && !listedRefusal(codeOf(t, err), input):
		t.Errorf("STRICT %q\nwe say: %v", input, err)
	}
	return text, err == nil && theirs.accepts()
}

// ownCheck matches the complaints about what no catalog can know: the checks in a
// pass's own code, and the fields of a struct that --help does not show.
var ownCheck = regexp.MustCompile("Invalid clienAPI|Failed to parse composite pass pipeline").MatchString

// listedRefusal reports whether docs/spec.md lists our refusal of what the tool takes.
func listedRefusal(code, input string) bool {
	return code == report.Unprintable && input[0] == '-'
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
