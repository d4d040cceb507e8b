package trace

import (
	"bytes"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// These keep the page of a large trace small enough for a browser.
const (
	maxDiffLines = 1000
	maxDiffWidth = 1000
)

// diffView is the start of a unified diff.
type diffView struct {
	Lines   []diffLine
	Omitted int // the number of lines that follow
}

type diffLine struct {
	Class string // "add", "del", "hunk", or empty for context
	Text  string
}

// diffOf holds only two snapshots in memory.
func diffOf(before, after Snapshot) (diffView, error) {
	var view diffView
	old, err := trial.Read(before)
	if err != nil {
		return view, err
	}
	updated, err := trial.Read(after)
	if err != nil {
		return view, err
	}
	text := []byte(patch.Hunks(string(old), string(updated)))
	for len(text) > 0 && len(view.Lines) < maxDiffLines {
		var line []byte
		line, text, _ = bytes.Cut(text, []byte("\n"))
		view.Lines = append(view.Lines, diffLineOf(line))
	}
	view.Omitted = bytes.Count(text, []byte("\n"))
	return view, nil
}

func diffLineOf(line []byte) diffLine {
	text := string(line[:min(len(line), maxDiffWidth)])
	if len(line) > maxDiffWidth {
		text = strings.ToValidUTF8(text, "") + " ..."
	}
	classes := map[string]string{"+": "add", "-": "del", "@": "hunk"}
	return diffLine{Class: classes[text[:min(len(text), 1)]], Text: printable.Line(text)}
}
