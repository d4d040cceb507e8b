package paste

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// maxExcerpt has room for the largest spec, with quotes and margins. Constants in
// IR make far longer lines, which are passed over in pieces of this size.
const maxExcerpt = 2 * syntax.MaxSize

// A log may repeat its pipeline, but each excerpt takes time to read. These bound
// the excerpts of one form.
const (
	maxExcerpts     = 5000
	maxExcerptBytes = 4 * syntax.MaxSize
)

// A finder knows one form: where it starts, where it ends, and what it says.
type finder interface {
	// start returns the offset at which the form starts in a line, or -1.
	start(line string) int
	// ends reports whether the form ends with this line, which has no margin. The
	// first line is given from the start on.
	ends(line string) bool
	// read returns the pipelines in the lines from the start on.
	read(text origin.Text) ([]Pipeline, error)
}

// hunt is the search for one form.
type hunt struct {
	finder
	form Form
	name string

	// The excerpt that is being collected.
	lines          strings.Builder
	number, offset int
	margin         string // what stands before the start, in its line

	excerpts, bytes int // so far

	found Pipeline // the first; its Form is Spec if there is none
	err   error
}

// search reads all of in, and returns the pipeline of the form that counts. The
// Form of the result is Spec if there is none.
func (r Reader) search(in io.Reader, name string) (Pipeline, error) {
	hunts := []*hunt{
		{finder: &reproducerFinder{name: name}, form: Reproducer, name: name},
		{finder: &dumpFinder{}, form: Dump, name: name},
		// A stack dump says what really ran, where a report may mention other commands too.
		{finder: &stackDumpFinder{commandFinder{Reader: r, name: name}}, form: Command, name: name},
		{finder: &commandFinder{Reader: r, name: name}, form: Command, name: name},
	}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 2*maxExcerpt)
	lines.Split(new(lineSplitter).split)
	number, offset := 1, 0
	for lines.Scan() {
		content := bytes.TrimRight(lines.Bytes(), "\r\n")
		line := printable.WithoutColours(string(content))
		for _, h := range hunts {
			h.take(line, number, offset)
		}
		offset += len(lines.Bytes())
		if len(content) < len(lines.Bytes()) {
			number++
		}
	}
	if err := lines.Err(); err != nil {
		return Pipeline{}, fmt.Errorf("reading %s: %w", name, err)
	}
	for _, h := range hunts {
		h.finish()
		if h.err != nil || h.found.Form != Spec {
			return h.found, h.err
		}
	}
	return Pipeline{}, nil
}

// lineSplitter yields lines with their LF, CRLF or CR, and a long line in pieces.
type lineSplitter struct {
	searched int // how much of the current line has no end in it
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, token []byte, err error) {
	room := min(len(data), maxExcerpt)
	length := bytes.IndexAny(data[s.searched:room], "\r\n")
	if length < 0 {
		s.searched = room
	} else {
		s.searched += length
	}
	end := s.searched
	switch rest := string(data[end:min(end+2, len(data))]); {
	case len(data) == 0, length < 0 && room < maxExcerpt && !atEOF, length >= 0 && rest == "\r" && !atEOF:
		return 0, nil, nil
	case rest == "\r\n":
		end += 2
	case length >= 0:
		end++
	}
	s.searched = 0
	return end, data[:end], nil
}

func (h *hunt) take(line string, number, offset int) {
	if h.err != nil {
		return
	}
	var content string
	if h.lines.Len() > 0 {
		h.lines.WriteByte('\n')
		content = line[marginOf(line, h.margin):]
	} else {
		start := h.start(line)
		if start < 0 {
			return
		}
		h.excerpts++
		h.number = number
		h.offset = offset
		h.margin = line[:start]
		content = line[start:]
	}
	h.lines.WriteString(line)
	h.bytes += len(line) + 1
	switch {
	case h.lines.Len() >= maxExcerpt:
		h.refuse(fmt.Sprintf("%s starts here, and is larger than the limit of %d MiB", h.form, syntax.MaxSize>>20))
	case h.excerpts > maxExcerpts || h.bytes > maxExcerptBytes:
		h.refuse(fmt.Sprintf("what may hold a pipeline passes the limit of %d places or %d MiB here", maxExcerpts, maxExcerptBytes>>20))
	case h.ends(content):
		h.finish()
	}
}

func (h *hunt) refuse(message string) {
	h.err = fail(h.name, origin.Excerpt("", h.number, h.offset), report.Limit, message, "give only the part that holds the pipeline")
	h.lines.Reset()
}

// finish reads the excerpt, if there is one.
func (h *hunt) finish() {
	if h.lines.Len() == 0 {
		return
	}
	text := withoutMargins(origin.Excerpt(h.lines.String(), h.number, h.offset), h.margin)
	h.lines.Reset()
	var pipelines []Pipeline
	pipelines, h.err = h.read(text)
	for _, p := range pipelines {
		p.Form = h.form
		if p.Name == "" {
			p.Name = h.name
		}
		switch {
		case h.found.Form == Spec:
			h.found = p
		case h.err == nil && !p.sameAs(h.found):
			h.err = h.ambiguity(p, text)
		}
	}
}

func (p Pipeline) sameAs(q Pipeline) bool {
	return p.Text == q.Text && p.Replays == q.Replays && slices.Equal(p.Flags, q.Flags)
}

// ambiguity is the error for a second pipeline. To join the two would be wrong: a
// tool keeps state from one pass to the next that it does not write out.
func (h *hunt) ambiguity(second Pipeline, excerpt origin.Text) error {
	at := second.place
	if second.Name != h.name || at.Len() == 0 {
		at = excerpt
	}
	return fail(h.name, at, report.Ambiguous, "this is a second pipeline, in "+h.form.String(), "leave out all but the one that you mean")
}
