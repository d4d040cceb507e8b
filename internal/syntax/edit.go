package syntax

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Wrap returns the edit that puts an anchor around a span.
func Wrap(src string, in Span, anchor string) diag.Edit {
	return report.Replace(in, anchor+"("+in.In(src)+")")
}

// AppendOption returns the edit that adds an option at the end of a group.
func AppendOption(src string, group *Group, option string) diag.Edit {
	count := len(group.Options)
	switch {
	case count == 0 || group.Options[count-1].Semicolon:
	case group.Angled(src):
		option = ";" + option
	default:
		option = " " + option
	}
	return report.Replace(At(group.Close.Start), option)
}

// Apply returns src with the edits made, which must not overlap.
func Apply(src string, edits ...diag.Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return a.Start.Offset - b.Start.Offset })
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		out.WriteString(src[done:edit.Start.Offset])
		out.WriteString(edit.Text)
		done = edit.End.Offset
	}
	out.WriteString(src[done:])
	return out.String()
}
