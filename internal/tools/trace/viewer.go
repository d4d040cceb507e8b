package trace

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	_ "embed" // for the page
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"runtime"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/webpage"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/trial"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed viewer.js
	viewerScript string
)

// page is a list of rows, each with two texts to compare.
type page struct {
	Title    string
	Commands []string
	Sides    [2]string // the titles of the texts
	Rows     []viewRow
	First    int // the row that is open at first

	Problem, Said, AllSaid string
	Notes                  []string

	Trace *Report // nil for a comparison of two
	Time  string
	Chart *chart

	// Packs holds what the rows refer to. The script unpacks only those of the open row, so that
	// a page with hundreds of megabytes of IR opens at once.
	Packs []string
}

// viewRow is what the script knows of a row.
type viewRow struct {
	Label, Text, Status, Time string
	Notable                   bool // it changed the IR, failed, or differs
	Seconds                   float64
	Functions                 []string
	Ops, Came, Went           trial.Counts
	Left, Right, Changes      int // indexes of packs; Changes is -1 if there are none

	left, right Snapshot
}

// Script returns the page's only script.
func (page) Script() template.JS { return template.JS(viewerScript) }

// ScriptHash lets the browser refuse any other script.
func (page) ScriptHash() string {
	sum := sha256.Sum256([]byte(viewerScript))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (p page) write(ctx context.Context, w io.Writer) error {
	var makers []func() (string, error)
	known := map[uint64]int{}
	textPack := func(ir Snapshot) int {
		if _, isKnown := known[ir.hash]; !isKnown {
			known[ir.hash] = len(makers)
			makers = append(makers, func() (string, error) { return packText(ir) })
		}
		return known[ir.hash]
	}
	for i := range p.Rows {
		row := &p.Rows[i]
		row.Left, row.Right, row.Changes = textPack(row.left), textPack(row.right), -1
		if row.Left != row.Right {
			row.Changes = len(makers)
			makers = append(makers, func() (string, error) { return packChanges(row.left, row.right) })
		}
	}
	p.Packs = make([]string, len(makers))
	const mostAtOnce = 4 // each holds two texts in memory
	err := parallel.Each(len(makers), min(runtime.GOMAXPROCS(0), mostAtOnce), func(i int) (err error) {
		p.Packs[i], err = makers[i]()
		return errors.Join(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	return webpage.Write(w, pageTemplate, p)
}

func packText(ir Snapshot) (string, error) {
	data, err := trial.Read(ir)
	if err != nil {
		return "", err
	}
	lines := patch.Lines(string(data))
	content := struct {
		Functions []outline.Function
		Lines     []string
	}{outline.Functions(lines), lines}
	for i, line := range lines {
		lines[i] = printable.Text(strings.TrimRight(line, "\r\n"))
	}
	return pack(content)
}

func packChanges(left, right Snapshot) (string, error) {
	old, oldErr := trial.Read(left)
	updated, err := trial.Read(right)
	if err = errors.Join(oldErr, err); err != nil {
		return "", err
	}
	return pack(patch.Changes(patch.Lines(string(old)), patch.Lines(string(updated))))
}

// pack returns JSON that is compressed, in base64.
func pack[T any](content T) (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zipper).Encode(content), zipper.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}
