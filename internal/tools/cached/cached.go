// Package cached runs a compiler's command through a cache: it is `pipeopt run`.
//
// A command is keyed by all that it names (job.go, key.go), unless a rule refuses it
// (rules.go). On a miss the tool runs as it would alone, while its streams are copied
// (streams.go) and its files are watched (audit.go). The result is stored only if the
// key turns out to have covered the run. In any doubt the command runs uncached.
package cached

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/keytext/keydiff"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/tools/store"
	"github.com/pipeopt/pipeopt/internal/tools/watch"
)

// Request is a command and what the user adds to its key.
type Request struct {
	Command []string // the program first
	Stdin   io.Reader

	// ToolID stands for a tool that has no identity or cannot be watched. The user then
	// vouches for all that the tool starts and reads.
	ToolID string
	Files  []string // further files and folders that the tool reads

	Grammar syntax.Grammar
	// Key returns the key of passes and parts, with any parts that the user adds.
	Key func(passes []*model.Node, parts []Part) (Key, error)
	// Fit returns the catalog for a tool. It is used only if it is the tool's own.
	Fit func(release.Program) release.Fit
}

// Key is a pipeline.Key. Two that are equal are the same key.
type Key interface {
	Text() string
	Digest() [sha256.Size]byte
	String() string
}

// Part is a text in a key or, with IsFile, the content of the file at that path.
type Part struct {
	Name, Value string
	IsFile      bool
}

func part(name, value string) Part { return Part{Name: name, Value: value} }

// KeyOf returns the key of a command, or a [*Refusal]. It reads standard input if the
// tool would. doubt is why the tool is likely to refuse the command, or nil.
func KeyOf(request Request) (key Key, doubt, err error) {
	j := newJob(request)
	defer j.close()
	refusal := j.prepare()
	if j.inv != nil {
		doubt = j.doubt()
	}
	if refusal != nil {
		return nil, doubt, refusal
	}
	return j.key, doubt, nil
}

// Options says how [Run] uses the cache.
type Options struct {
	Store   *store.Store
	Explain bool // say on standard error what is done, and why
	Verify  bool // on a hit, run the tool as well and compare

	// OnlyCached fails a run that the key does not cover. The tool is not started, or this
	// process ends, and the tool with it, before the tool makes the access that shows it.
	OnlyCached bool
}

// statusDiffers is the status of a run whose verification fails.
const statusDiffers = 1

var notCached = process.Ending{How: process.Exited, Status: 1}

var success = process.Ending{How: process.Exited}

// A run is a job on its way through the cache.
type run struct {
	*job
	Options
	streams   streams
	isVouched bool // the tool is not watched, and the user's word stands for that
}

// Run runs the command on this process's streams, and returns the ending that this
// process must imitate. For a command that is not cached, this process may become the
// tool, and then Run does not return. An error says that the tool could not be started.
func Run(request Request, options Options) (process.Ending, error) {
	request.Stdin = os.Stdin
	r := run{job: newJob(request), Options: options, streams: newStreams(os.Stdout, os.Stderr)}
	defer r.close()
	refusal := r.prepare()
	if refusal == nil && r.outputIsStream() {
		refusal = refuse(UnusableOutput, "the output %s is also a standard stream", quote(r.output.path))
	}
	if refusal != nil {
		return r.uncached(refusal)
	}

	r.isVouched = r.tool.vouchedFor() || r.ToolID != "" && !watch.Works()
	if r.OnlyCached && (r.isVouched || !watch.Works()) {
		return notCached, nil
	}
	lastKey := r.Store.SwapKey(r.label(), r.key.Text())
	entry := r.Store.Get(context.Background(), store.Query{Names: r.names(), Sections: len(sectionNames), Fits: r.fits})
	if entry == nil {
		r.explainMiss(lastKey)
		return r.compile(nil)
	}
	defer entry.Close()
	if r.Verify {
		return r.compile(entry)
	}
	return r.serve(entry)
}

func (r *run) outputIsStream() bool {
	return r.output != nil && (leadsTo(r.streams.stdout, r.output.before) || leadsTo(r.streams.stderr, r.output.before))
}

// label names what a run is compared with on a miss: the last one for its output
// or, if it writes no file, for its input.
func (r *run) label() string {
	kind := "output "
	path := "-"
	if r.output != nil {
		path = r.output.path
	} else if in, named := r.inv.Last(cmdline.Input); named {
		kind = "input "
		path = in.Value
	}
	absolute, _ := filepath.Abs(path) // a label only chooses what to compare with
	return kind + absolute
}

func (r *run) say(format string, args ...any) {
	fmt.Fprintf(r.streams.stderr, "pipeopt: "+format+"\n", args...)
}

func (r *run) explain(format string, args ...any) {
	if r.Explain {
		r.say(format, args...)
	}
}

func (r *run) explainMiss(lastKey string) {
	if !r.Explain {
		return
	}
	changes := keydiff.SinceLastRun(r.Grammar, lastKey, r.key.Text())
	if lastKey == r.key.Text() {
		changes = append(changes, "that run was not stored or is gone, or what it printed holds only for its own words, folder and streams")
	}
	r.say("miss %s\n  %s", r.key, strings.Join(changes, "\n  "))
}

// serve stands in for the tool.
func (r *run) serve(entry *store.Entry) (process.Ending, error) {
	stored := resultOf(entry)
	if r.output != nil {
		if err := r.output.restore(stored.file); err != nil { // the tool will say so in its own way
			return r.uncached(refuse(UnusableOutput, "%v", err))
		}
	}
	r.Store.Count(entry.Event())
	if entry.Remote {
		r.explain("hit %s, from the remote store", r.key)
	} else {
		r.explain("hit %s", r.key)
	}
	// A closed pipe ends this process by SIGPIPE, as it would the tool.
	if err := r.streams.replay(stored.captured); err != nil {
		return r.alone()
	}
	r.stdin.consume()
	return success, nil
}

func (r *run) uncached(refusal *Refusal) (process.Ending, error) {
	r.note(refusal)
	const forever = 100 * 365 * 24 * time.Hour
	if refusal.Reason == NoIdentity && runtime.GOOS != "linux" && !r.Store.Marked(string(NoIdentity), forever) {
		r.Store.Mark(string(NoIdentity))
		r.say("on this system a tool runs uncached until --tool-id or PIPEOPT_TOOL_ID gives a text that changes whenever the tool does")
	}
	return r.alone()
}

func (r *run) note(refusal *Refusal) {
	r.Store.Count(store.Uncacheable(string(refusal.Reason)))
	r.explain("uncached: %v", refusal)
}

// alone runs the tool with no cache in between.
func (r *run) alone() (process.Ending, error) {
	if r.OnlyCached {
		return notCached, nil
	}
	stdout, stderr := r.streams.forRerun()
	command := r.command(stdout, stderr)
	if command.Stdin == io.Reader(os.Stdin) && stdout == io.Writer(r.streams.stdout) && stderr == io.Writer(r.streams.stderr) {
		return process.Replace(r.Command)
	}
	ran, err := process.Transparent(command)
	return ran.Ending, err
}

func (r *run) command(stdout, stderr io.Writer) process.Command {
	c := process.Command{Path: r.Command[0], Args: r.Command[1:], Stdin: r.Stdin, Stdout: stdout, Stderr: stderr}
	if r.stdin != nil {
		c.Stdin = r.stdin.forTool()
	}
	return c
}
