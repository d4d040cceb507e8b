// Package chain makes one compiler of a pipe of several programs, as a shell command or a
// lit test has it.
package chain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Link is a tool that runs passes, with the other programs that its output goes through.
// It is a trial.Compiler.
type Link struct {
	*job.Job
	Tail [][]string
}

// Try implements trial.Compiler.
func (l Link) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	outcome, _, err := l.run(ctx, job.Run{Pipeline: &p, Input: in})
	return outcome, err
}

// AsTyped implements trial.Controlled.
func (l Link) AsTyped(ctx context.Context) (trial.Outcome, error) {
	outcome, _, err := l.run(ctx, job.Run{})
	return outcome, err
}

// run runs the tool and then the tail, of which it returns how many programs were started.
func (l Link) run(ctx context.Context, r job.Run) (outcome trial.Outcome, started int, err error) {
	outcome, err = l.Run(ctx, r)
	for ; started < len(l.Tail) && err == nil && outcome.OK(); started++ {
		command, before := l.Tail[started], outcome
		outcome, err = l.Filter(ctx, before.IR, command)
		before.Discard()
		outcome.Elapsed += before.Elapsed
		outcome.Ending.Who = printable.Quote(cmdline.BaseName(command[0]))
	}
	return outcome, started, err
}

// Chain is a whole pipe. As a trial.Compiler, it takes the pipelines of its links side by
// side, each under an anchor that is named by its number. It must be closed.
type Chain struct {
	Links []Link
	head  [][]string // the programs before the first link, which are run once
	input string     // that is redirected to the first program
	// Failure is how the pipe ends as it stands. The programs after one that fails are left out.
	Failure trial.Outcome
}

// An Opener makes the job of a command. stdin is nil if nothing feeds it.
type Opener func(ctx context.Context, command []string, stdin io.Reader) (*job.Job, error)

