package lint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/spool"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/internal/source/project"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// quoting lists the endings of files that quote tests rather than being them.
var quoting = []string{".md", ".rst", ".html", ".log", ".patch", ".diff", ".orig", ".rej", ".bak", "~"}

// ciEntries are the hidden files and folders that are looked at.
var ciEntries = []string{
	".github", ".gitlab", ".gitlab-ci.yml", ".circleci", ".buildkite", ".ci", ".travis.yml", ".cirrus.yml", ".azure-pipelines",
}

// generatedMarks are the files that mark a folder as a build or as installed packages.
var generatedMarks = []string{"CMakeCache.txt", "pyvenv.cfg"}

// maxStream is how much of a pipe or a device is read, since one may never end.
const maxStream = 128 << 20

// Path checks a file, or the files in a folder and below, by name. A file that
// is named is checked even if the project file excludes it.
func (c *Checker) Path(path string) {
	info, err := os.Stat(path)
	if err != nil {
		c.trouble(path, "read", err)
		return
	}
	s, err := c.setupAt(path)
	switch {
	case err != nil:
		c.trouble(path, "checked", err)
	case info.IsDir():
		c.folder(path, s, true)
	case c.config.FilterNamed:
		if !s.passesOverAnyPartOf(path) {
			c.entry(path, s)
		}
	default:
		c.open(input{name: path, setup: s, mustBeText: true})
	}
}

func (c *Checker) folder(path string, s *setup, named bool) {
	entries, err := os.ReadDir(path)
	if err != nil {
		c.trouble(path, "read", err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		c.trouble(path, "read", err)
		return
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if !named && slices.ContainsFunc(generatedMarks, has) {
		return
	}
	if c.config.Shelf.Open != nil && has(project.Name) {
		if s, err = c.setupOf(filepath.Join(absolute, project.Name)); err != nil {
			c.trouble(path, "checked", err)
			return
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		if s.passesOver(filepath.Join(absolute, name), entry.IsDir()) {
			continue
		}
		// Not filepath.Join, which would resolve a ".." that follows a link wrongly.
		inner := strings.TrimSuffix(path, string(filepath.Separator)) + string(filepath.Separator) + name
		if path == "." {
			inner = name
		}
		if entry.IsDir() {
			c.folder(inner, s, false)
		} else {
			c.entry(inner, s)
		}
	}
}

// passesOver reports whether the walk of a folder leaves out one of its entries.
func (s *setup) passesOver(absolute string, isFolder bool) bool {
	name := filepath.Base(absolute)
	hidden := name[0] == '.' && !slices.Contains(ciEntries, name)
	quotes := !isFolder && slices.ContainsFunc(quoting, func(ending string) bool { return strings.HasSuffix(name, ending) })
	return hidden || quotes || name == project.Name || s.project.Excludes(absolute)
}

// passesOverAnyPartOf is passesOver for a file and for each folder that its path names.
func (s *setup) passesOverAnyPartOf(path string) bool {
	for part, isFolder := filepath.Clean(path), false; part != filepath.Dir(part) && filepath.Base(part) != ".."; part, isFolder = filepath.Dir(part), true {
		if absolute, err := filepath.Abs(part); err == nil && s.passesOver(absolute, isFolder) {
			return true
		}
	}
	return false
}

// entry checks what a folder holds, if it is a file or a link to one. A link to a
// folder could lead in a circle, and a pipe could block.
func (c *Checker) entry(path string, s *setup) {
	ours := isPipelineFile(path) || filepath.Ext(path) == ".mlir"
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode().IsRegular():
		c.open(input{name: path, setup: s, mustBeText: ours})
	case err != nil && (ours || !errors.Is(err, fs.ErrNotExist)):
		c.trouble(path, "read", err)
	}
}

func isPipelineFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".pipeline") }

// open checks a file, unless that has been done.
func (c *Checker) open(in input) {
	if absolute, err := filepath.Abs(in.name); err == nil && !strings.Contains(in.name, "..") {
		if c.visited[absolute] {
			return
		}
		c.visited[absolute] = true
	}
	opened, err := os.Open(in.name)
	if err != nil {
		c.trouble(in.name, "read", err)
		return
	}
	defer opened.Close()
	if info, err := opened.Stat(); err == nil && !info.Mode().IsRegular() {
		c.Stream(in.name, opened)
	} else {
		c.check(in, opened)
	}
}

// Stream checks what can be read only once, as if it were a file of that name in
// the working folder.
func (c *Checker) Stream(name string, r io.Reader) {
	s, err := c.setupAt(".")
	if err != nil {
		c.trouble(name, "checked", err)
		return
	}
	var kept spool.Spool
	defer kept.Discard()
	limited := &io.LimitedReader{R: r, N: maxStream + 1}
	err = keepText(&kept, limited)
	switch {
	case err != nil:
		c.trouble(name, "read", err)
	case limited.N == 0:
		c.trouble(name, "read", fmt.Errorf("it goes on past the limit of %d MiB for a pipe or a device", maxStream>>20))
	default:
		c.check(input{name: name, setup: s, mustBeText: true, streamed: true}, kept.Reader())
	}
}

// keepText copies r, but only the start of what is not text. The check then says so.
func keepText(kept *spool.Spool, r io.Reader) error {
	const start = 64 << 10
	if n, err := io.Copy(kept, io.LimitReader(r, start)); err != nil || n < start {
		return err
	}
	if _, err := extract.Survey(kept.Reader()); errors.Is(err, extract.ErrBinary) {
		return nil
	}
	_, err := io.Copy(kept, r)
	return err
}

// check mends a file, if that is asked for, and reports what is wrong with it.
func (c *Checker) check(in input, r io.ReadSeeker) {
	if c.stopped != nil {
		return
	}
	mend := c.mend
	var verified verification
	if c.config.Try != nil {
		mend = func(in input, r io.ReadSeeker) (m Mended, err error) {
			verified, err = c.verify(in, r)
			return verified.Mended, err
		}
	}
	if c.config.Mend != nil || c.config.Try != nil {
		mended, err := mend(in, r)
		if c.stopped != nil {
			return
		}
		applied := false
		if c.config.Mend == nil {
			mended = Mended{}
		} else if err == nil && mended.Mends != nil {
			applied, err = c.config.Mend(mended)
		}
		if err != nil {
			c.trouble(in.name, "mended", err)
		} else {
			c.Summary.Mended += len(mended.Mends)
		}
		if applied {
			r = bytes.NewReader(mended.After)
		}
		in.verdicts = verified.verdicts(applied)
	}
	f := file{Checker: c, input: in}
	if err := f.read(r); err != nil {
		c.trouble(in.name, "read", err)
	}
}

// trouble reports that a file cannot be read, checked or mended.
func (c *Checker) trouble(path, verb string, err error) {
	var withPath *fs.PathError
	if errors.As(err, &withPath) && withPath.Path == path {
		err = withPath.Err
	}
	c.Summary.Errors++
	c.Summary.Unreadable++
	c.config.Report(diag.Diagnostic{
		Severity: diag.SeverityError, Code: report.Unreadable, File: path, Message: "it cannot be " + verb + ": " + err.Error(),
	})
}
