package lint

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// input is a file to check.
type input struct {
	name       string
	setup      *setup
	mustBeText bool
	verdicts   map[int]*verdict // of --verify, by the numbers of the commands
	streamed   bool             // it has no name that would tell a spec from a test
}

// file is one reading of an input.
type file struct {
	*Checker
	input
	facts extract.Facts
	trial *trial // if not nil, edits are collected, and nothing is reported or counted

	reader io.ReadSeeker
	wanted map[diag.Edit]bool // the edits that no use of a variable stands against, once asked for

	reproducer reproducerRun

	commandsSoFar int // that an upgrade bears on

	// What lit would refuse matters only in a test of a known tool. Other files
	// may have a comment that looks like a directive.
	testedTool    *tool
	runsOtherTool bool
	refused       []extract.Item

	reported     map[finding]bool // as one DEFINE: can serve many RUN: lines
	longExcerpts int
}

// reproducerRun is the last command with --run-reproducer.
type reproducerRun struct {
	tool *tool
	why  *doubt
}

// doubt is why a pipeline is skipped.
type doubt struct {
	reason  Reason
	message string
}

// read checks the file. It reads it more than once, as what a test says at its
// end can bear on its start.
func (f *file) read(r io.ReadSeeker) error {
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return err
	}
	f.reader = r
	var err error
	f.facts, err = extract.Survey(r)
	isBinary := errors.Is(err, extract.ErrBinary)
	switch {
	case isBinary && f.mustBeText:
		f.countFile()
		f.report(diag.Diagnostic{
			Severity: diag.SeverityError, Code: report.Encoding, File: f.name, Message: err.Error(),
			Hint: "if it is UTF-16 without a byte-order mark, save it as UTF-8",
		})
		return nil
	case isBinary, errors.Is(err, extract.ErrBytecode):
		return nil
	case err != nil:
		return err
	}
	f.countFile()
	if isPipelineFile(f.name) {
		return f.readSpec(r, true)
	}
	if f.facts.Promising {
		if err := f.scan(r); err != nil {
			return err
		}
	}
	if language := extract.LanguageOf(f.name, f.facts.FirstLine); language != nil {
		return f.readProgram(r, language)
	}
	if f.streamed && !f.facts.Promising {
		return f.readSpec(r, false)
	}
	return nil
}

// scan checks what any file can hold. In a program, it passes over the tests in its strings.
func (f *file) scan(r io.ReadSeeker) error {
	var quoted []report.Span
	if stringsIn := extract.StringsIn(f.name); stringsIn != nil {
		content, err := decoded(r, extract.MaxProgram)
		if err != nil {
			return err
		}
		quoted = stringsIn(content)
	}
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return extract.Scan(r, f.setup.project.Substitutions, func(item extract.Item) {
		at := item.Text.Span().Start
		next := sort.Search(len(quoted), func(i int) bool { return quoted[i].End >= at })
		if isIR := item.Kind == extract.Reproducer || item.Kind == extract.PassName; isIR || next == len(quoted) || at < quoted[next].Start {
			f.item(item)
		}
	})
}

// decoded returns the text of a file from its start, up to one byte past a limit.
func decoded(r io.ReadSeeker, limit int64) (string, error) {
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	var text strings.Builder
	_, err := io.Copy(&text, io.LimitReader(textfile.Decode(r), limit+1))
	return text.String(), err
}

// bareSpec matches the start of a spec, after any comments, and not that of IR.
var bareSpec = lazy.Regexp(`^(?:\s|//.*\n|#\s.*\n)*[a-zA-Z][\w.-]*(?:[({<]|\s*,|\s*$|\s+//|\s+#)`)

// readSpec checks a file that is one spec. Unless that is certain, it must look like one.
func (f *file) readSpec(r io.ReadSeeker, certain bool) error {
	// Even with CRLF, this is past the limit of a spec, which the parser then reports.
	content, err := decoded(r, 2*syntax.MaxSize+2)
	if err != nil {
		return err
	}
	text := extract.Whole(content)
	if certain || bareSpec().MatchString(text.String()) && !strings.HasPrefix(content, "module{") {
		t := f.setup.standard
		f.judge(subject{text: text, tool: t, releases: t.ours, lenient: t.allowUnknown})
		f.trial.endItem(text)
	}
	return nil
}

