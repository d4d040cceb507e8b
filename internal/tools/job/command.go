package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// read sorts the command's words, and finds its input and pipeline.
func (j *Job) read(ctx context.Context, command []string, stdin io.Reader, needInput bool) error {
	expansion, err := cmdline.Expand(command[1:], "")
	if err != nil {
		return err
	}
	if err := j.sort(ctx, command[0], expansion.Words); err != nil {
		return err
	}
	j.Drop(flagsThatWrite()...)

	text, hasText := j.command.Last(cmdline.Pipeline)
	flags := j.command.All(cmdline.Pass)
	hasPipeline := hasText || len(flags) > 0
	if needInput || !hasPipeline {
		if err := j.findInput(ctx, stdin); err != nil {
			return err
		}
	}
	switch {
	case hasText && len(flags) > 0:
		return fmt.Errorf("the tool takes no pass flag such as %s beside %s",
			printable.Quote(j.command.Words[flags[0].Index]), j.command.Family.PipelineFlag())
	case hasPipeline && j.Has("run-reproducer"):
		return errors.New("the command has both passes and --run-reproducer; give one of them")
	case hasText:
		return j.setPipeline(text.Value)
	case len(flags) > 0 && j.IsLLVM():
		return j.setPipeline("default<" + flags[0].Name + ">")
	case len(flags) > 0:
		return j.readPassFlags(ctx, flags)
	}
	return j.readReproducer()
}

// sort reads the words. It asks the tool only if they hold no pipeline as text,
// since then any flag may be a pass.
func (j *Job) sort(ctx context.Context, program string, words []string) error {
	families := []cmdline.Family{cmdline.MLIROpt, cmdline.Opt}
	switch named := cmdline.FamilyOf(program); named {
	case cmdline.Opt:
		families = []cmdline.Family{named}
	case cmdline.LLC, cmdline.Translate:
		return fmt.Errorf("%s runs no pass pipeline; give opt or a tool built on mlir-opt", printable.Quote(program))
	}
	for _, family := range families {
		j.command = cmdline.Tool{Family: family}.Read(program, words)
		if _, hasText := j.command.Last(cmdline.Pipeline); hasText {
			return j.checkWords()
		}
	}
	if len(families) == 1 {
		return j.checkWords()
	}

	help, err := j.Help(ctx)
	if err != nil {
		return err
	}
	switch {
	case help.HasFlag("dump-pass-pipeline"):
		isPass := func(name string) bool {
			_, listed := help.Find(name)
			return listed
		}
		j.command = cmdline.Tool{Family: cmdline.MLIROpt, IsPass: isPass}.Read(program, words)
	case !help.HasFlag("passes"):
		return fmt.Errorf("%s is neither opt nor a tool built on mlir-opt: its --help lists neither -passes nor --dump-pass-pipeline",
			printable.Quote(program))
	}
	return j.checkWords()
}

func (j *Job) checkWords() error {
	if at := slices.IndexFunc(j.command.Args, func(arg cmdline.Arg) bool { return arg.Unfinished }); at >= 0 {
		return fmt.Errorf("the flag %s lacks its value", printable.Quote(j.command.Words[j.command.Args[at].Index]))
	}
	if inputs := j.command.All(cmdline.Input); len(inputs) > 1 {
		return fmt.Errorf("the command has two inputs, %s and %s; if one is a flag's value, write it as --flag=value",
			printable.Quote(inputs[0].Value), printable.Quote(inputs[1].Value))
	}
	return nil
}

func (j *Job) setPipeline(text string) error {
	nodes, err := Parse(text)
	if err != nil {
		return err
	}
	if j.IsLLVM() {
		j.Pipeline = Pipeline{Nodes: nodes}
		return nil
	}
	if len(nodes) != 1 || !nodes[0].Anchor {
		return errors.New("the tool needs one anchor around the whole pipeline, as in `builtin.module(cse)`")
	}
	j.Pipeline = Pipeline{Root: nodes[0].Name, Nodes: nodes[0].Children}
	return nil
}
