package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// read sorts the command's words, and finds its input and pipeline.
func (j *Job) read(ctx context.Context, command []string) error {
	if err := j.sort(ctx, command); err != nil {
		return err
	}
	if fault := j.checkWords(); fault != nil {
		return cmp.Or(j.refusalAsTyped(ctx), fault)
	}
	j.command = j.command.WithoutEffects(cmdline.WritesFile)

	text, hasText := j.command.Last(cmdline.Pipeline)
	flags := j.command.All(cmdline.Level, cmdline.Pass)
	hasPipeline := hasText || len(flags) > 0
	if !j.options.WithoutInput || !hasPipeline {
		if err := j.findInput(ctx); err != nil {
			return err
		}
	}
	switch {
	case hasPipeline && j.Has("run-reproducer"):
		return errors.New("the command has both passes and --run-reproducer; give one of them")
	case hasText:
		return j.setPipeline(ctx, text.Value)
	case hasPipeline:
		return j.kind.readFlags(j, ctx, flags)
	}
	return j.readReproducer(ctx)
}

// sort reads the words, and settles the kind of tool. It asks the tool only if they
// hold no whole pipeline, since then any flag may be a pass.
func (j *Job) sort(ctx context.Context, command []string) error {
	expansion, err := cmdline.Expand(command[1:], "")
	if err != nil {
		return err
	}
	for _, file := range expansion.Files {
		j.Guard(file.Name)
	}
	program, words := command[0], expansion.Words
	named := cmdline.FamilyOf(program)
	if named != cmdline.Other && !named.RunsPasses() {
		return fmt.Errorf("%s runs no pass pipeline; give opt or a tool built on mlir-opt", printable.Quote(program))
	}
	// A flag that is not known is left to the tool, which confirms the command.
	readAs := func(k kind, isPass func(string) bool) {
		j.kind = k
		j.command = cmdline.Tool{Family: k.family, IsPass: isPass, Flags: j.options.Flags, MayHave: cmdline.Any}.Read(program, words)
	}
	for _, k := range kinds() {
		readAs(k, nil)
		isNamedSo := named == k.family
		_, hasText := j.command.Last(cmdline.Pipeline) // unlike -O2, that flag is sure to be upstream's
		if hasText && (isNamedSo || named == cmdline.Other) || isNamedSo && !k.listsPasses {
			return nil
		}
	}

	help, err := j.Help(ctx)
	if err != nil {
		return err
	}
	for _, k := range kinds() {
		if help.HasFlag(k.dumpFlag) {
			readAs(k, help.lists)
			return nil
		}
	}
	return neitherKind(program)
}

func neitherKind(program string) error {
	return fmt.Errorf("%s is neither opt nor a tool built on mlir-opt: its --help lists neither -print-pipeline-passes nor --dump-pass-pipeline",
		printable.Quote(program))
}

func (j *Job) certainFault() error {
	for _, fault := range j.command.Faults() {
		if !fault.Guessed { // whether there is such a file will show
			return fault
		}
	}
	return nil
}

func (j *Job) checkWords() error {
	if fault := j.certainFault(); fault != nil {
		return fault
	}
	if inputs := j.command.All(cmdline.Input); len(inputs) > 1 {
		return fmt.Errorf("the command has two inputs, %s and %s; if one is a flag's value, write it as --flag=value",
			printable.Quote(inputs[0].Value), printable.Quote(inputs[1].Value))
	}
	return nil
}

// refusalAsTyped returns the tool's own words on a command that has a fault, or nil.
func (j *Job) refusalAsTyped(ctx context.Context) error {
	result, err := j.launch(ctx, process.Command{Path: j.path, Args: j.command.Words, Env: process.NoBacktrace(), Timeout: faultTimeout})
	if outcome := outcomeOf(result); err == nil && outcome.Ending.How == trial.Failed {
		return trial.Refuse("read the command", outcome)
	}
	return err
}

// faultTimeout bounds a start that the tool is expected to refuse at once.
const faultTimeout = 10 * time.Second

// setPipeline takes text for the command's pipeline, and has the tool confirm the command.
func (j *Job) setPipeline(ctx context.Context, text string) error {
	nodes, err := passtree.Parse(j.options.Grammar, text)
	if err != nil {
		return err
	}
	if j.Pipeline, err = j.kind.rooted(nodes); err != nil {
		return err
	}
	return j.confirm(ctx)
}

// confirm returns an error if the tool refuses the command before it runs a pass.
// A search would otherwise take that refusal for what the passes do.
func (j *Job) confirm(ctx context.Context) error {
	nodes, err := j.kind.dump(j, ctx, Run{})
	if err == nil {
		dumped := j.Pipeline.With(nodes...)
		j.dumped = &dumped
		return nil
	}
	if trial.IsRefusal(err) { // the input may be at fault, which is for a trial to show
		_, err = j.kind.dump(j, ctx, Run{Input: trial.File(os.DevNull)})
	}
	var refusal *trial.Refusal
	if !errors.As(err, &refusal) || refusal.Ending.How != trial.Failed {
		return ctx.Err()
	}
	help, err := j.Help(ctx)
	switch {
	case err != nil:
		return err
	case help.HasFlag(j.kind.dumpFlag):
		refusal.Doing = "read the command"
		return refusal
	case cmdline.FamilyOf(j.command.Program) == cmdline.Other: // only one flag's name has suggested its kind
		return neitherKind(j.command.Program)
	}
	return nil // an early release may only have refused the question
}
