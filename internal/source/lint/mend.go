package lint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Mended is a file with all its certain edits made.
type Mended struct {
	Name          string
	Before, After []byte            // in the file's own encoding
	Mends         []diag.Diagnostic // the problems that are gone
}

const (
	// maxMended is the size of the largest file that is mended, which takes place in memory.
	maxMended = 64 << 20
	// maxRounds bounds how often one mend may bring the next problem to light.
	maxRounds = 30
)

// trial collects the edits of one reading of a file. A definition or a variable
// can serve many commands, so an edit counts only if every pipeline that it would
// change asks for it, and the variable has no other use.
type trial struct {
	proposals map[diag.Edit]*proposal
	pipelines [][]report.Span // the parts of the file that each is made of

	unknownNames int           // as in Checker
	takesAdvice  bool          // a guess counts as an edit
	commands     []toolCommand // that an upgrade bears on
	isPipeline   bool          // the current item has been counted as one
}

type proposal struct {
	diag.Diagnostic
	supporters, affected int // pipelines
	lastSupporter        int // their numbers, from 1
	lastAffected         int
	commands             []int        // the numbers of those that ask for it
	uses                 []origin.Use // of variables, through which the supporters have the edited text
}

func (t *trial) propose(d diag.Diagnostic, uses []origin.Use) {
	if d.Edit.IsZero() {
		return
	}
	p := t.proposals[d.Edit]
	if p == nil {
		p = &proposal{Diagnostic: d}
		t.proposals[d.Edit] = p
	}
	p.uses = append(p.uses, uses...)
	p.commands = append(p.commands, len(t.commands)-1)
	if current := len(t.pipelines) + 1; p.lastSupporter != current {
		p.lastSupporter = current
		p.supporters++
	}
}

// endItem ends an item that is made of these texts. t may be nil.
func (t *trial) endItem(texts ...origin.Text) {
	if t == nil || !t.isPipeline {
		return
	}
	var spans []report.Span
	for _, text := range texts {
		spans = append(spans, text.Spans()...)
	}
	t.pipelines = append(t.pipelines, spans)
	t.isPipeline = false
}

// agreed returns the proposals that all affected pipelines support, in the file's order.
func (t *trial) agreed() []*proposal {
	sorted := slices.SortedFunc(maps.Values(t.proposals), func(a, b *proposal) int {
		return cmp.Or(a.Edit.Start.Offset-b.Edit.Start.Offset, a.Edit.End.Offset-b.Edit.End.Offset, strings.Compare(a.Edit.Text, b.Edit.Text))
	})
	for i, spans := range t.pipelines {
		for _, span := range spans {
			first := sort.Search(len(sorted), func(j int) bool { return sorted[j].Edit.Start.Offset >= span.Start })
			for _, p := range sorted[first:] {
				if p.Edit.Start.Offset > span.End {
					break
				}
				if p.lastAffected != i+1 {
					p.lastAffected = i + 1
					p.affected++
				}
			}
		}
	}
	return slices.DeleteFunc(sorted, func(p *proposal) bool { return p.supporters < p.affected })
}

// wantedEdits reads a file for the proposals that nothing in it stands against.
func (c *Checker) wantedEdits(in input, r io.ReadSeeker, t *trial) ([]*proposal, error) {
	t.proposals = map[diag.Edit]*proposal{}
	f := file{Checker: c, input: in, trial: t}
	if err := f.read(r); err != nil {
		return nil, err
	}
	agreed := f.trial.agreed()
	editsVariable := func(p *proposal) bool { return p.uses != nil }
	if !slices.ContainsFunc(agreed, editsVariable) {
		return agreed, nil
	}
	content, err := decoded(r, maxMended)
	if err != nil {
		return nil, err
	}
	if len(content) > maxMended {
		return slices.DeleteFunc(agreed, editsVariable), nil
	}
	mentions := extract.NewMentions(in.name, content)
	return slices.DeleteFunc(agreed, func(p *proposal) bool { return !mentions.AllAmong(p.uses) }), nil
}

// allUsesWant reports whether the edit of a variable's value is certain. That
// depends on the rest of the file, so the first call reads it all once more, and
// then puts the reader back. If the file cannot be read, no such edit is certain.
func (f *file) allUsesWant(e diag.Edit) bool {
	if f.wanted != nil {
		return f.wanted[e]
	}
	f.wanted = map[diag.Edit]bool{}
	position, err := f.reader.Seek(0, io.SeekCurrent)
	if err != nil {
		return false
	}
	proposals, readErr := f.wantedEdits(f.input, f.reader, &trial{})
	_, err = f.reader.Seek(position, io.SeekStart)
	if err := cmp.Or(readErr, err); err != nil {
		f.trouble(f.name, "read", err)
		return false
	}
	for _, p := range proposals {
		f.wanted[p.Edit] = true
	}
	return f.wanted[e]
}

// certainEdits reads a file for the diagnostics whose edits can be made together
// now, in the file's order.
func (c *Checker) certainEdits(in input, r io.ReadSeeker) ([]diag.Diagnostic, error) {
	proposals, err := c.wantedEdits(in, r, &trial{})
	if err != nil {
		return nil, err
	}
	var chosen []diag.Diagnostic
	done := -1
	for _, p := range proposals {
		// Edits that touch wait for the next round, which shows whether both are still due.
		if p.Edit.Start.Offset > done {
			chosen = append(chosen, p.Diagnostic)
			done = p.Edit.End.Offset
		}
	}
	return chosen, nil
}

// mend makes edits until none is due. The result has no Mends if there is nothing to do.
func (c *Checker) mend(in input, r io.ReadSeeker) (Mended, error) {
	due, err := c.certainEdits(in, r)
	if err != nil || due == nil {
		return Mended{}, err
	}
	before, err := readToMend(r)
	if err != nil {
		return Mended{}, err
	}
	m := Mended{Name: in.name, Before: before, After: before}
	for range maxRounds {
		m.After, err = textfile.Rewrite(m.After, func(text string) (string, error) { return applyEdits(text, due) })
		if err != nil {
			return Mended{}, err
		}
		m.Mends = append(m.Mends, due...)
		due, err = c.certainEdits(in, bytes.NewReader(m.After))
		if err != nil || due == nil {
			return m, err
		}
	}
	return Mended{}, errors.New("each round of edits calls for another")
}

func readToMend(r io.ReadSeeker) ([]byte, error) {
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(r, maxMended+1))
	if len(content) > maxMended {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxMended>>20)
	}
	return content, err
}

// applyEdits makes edits that are in order and apart.
func applyEdits(text string, due []diag.Diagnostic) (string, error) {
	var edited strings.Builder
	done := 0
	for _, d := range due {
		if d.Edit.End.Offset > len(text) {
			return "", errors.New("it has changed while it was read")
		}
		edited.WriteString(text[done:d.Edit.Start.Offset])
		edited.WriteString(d.Edit.Text)
		done = d.Edit.End.Offset
	}
	edited.WriteString(text[done:])
	return edited.String(), nil
}
