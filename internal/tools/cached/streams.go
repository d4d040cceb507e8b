package cached

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/pipeopt/pipeopt/internal/base/spool"
	"github.com/pipeopt/pipeopt/internal/tools/store"
)

// streams is where the tool's standard output and standard error lead. A tool can
// tell: it colours diagnostics on a terminal, and opt writes no bitcode to one.
type streams struct {
	stdout, stderr *os.File
	// merged says that both lead to one place, as after 2>&1. The order between them
	// then shows, so they are kept as one stream.
	merged bool
	// These count what a stream has taken in full, before the other one failed.
	stdoutDone, stderrDone int64
}

func newStreams(stdout, stderr *os.File) streams {
	return streams{stdout: stdout, stderr: stderr, merged: leadsTo(stdout, statOf(stderr)) && !leadsToNull(stdout)}
}

func statOf(file *os.File) os.FileInfo {
	info, _ := file.Stat() // nil is the same file as no other
	return info
}

func leadsTo(stream *os.File, file os.FileInfo) bool { return os.SameFile(statOf(stream), file) }

func leadsToNull(stream *os.File) bool {
	null, err := os.Stat(os.DevNull)
	return err == nil && leadsTo(stream, null)
}

// String describes all that a tool may learn of its streams.
func (s streams) String() string {
	describe := func(stream *os.File) string {
		if !isTerminal(stream) {
			return "no terminal"
		}
		width, _, _ := term.GetSize(int(stream.Fd()))
		return fmt.Sprintf("terminal %q %d %q", os.Getenv("TERM"), width, os.Getenv("COLUMNS"))
	}
	return fmt.Sprintf("%s, %s, merged %v", describe(s.stdout), describe(s.stderr), s.merged)
}

// replay writes what a run printed.
func (s *streams) replay(c captured) error {
	if _, err := io.Copy(s.stderr, store.FromStart(c.stderr)); err != nil {
		return err
	}
	s.stderrDone = c.stderr.Size()
	_, err := io.Copy(s.stdout, store.FromStart(c.stdout))
	return err
}

// forRerun returns the streams for the tool alone, which must not say again what has been said.
func (s streams) forRerun() (stdout, stderr io.Writer) {
	after := func(done int64, stream *os.File) io.Writer {
		if done == 0 {
			return stream
		}
		return &skipper{to: stream, left: done}
	}
	return after(s.stdoutDone, s.stdout), after(s.stderrDone, s.stderr)
}

// A skipper drops the first bytes of a stream.
type skipper struct {
	to   io.Writer
	left int64
}

func (s *skipper) Write(p []byte) (int, error) {
	skipped := min(s.left, int64(len(p)))
	s.left -= skipped
	_, err := s.to.Write(p[skipped:])
	return len(p), err
}

// captured is what a run printed. If the streams were merged, stdout holds both.
type captured struct {
	stdout, stderr *io.SectionReader
	merged         bool
}

// mayHoldDiagnostics reports whether anything may have gone to standard error.
func (c captured) mayHoldDiagnostics() bool {
	return c.stderr.Size() > 0 || c.merged && c.stdout.Size() > 0
}

// A tap passes a stream of the tool on as it comes, and keeps a copy.
type tap struct {
	to   *os.File
	kept spool.Spool

	passed           int64 // 0 after a failure to pass on
	passErr, keepErr error

	// A terminal is stood in for by a pseudo-terminal, of which this is the tool's end.
	terminal *os.File
	drained  chan struct{}
}

func (t *tap) Write(p []byte) (int, error) {
	if _, t.passErr = t.to.Write(p); t.passErr != nil {
		t.passed = 0
		return 0, t.passErr
	}
	t.passed += int64(len(p))
	if t.keepErr == nil {
		_, t.keepErr = t.kept.Write(p)
	}
	return len(p), nil
}

// open returns what the tool is to write to.
func (t *tap) open() (io.Writer, error) {
	if !isTerminal(t.to) {
		return t, nil
	}
	ours, theirs, err := pty.Open()
	if err != nil {
		return nil, err
	}
	// The real terminal turns LF into CR LF, so this one must not.
	if _, err := term.MakeRaw(int(theirs.Fd())); err != nil {
		return nil, errors.Join(err, ours.Close(), theirs.Close())
	}
	_ = pty.InheritSize(t.to, theirs) // a terminal need not have a size
	t.terminal = theirs
	t.drained = make(chan struct{})
	go func() {
		defer close(t.drained)
		defer ours.Close()
		_, _ = io.Copy(t, ours) // the end of a pseudo-terminal shows as an error
	}()
	return theirs, nil
}

// finish waits until all that the tool wrote has passed.
func (t *tap) finish() {
	if t.terminal != nil {
		t.terminal.Close()
		<-t.drained
		t.terminal = nil
	}
}

func (t *tap) discard() {
	t.finish()
	t.kept.Discard()
}