// Open runs a pipe once. It returns nil if none of its programs runs passes.
func Open(ctx context.Context, p Pipe, limit time.Duration, open Opener) (*Chain, error) {
	first := slices.IndexFunc(p.Commands, runsPasses)
	if first < 0 {
		return nil, nil
	}
	c := &Chain{head: p.Commands[:first], input: p.Input}
	fed, err := c.runHead(ctx, limit)
	for i := first; err == nil && i < len(p.Commands); {
		link := Link{}
		if link.Job, err = openFed(ctx, open, p.Commands[i], fed); err != nil {
			if len(p.Commands) > 1 {
				err = fmt.Errorf("command %d of the pipe: %w", i+1, err)
			}
			break
		}
		for i++; i < len(p.Commands) && !runsPasses(p.Commands[i]); i++ {
			link.Tail = append(link.Tail, p.Commands[i])
		}
		c.Failure, err = trial.Within(ctx, limit, func(ctx context.Context) (trial.Outcome, error) {
			outcome, started, err := link.run(ctx, job.Run{})
			link.Tail = link.Tail[:started]
			return outcome, err
		})
		if c.Links = append(c.Links, link); !c.Failure.OK() {
			break
		}
		fed = c.Failure.IR
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// OpenOne returns the job of a shell command that is no pipe.
func OpenOne(ctx context.Context, text string, open Opener) (*job.Job, error) {
	pipes := InShell(text)
	switch {
	case len(pipes) > 0 && pipes[0].Cut != "":
		return nil, errors.New(pipes[0].Cut)
	case len(pipes) != 1 || len(pipes[0].Commands) != 1:
		return nil, fmt.Errorf("%s is not one command of one tool", printable.Quote(text))
	}
	var fed trial.IR
	if pipes[0].Input != "" {
		fed = trial.File(pipes[0].Input)
	}
	return openFed(ctx, open, pipes[0].Commands[0], fed)
}

// runsPasses goes by a program's name or, for any other name, by --pass-pipeline.
func runsPasses(command []string) bool {
	family := cmdline.FamilyOf(command[0])
	_, hasText := cmdline.Tool{Family: family}.Read(command[0], command[1:]).Last(cmdline.Pipeline)
	return family.RunsPasses() || family == cmdline.Other && hasText
}

func openFed(ctx context.Context, open Opener, command []string, fed trial.IR) (*job.Job, error) {
	if fed == nil {
		return open(ctx, command, nil)
	}
	stdin, err := fed.Open()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	return open(ctx, command, stdin)
}

// runHead returns what feeds the first link, or nil.
func (c *Chain) runHead(ctx context.Context, limit time.Duration) (fed trial.IR, err error) {
	if c.input != "" {
		fed = trial.File(c.input)
	}
	for _, command := range c.head {
		j, err := job.OpenAsTyped(command)
		if err != nil {
			return nil, err
		}
		outcome, err := trial.Within(ctx, limit, func(ctx context.Context) (trial.Outcome, error) {
			return j.Filter(ctx, cmp.Or[trial.IR](fed, trial.Text("")), command)
		})
		j.Close()
		if err != nil || !outcome.OK() {
			return nil, cmp.Or(err, trial.Refuse("run "+printable.Quote(command[0])+", before any pass", outcome))
		}
		fed = outcome.IR
	}
	return fed, nil
}

// Close removes the scratch folders. The chain may be nil.
func (c *Chain) Close() {
	for i := 0; c != nil && i < len(c.Links); i++ {
		c.Links[i].Close()
	}
}

// Case returns the pipe as it stands.
func (c *Chain) Case(limit time.Duration) trial.Case {
	whole := trial.Case{Compiler: c, Input: c.Links[0].Input(), Limit: limit}
	for i, link := range c.Links {
		whole.Pipeline.Nodes = append(whole.Pipeline.Nodes, passtree.Nest(strconv.Itoa(i), link.Pipeline.Nodes...))
	}
	return whole
}

// Part is a link with the passes that it is to run.
type Part struct {
	Link
	Passes passtree.Pipeline
}

// Parts takes a pipeline of the chain apart. It leaves out each link but the last that has
// nothing to do, and returns nil if a pass is under no link.
func (c *Chain) Parts(p passtree.Pipeline) []Part {
	var parts []Part
	placed := 0
	for i, link := range c.Links {
		part := Part{link, link.Pipeline.With()}
		if at := slices.IndexFunc(p.Nodes, func(n passtree.Node) bool { return n.Anchor && n.Name == strconv.Itoa(i) }); at >= 0 {
			part.Passes.Nodes = p.Nodes[at].Children
			placed++
		}
		if len(part.Passes.Nodes) > 0 || len(link.Tail) > 0 || i == len(c.Links)-1 {
			parts = append(parts, part)
		}
	}
	if placed < len(p.Nodes) {
		return nil
	}
	return parts
}

// Try implements trial.Compiler.
func (c *Chain) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	parts := c.Parts(p)
	if parts == nil {
		return trial.Outcome{Ending: trial.Abstained}, nil
	}
	return Run(ctx, parts, in)
}

// Run runs parts one after another. The outcome of none is the input.
func Run(ctx context.Context, parts []Part, in trial.IR) (outcome trial.Outcome, err error) {
	outcome = trial.Outcome{IR: in, Ending: trial.Success}
	for i := 0; i < len(parts) && err == nil && outcome.OK(); i++ {
		before := outcome
		outcome, err = parts[i].Try(ctx, parts[i].Passes, before.IR)
		if outcome.Elapsed += before.Elapsed; i > 0 {
			before.Discard()
		}
	}
	return outcome, err
}

// Expand implements trial.Expander.
func (c *Chain) Expand(ctx context.Context, p passtree.Pipeline) (passtree.Pipeline, error) {
	expanded := p.With()
	for _, part := range c.Parts(p) {
		passes, err := part.Expand(ctx, part.Passes)
		if err != nil {
			return p, err
		}
		number := slices.IndexFunc(c.Links, func(link Link) bool { return link.Job == part.Job })
		expanded.Nodes = append(expanded.Nodes, passtree.Nest(strconv.Itoa(number), passes.Nodes...))
	}
	return expanded.First(len(expanded.Steps())), nil
}

// CommandLine returns a pipeline of the chain as one line for a shell.
func (c *Chain) CommandLine(p passtree.Pipeline) string {
	commands := slices.Clone(c.head)
	for i, part := range c.Parts(p) {
		var input trial.File
		if i == 0 && c.Links[0].NamesInput() {
			input = c.Links[0].Input()
		}
		commands = append(commands, part.Words(&part.Passes, input))
		for _, command := range part.Tail {
			commands = append(commands, append([]string{part.NameInShell(command[0])}, command[1:]...))
		}
	}
	lines := make([]string, len(commands))
	for i, command := range commands {
		lines[i] = job.Quote(command...)
	}
	if c.input != "" {
		lines[0] += " < " + job.Quote(c.input)
	}
	return strings.Join(lines, " | ")
}

// Starts returns how often the tools have been started.
func (c *Chain) Starts() (starts int) {
	for _, link := range c.Links {
		starts += link.Starts()
	}
	return starts
}
