package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/tool"
)

// A job is one compilation.
type job struct {
	passes  *pipeline.Pipeline
	threads bool
	source  []byte // read once, so that what is keyed is what is compiled
	tool    string
	toolID  string // stands for the tool where its identity cannot be established
	driver  pipeline.KeyPart
}

func newJob(o *options, path, program, programID string) (*job, error) {
	passes, err := pipeline.Build(func(b *pipeline.Builder) { b.Nest("builtin.module").Add(lower.With(o)) })
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// This program chooses the tool's arguments, so it belongs in the key too.
	driver, err := tool.Self("driver")
	if err != nil {
		return nil, err
	}
	return &job{passes, o.Threads.Get(), source, program, programID, driver}, nil
}

// key covers all that the output depends on.
func (j *job) key() (pipeline.Key, error) {
	compiler, err := j.compiler()
	if err != nil {
		return pipeline.Key{}, err
	}
	return j.passes.Key(pipeline.ReaderPart("input", bytes.NewReader(j.source)), compiler, j.driver)
}

func (j *job) compiler() (pipeline.KeyPart, error) {
	if j.toolID != "" {
		return pipeline.Part("tool-id", j.toolID), nil
	}
	part, err := tool.Part("tool", j.tool)
	if errors.Is(err, tool.ErrNoIdentity) {
		err = fmt.Errorf("%w; give -tool-id a text that changes whenever the tool does", err)
	}
	return part, err
}

// compile runs the tool. The source goes in on standard input, which keeps its
// path out of the output, and so out of the key.
func (j *job) compile(key pipeline.Key, stderr io.Writer) ([]byte, error) {
	text, err := j.passes.Expand().Text()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(j.tool, "--pass-pipeline="+text, fmt.Sprint("--mlir-disable-threading=", !j.threads))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(j.source), stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("running %q: %w", j.tool, err)
	}
	// The tool opens its libraries and the schedule for itself, later than the key did.
	if after, err := j.key(); err != nil || after != key {
		return nil, errors.Join(errors.New("the tool or a file that it reads changed during the compilation"), err)
	}
	return output, nil
}
