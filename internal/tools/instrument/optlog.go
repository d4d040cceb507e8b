package instrument

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// edit is one change of a function by a pass. A text is empty where the function does not exist.
type edit struct {
	row           row
	before, after string
}

// outside stands for the name of all that a module holds beside its functions' definitions.
const outside = ""

// changeLog reads what opt prints under -print-changed.
type changeLog struct {
	placeReader
	printed []string // the files that the printers have written, in order, and that are still to be read
	err     error    // in reading one
	// deletesFunctions reports whether a row can leave a function dead, for its adaptor to delete.
	deletesFunctions func(row) bool

	names   []string          // of the functions, in the order of their first appearance
	initial map[string]string // nil until the input has been printed
	current map[string]string
	edits   map[string][]edit
	changed map[row]bool
	runs    []passRun // in order

	dump                    []string            // the lines of the IR that is being printed
	creditor                func(gone bool) row // who gets the changes in that; nil if none is being printed
	lastChange, lastDeleter row
	isCheck                 bool // the dump is that of a printer
	unseen                  *row // a pass whose change has not been printed
}

// newChangeLog returns the reader for a run of these steps, whose printers have written those files.
func newChangeLog(steps []passtree.Step, printed []string) *changeLog {
	return &changeLog{
		placeReader: placeReader{width: newMarker(len(steps)).width}, printed: printed,
		current: map[string]string{}, edits: map[string][]edit{}, changed: map[row]bool{},
		deletesFunctions: func(at row) bool { return at.place/2 < len(steps) && steps[at.place/2].Pass.Name == "inline" },
	}
}

// passRun is one run of a pass.
type passRun struct {
	row   row
	class string
}

// titleOf returns the rest of a line that starts a report, and the class of its pass.
func titleOf(line string) (title, class string, isTitle bool) {
	title, isTitle = strings.CutPrefix(line, "*** IR ")
	for _, prefix := range []string{"Dump After ", "Deleted After ", "Pass "} {
		title = strings.TrimPrefix(title, prefix)
	}
	class, _, _ = strings.Cut(title, " on ")
	return title, strings.TrimSuffix(class, " invalidated ***"), isTitle
}

func (l *changeLog) read(line string) {
	title, class, isTitle := titleOf(line)
	if !isTitle {
		if l.creditor != nil {
			l.dump = append(l.dump, line+"\n")
		}
		return
	}
	l.endDump()
	invalidated := strings.HasSuffix(title, " invalidated ***")
	isWrapper := strings.HasSuffix(title, " ignored ***") && !strings.HasPrefix(class, "VerifierPass") && !strings.HasPrefix(class, "Print")
	switch {
	case strings.HasPrefix(title, "Dump At Start"):
		l.creditor, l.isCheck = l.suspect, true
		return
	case strings.HasPrefix(class, "NoOp"):
		l.readPrinted(class == "NoOpModulePass" || class == "NoOpCGSCCPass")
		return
	case l.placeReader.read(class) || isWrapper || invalidated && holdsPasses(class):
		return
	}
	at := l.rowOf(class)
	l.runs = append(l.runs, passRun{row: at, class: class})
	for _, quiet := range []string{" omitted because no change ***", " filtered out ***", " ignored ***"} {
		if strings.HasSuffix(title, quiet) {
			return
		}
	}
	if invalidated {
		l.unseen = &at
		return
	}
	l.noteChange(at)
	l.creditor, l.isCheck = func(bool) row { return at }, false
}

// readPrinted takes the next printer's file. Inside a function, that is news only after a change that was not printed.
func (l *changeLog) readPrinted(beyondFunction bool) {
	if len(l.printed) == 0 {
		l.err = errors.New("a printer has left no file")
		return
	}
	if beyondFunction || l.unseen != nil {
		text, err := os.ReadFile(l.printed[0])
		l.err = cmp.Or(l.err, err)
		l.check(string(text))
	}
	l.printed = l.printed[1:]
}

func holdsPasses(class string) bool {
	return strings.Contains(class, "PassManager") || strings.Contains(class, "PassAdaptor") || strings.Contains(class, "DevirtSCCRepeatedPass")
}

func (l *changeLog) noteChange(at row) {
	l.changed[at], l.lastChange = true, at
	if l.deletesFunctions(at) {
		l.lastDeleter = at
	}
}

// suspect returns the pass that has made a change which only shows later.
func (l *changeLog) suspect(gone bool) row {
	switch {
	case gone && l.lastDeleter != (row{}):
		return l.lastDeleter
	case l.unseen != nil:
		return *l.unseen
	}
	return l.lastChange
}

// endDump compares the IR that has been printed with what was known.
func (l *changeLog) endDump() {
	if l.creditor == nil {
		return
	}
	texts, names := split(l.dump)
	_, isModule := texts[outside]
	for _, name := range names {
		if _, known := l.current[name]; !known {
			l.names, l.current[name] = append(l.names, name), ""
		}
	}
	if isModule {
		names = l.names
	}
	if l.initial == nil {
		l.initial, l.current, names = texts, maps.Clone(texts), nil
	}
	for _, name := range names {
		if before, after := l.current[name], texts[name]; before != after {
			at := l.creditor(after == "")
			// Any pass may add a declaration unseen, so that is credited only to one that printed it.
			if name != outside || !l.isCheck {
				l.edits[name] = append(l.edits[name], edit{at, before, after})
				l.changed[at] = true
			}
			l.current[name] = after
		}
	}
	if len(texts) > 0 {
		l.unseen = nil
	}
	l.dump, l.creditor = l.dump[:0], nil
}

// check takes IR that no pass has reported as its work.
func (l *changeLog) check(ir string) {
	l.endDump()
	l.dump, l.creditor, l.isCheck = patch.Lines(ir), l.suspect, true
	l.endDump()
}

// split returns the functions of a dump by their names. That of a module also has what is outside them.
func split(lines []string) (texts map[string]string, names []string) {
	texts = map[string]string{}
	var rest []string
	end := 0
	for _, f := range outline.Functions(lines) {
		texts[f.Name] = outline.WithoutNumbers(strings.Join(lines[f.Start:f.End], "")) + "\n"
		names, rest, end = append(names, f.Name), append(rest, lines[end:f.Start]...), f.End
	}
	rest = slices.DeleteFunc(append(rest, lines[end:]...), func(line string) bool { return line == "\n" })
	if start := slices.IndexFunc(rest, func(line string) bool { return strings.HasPrefix(line, "; ModuleID") }); start >= 0 {
		// The numbered metadata is left out, since the functions no longer refer to it by number.
		rest = slices.DeleteFunc(rest[start:], func(line string) bool { return len(line) > 1 && line[0] == '!' && '0' <= line[1] && line[1] <= '9' })
		texts[outside], names = strings.Join(rest, "")+"\n", append([]string{outside}, names...)
	}
	return texts, names
}
