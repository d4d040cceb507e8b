package job

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// askTimeout bounds a start that runs no pass, which usually takes 30 ms.
const askTimeout = time.Minute

// Help is what the tool's --help says.
type Help struct {
	Passes []trial.Listed // with its registered pipelines
	text   string
}

// HasFlag reports whether the tool lists one of its own flags.
func (h *Help) HasFlag(name string) bool {
	return strings.Contains(h.text, "\n  --"+name+" ") || strings.Contains(h.text, "\n  --"+name+"=")
}

// Find returns the pass or registered pipeline of that name.
func (h *Help) Find(name string) (trial.Listed, bool) {
	at := slices.IndexFunc(h.Passes, func(p trial.Listed) bool { return p.Name == name })
	if at < 0 {
		return trial.Listed{}, false
	}
	return h.Passes[at], true
}

func (h *Help) lists(name string) bool {
	_, listed := h.Find(name)
	return listed
}

// Help asks the tool, once. A tool that does not answer has an empty help.
func (j *Job) Help(ctx context.Context) (*Help, error) {
	if j.help != nil {
		return j.help, nil
	}
	// Plug-ins add their passes as soon as their flag is read.
	plugins := j.command.Without(func(arg cmdline.Arg) bool { return !arg.Effects().Has(cmdline.LoadsPlugin) })
	result, err := j.launch(ctx, process.Command{Path: j.path, Args: append(plugins.Words, "--help"), Timeout: askTimeout})
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(string(result.Stdout), "\r\n", "\n")
	j.help = &Help{Passes: probe.ListedPasses(text), text: text}
	return j.help, nil
}

// Dialects returns those that an MLIR tool lists.
func (h *Help) Dialects() []string { return probe.DialectsOf(h.text) }

// Version returns the tool's as a catalog has it, or "".
func (j *Job) Version(ctx context.Context) string {
	result, _ := j.launch(ctx, process.Command{Path: j.path, Args: []string{"--version"}, Timeout: askTimeout}) // it then prints nothing
	return probe.VersionOf(string(result.Stdout))
}
