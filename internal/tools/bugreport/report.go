package bugreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// mostShown is how much IR a report holds. A tracker takes about twice as much text.
const mostShown = 32 << 10

// folders matches those of an absolute path in a message.
var folders = lazy.Regexp("(^|[\\s'\"`(=])/(?:[^\\s/'\"`:]+/)+")

// locations matches the folders of a path in IR that only says where that came from.
var locations = lazy.Regexp(`(?m)(")/(?:[^/"]+/)+([^/"]+":\d)|^(; ModuleID = '|source_filename = ")/(?:[^/'"]+/)+`)

// reportOf returns Markdown to paste into a tracker.
func reportOf(failure Failure, version, command, ir, said, extension string) string {
	withoutPaths := func(text string) string { return folders().ReplaceAllString(text, "$1") }
	var b strings.Builder
	fmt.Fprintf(&b, "## Failure\n\n%s", fenced("", withoutPaths(printable.Text(failure.Sentence))))
	fmt.Fprintf(&b, "## Version\n\n%s", fenced("", cmp.Or(withoutPaths(printable.Line(version)), "The tool does not say.")))
	fmt.Fprintf(&b, "## Command\n\n%s", fenced("sh", command))
	fmt.Fprintf(&b, "## reduced%s\n\n", extension)
	if len(ir) > mostShown {
		b.WriteString("It is too large to paste, and must be attached.\n\n")
	} else {
		b.WriteString(fenced(map[string]string{".mlir": "mlir", ".ll": "llvm"}[extension], locations().ReplaceAllString(printable.Text(ir), "$1$2$3")))
	}
	if said = trial.Shorten(said); said != "" {
		fmt.Fprintf(&b, "## Output\n\n%s", fenced("", withoutPaths(printable.Text(said))))
	}
	return strings.TrimSpace(b.String()+failure.Caveat) + "\n"
}

// fenced returns text as a block of code that nothing in it can end.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSpace(text) + "\n" + fence + "\n\n"
}
