package cached

import (
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// A job is a command that has been read and keyed.
type job struct {
	Request
	tool     tool
	inv      *cmdline.Invocation // with response files expanded
	paths    []string            // that may name inputs
	inputs   inputs
	output   *output // nil if the command writes no file
	asksHost bool
	stdin    *standardInput // nil if the tool has another input

	fit     release.Fit
	outline probe.Outline // what the tool says of itself, if it was asked
	passes  []*model.Node // nil if the text counts as written
	parts   []Part
	key     Key
}

func newJob(r Request) *job { return &job{Request: r} }

func (j *job) close() {
	if j.stdin != nil {
		j.stdin.kept.Discard()
	}
}

// prepare reads the command and all that it names, and makes the key.
func (j *job) prepare() *Refusal {
	responses, refusal := j.readCommand()
	if refusal != nil {
		return refusal
	}
	if refusal := j.tool.identify(j.inv, j.ToolID); refusal != nil {
		return refusal
	}
	j.findCatalog()
	j.passes = j.respell()
	if refusal := j.readFiles(responses); refusal != nil {
		return refusal
	}
	if j.parts, refusal = j.collectParts(); refusal != nil {
		return refusal
	}
	var err error
	if j.key, err = j.makeKey(); err != nil {
		return refuse(UnusableInput, "%v", err)
	}
	return nil
}

func (j *job) readCommand() ([]cmdline.ResponseFile, *Refusal) {
	var refusal *Refusal
	j.tool, refusal = findTool(j.Command[0])
	if refusal == nil && j.tool.family == cmdline.Other {
		refusal = j.tool.recognize()
	}
	if refusal != nil {
		return nil, refusal
	}
	expanded, err := cmdline.Expand(j.Command[1:], "")
	if err != nil {
		return nil, refuse(UnusableInput, "%v", err)
	}
	j.inv = cmdline.Tool{Family: j.tool.family}.Read(j.Command[0], expanded.Words)
	return expanded.Files, checkRules(j.inv)
}

// readFiles finds the inputs and the output, and digests the inputs.
func (j *job) readFiles(responses []cmdline.ResponseFile) *Refusal {
	j.paths = append(j.inv.PossiblePaths(), j.Files...)
	for _, response := range responses {
		j.paths = append(j.paths, response.Name)
	}
	var refusal *Refusal
	if j.inputs, refusal = findInputs(j.paths); refusal != nil {
		return refusal
	}
	readsStdin, refusal := j.findMainInput()
	if refusal != nil {
		return refusal
	}
	path, refusal := outputOf(j.inv)
	if refusal == nil && path != "" {
		j.output, refusal = findOutput(path, j.inputs)
	}
	if refusal != nil {
		return refusal
	}

	if refusal := j.inputs.read(j.tool.ir().signs); refusal != nil {
		return refusal
	}
	for _, response := range responses {
		if in, _ := j.inputs.at(response.Name); "sha256:"+in.digest != digestOf(response.Content) {
			return refuse(InputChanged, "%s changed while it was read", quote(response.Name))
		}
	}
	for _, in := range j.inputs {
		if in.sign != "" && !j.tool.consistsOf(in.info) { // a plug-in is no IR
			return refuseSign(quote(in.path), in.sign)
		}
	}
	if readsStdin {
		return j.readStdin()
	}
	return nil
}

func refuseSign(where, sign string) *Refusal {
	return refuse(HiddenInput, "%s holds %s, by which it may name a file", where, quote(strings.Trim(sign, `"`)))
}

// findMainInput reports whether the tool takes its input from standard input.
func (j *job) findMainInput() (isStdin bool, _ *Refusal) {
	candidates := j.inv.All(cmdline.Input)
	for _, arg := range candidates {
		in, found := j.inputs.at(arg.Value)
		switch {
		case arg.Value == "-":
			isStdin = true
		case arg.Value == os.DevNull || found && !in.info.IsDir():
		case arg.Guessed:
			return false, refuse(UnusableInput, "%s is no file, and may be the input or a flag's value; write a value after `=`", quote(arg.Value))
		default:
			return false, refuse(UnusableInput, "the input %s is no file", quote(arg.Value))
		}
	}
	return isStdin || len(candidates) == 0, nil
}

// recheck refuses to store a run during which something in the key changed.
func (j *job) recheck() *Refusal {
	now, refusal := findInputs(j.paths)
	if refusal == nil {
		refusal = now.read(nil)
	}
	if refusal != nil {
		return refusal
	}
	if path := now.changedSince(j.inputs); path != "" {
		return refuse(InputChanged, "%s changed during the run", quote(path))
	}
	if j.stdin.changed() {
		return refuse(InputChanged, "standard input changed during the run")
	}
	for _, file := range j.tool.identity.Files {
		if !file.Unchanged() {
			return refuse(InputChanged, "%s changed during the run", quote(file.Path))
		}
	}
	// Making the key reads files too: those that a catalog marks, and a vouched tool.
	if key, err := j.makeKey(); err != nil || key != j.key {
		return refuse(InputChanged, "a part of the key changed during the run")
	}
	return nil
}
