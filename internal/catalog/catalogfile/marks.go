package catalogfile

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Markable reports whether f can name a file or hold a pipeline as text.
func Markable(f *model.Field) bool { return f.Kind == model.String || f.Kind == model.Unknown }

// HostPattern returns a pattern of the mark `host` spelt as the values of f are. It
// refuses one that could never match, which would leave the key unsound in silence.
func HostPattern(f *model.Field, pattern string) (string, *diag.Diagnostic) {
	switch starts, ends := strings.HasPrefix(pattern, "*"), strings.HasSuffix(pattern, "*"); {
	case pattern == "" || starts && ends && len(pattern) > 1:
		return pattern, nil
	case starts || ends:
		return "", &diag.Diagnostic{
			Message: printable.Quote(pattern) + " has a `*` at one end only",
			Hint:    "`*native*` matches each value that holds `native`, and `**` matches all",
		}
	}
	return f.ParseScalar(pattern)
}

// host returns the patterns of the option f.
func (o object) host(f *model.Field) []string {
	var patterns []string
	seen := map[string]bool{}
	for _, word := range o.words("host", "", nil) {
		if o.list.Errors() > report.Most {
			break // a message would list an enum's words, only to be dropped
		}
		pattern, problem := HostPattern(f, word)
		if problem != nil {
			o.fail(o.fields["host"].At, problem.Hint, "bad `host`: %s", problem.Message)
		} else if !seen[pattern] {
			patterns, seen[pattern] = append(patterns, pattern), true
		}
	}
	return patterns
}
