package lint

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/spool"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// quoting lists the endings of files that quote tests rather than being them.
var quoting = []string{".md", ".rst", ".html", ".log", ".patch", ".diff", ".orig", ".rej", ".bak", "~"}

// Path checks a file, or the files in a folder and below, by name.
func (c *Checker) Path(path string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		c.unreadable(path, err)
	case info.IsDir():
		c.folder(path)
	default:
		c.open(path, true)
	}
}

func (c *Checker) folder(path string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		c.unreadable(path, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if name[0] == '.' {
			continue
		}
		// Not filepath.Join, which would resolve a ".." that follows a link wrongly.
		inner := strings.TrimSuffix(path, string(filepath.Separator)) + string(filepath.Separator) + name
		if path == "." {
			inner = name
		}
		if entry.IsDir() {
			c.folder(inner)
			continue
		}
		if slices.ContainsFunc(quoting, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			continue
		}
		// Links to files count. One to a folder could lead in a circle, and a pipe could block.
		ours := isPipelineFile(name) || filepath.Ext(name) == ".mlir"
		if info, err := os.Stat(inner); err == nil && info.Mode().IsRegular() {
			c.open(inner, ours)
		} else if err != nil && (ours || !errors.Is(err, fs.ErrNotExist)) {
			c.unreadable(inner, err)
		}
	}
}

func isPipelineFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".pipeline") }

// open checks a file, unless that has been done.
func (c *Checker) open(path string, mustBeText bool) {
	if absolute, err := filepath.Abs(path); err == nil && !strings.Contains(path, "..") {
		if c.visited[absolute] {
			return
		}
		c.visited[absolute] = true
	}
	in, err := os.Open(path)
	if err != nil {
		c.unreadable(path, err)
		return
	}
	defer in.Close()
	if info, err := in.Stat(); err == nil && !info.Mode().IsRegular() {
		c.Stream(path, in)
	} else {
		c.read(path, in, mustBeText)
	}
}

// Stream checks what can be read only once, as if it were a file of that name.
func (c *Checker) Stream(name string, r io.Reader) {
	var kept spool.Spool
	defer kept.Discard()
	if _, err := io.Copy(&kept, r); err != nil {
		c.unreadable(name, err)
		return
	}
	c.read(name, kept.Reader(), true)
}

func (c *Checker) read(name string, r io.ReadSeeker, mustBeText bool) {
	f := file{Checker: c, name: name}
	var err error
	if isPipelineFile(name) {
		err = f.readPipeline(r)
	} else {
		err = f.readTest(r, mustBeText)
	}
	if err != nil {
		c.unreadable(name, err)
	}
}

func (c *Checker) unreadable(path string, err error) {
	var withPath *fs.PathError
	if errors.As(err, &withPath) && withPath.Path == path {
		err = withPath.Err
	}
	c.Summary.Errors++
	c.Summary.Unreadable++
	c.config.Report(diag.Diagnostic{
		Severity: diag.SeverityError, Code: report.Unreadable, File: path, Message: "it cannot be read: " + err.Error(),
	})
}