func (f *file) readProgram(r io.ReadSeeker, language extract.Language) error {
	content, err := decoded(r, extract.MaxProgram)
	if err != nil {
		return err
	}
	if len(content) > extract.MaxProgram {
		f.conclude(origin.Of(""), nil, &doubt{Unsupported, fmt.Sprintf("the file is larger than the limit of %d MiB", extract.MaxProgram>>20)})
		return nil
	}
	language(extract.Whole(content), f.item)
	return nil
}

func (f *file) item(item extract.Item) {
	text := item.Text.Text
	switch item.Kind {
	case extract.Command:
		f.command(item)
	case extract.Literal:
		if f.facts.Fails {
			f.conclude(text, nil, expectedToFail)
		} else {
			f.literal(item)
		}
	case extract.PassName:
		f.appliedPass(item.Text.Text)
	case extract.Reproducer, extract.Unclosed:
		f.checkReproducer(item)
	case extract.TooLarge:
		f.fail(item, report.Limit, "")
	case extract.BadDefinition, extract.Retired:
		if len(f.refused) < report.Most {
			f.refused = append(f.refused, item)
		}
		f.runsTool(f.testedTool)
	case extract.Broken, extract.Unreadable:
		f.unreadableCommand(item)
	}
	texts := []origin.Text{text}
	for _, word := range item.Args {
		texts = append(texts, word.Text)
	}
	f.trial.endItem(texts...)
}

func (f *file) checkReproducer(item extract.Item) {
	text := item.Text.Text
	t, why := f.reproducer.tool, f.reproducer.why
	if f.facts.Fails {
		why = expectedToFail
	}
	if t == nil {
		t = f.setup.standard
	}
	switch {
	case why != nil && why.reason == ExpectedFailure:
		f.conclude(text, nil, why)
	case item.Kind == extract.Unclosed:
		item.Reason = "this quote is never closed"
		f.fail(item, report.Syntax, "a reproducer's pipeline is a string on one line")
	case why != nil:
		f.skip(text, why, item.Text, model.MLIR)
	default:
		// Where a project has tools of its own, any of them may have written it.
		s := subject{text: text, strict: true}
		unsure := f.reproducer.tool == nil && len(f.setup.declared) > 0
		if unsure {
			t = f.likeliestTool(s)
		}
		s.tool = t
		s.releases = t.real
		s.lenient = t.allowUnknown
		f.judge(s)
	}
}

// litWithoutPercentT is the first release of LLVM whose lit refuses %T.
const litWithoutPercentT = 22

// runsTool notes that the file runs a tool, unless that is nil, and reports the
// directives that lit refuses.
func (f *file) runsTool(t *tool) {
	if t == nil {
		return
	}
	f.testedTool = t
	for _, item := range f.refused {
		switch {
		case f.facts.Fails:
		case item.Kind == extract.BadDefinition:
			f.fail(item, report.BadRunLine, "lit cannot run this test")
		case t.release() >= litWithoutPercentT:
			f.fail(item, report.BadRunLine, "make a folder with `mkdir -p %t.dir`, and use that")
		}
	}
	f.refused = nil
}

// unreadableCommand counts text that cannot be taken apart, if it seems to run passes.
func (f *file) unreadableCommand(item extract.Item) {
	words := strings.Fields(item.Text.String())
	for i := range words {
		words[i] = strings.Trim(words[i], "();&|")
	}
	isTool := func(word string) bool { return f.toolFor(word) != nil }
	suggestsPipeline := func(word string) bool {
		return isTool(word) || isOptTool(word) || strings.Contains(word, "-pass-pipeline")
	}
	switch {
	case !slices.ContainsFunc(words, suggestsPipeline):
	case f.facts.Fails:
		f.conclude(item.Text.Text, nil, expectedToFail)
	case item.Kind == extract.Broken && isTool(words[0]):
		f.fail(item, report.BadRunLine, "lit cannot run this test")
	case item.Kind == extract.Broken:
		f.conclude(item.Text.Text, nil, &doubt{Unsupported, "it is not a whole shell command"})
	default:
		f.conclude(item.Text.Text, nil, &doubt{Unsupported, item.Reason})
	}
}

// fail counts an item as a pipeline that has failed, for its Reason.
func (f *file) fail(item extract.Item, code report.Code, hint string) {
	d := failure(report.Span{Start: item.At, End: item.At}, code, item.Reason)
	d.Hint = hint
	f.conclude(item.Text.Text, []diag.Diagnostic{d}, nil)
}
