package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// maxPipedInput stops an endless pipe from filling the disk.
const maxPipedInput = 1 << 30

// findInput makes sure that the input can be read many times.
func (j *Job) findInput(ctx context.Context) error {
	j.guardFilesAndFolders(j.command.PossiblePaths())
	stdin := j.options.Stdin
	if file, isFile := stdin.(*os.File); isFile {
		j.guardFile(file.Stat())
	}
	arg, named := j.command.Last(cmdline.Input)
	if !named || arg.Value == "-" {
		if stdin == nil {
			return errors.New("the command names no input file, and none is piped in")
		}
		return j.spool(ctx, func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil })
	}
	info, err := os.Stat(arg.Value)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("the input %s is a folder", printable.Quote(arg.Value))
	case !info.Mode().IsRegular(): // such as a shell's <(...)
		j.command = j.command.WithInput("-")
		return j.spool(ctx, func() (io.ReadCloser, error) { return os.Open(arg.Value) })
	}
	j.input = trial.File(arg.Value)
	return nil
}

// spool copies a stream to the scratch folder. Opening or reading it can block for
// ever, and must not keep an interrupt from cleaning up.
func (j *Job) spool(ctx context.Context, open func() (io.ReadCloser, error)) error {
	j.input = trial.File(j.NewFile())
	j.piped = true
	file, err := os.Create(j.input.Path())
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- copyBounded(file, open) }()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = j.explainNoRoom(err)
	}
	return errors.Join(err, file.Close())
}

func copyBounded(to io.Writer, open func() (io.ReadCloser, error)) error {
	from, err := open()
	if err != nil {
		return err
	}
	defer from.Close()
	size, err := io.Copy(to, io.LimitReader(from, maxPipedInput+1))
	if size > maxPipedInput {
		return fmt.Errorf("piped input is limited to %d GiB; name a file", maxPipedInput>>30)
	}
	return err
}

// readReproducer takes the pipeline and settings out of the input, and makes them flags.
func (j *Job) readReproducer(ctx context.Context) error {
	file, err := os.Open(j.input.Path())
	if err != nil {
		return err
	}
	defer file.Close()
	var pipelines []string
	err = extract.Scan(file, nil, func(item extract.Item) {
		if item.Kind == extract.Reproducer {
			pipelines = append(pipelines, item.Text.String())
		}
	})
	switch {
	case err != nil:
		return err
	case len(pipelines) == 0 && j.options.MayLackPasses && j.command.All(cmdline.Unknown) == nil:
		return j.setPipeline(ctx, j.kind.noPasses)
	case len(pipelines) == 0 || !j.kind.reproduces:
		return j.noPipeline()
	case len(pipelines) > 1:
		return fmt.Errorf("the input holds %d reproducers; put one in a file of its own", len(pipelines))
	}
	settings, err := reproducerFlags(file)
	if err != nil {
		return err
	}
	j.command = j.command.WithoutFlags("run-reproducer").WithFlags(settings...).WithPipeline(pipelines[0])
	if err := j.setPipeline(ctx, pipelines[0]); err != nil || j.options.WithoutInput {
		return err
	}
	return j.leaveOutLog(ctx)
}

// leaveOutLog makes the reproducer alone the input, if the tool can read that but not the whole file.
func (j *Job) leaveOutLog(ctx context.Context) error {
	none := j.Pipeline.First(0)
	whole, err := j.Run(ctx, Run{Pipeline: &none})
	if whole.Discard(); err != nil || whole.OK() {
		return err
	}
	text, err := textfile.ReadFile(j.input.Path(), maxPipedInput)
	if err != nil {
		return nil //nolint:nilerr // a trial will show what is wrong with it
	}
	excerpt := trial.File(j.NewFile())
	if err := trial.Write(trial.Text(extract.ReproducerIn(text)), excerpt.Path()); err != nil {
		return err
	}
	part, err := j.Run(ctx, Run{Pipeline: &none, Input: excerpt})
	if part.Discard(); err == nil && part.OK() {
		j.log, j.input, j.piped = j.input, excerpt, false
		j.command = j.command.WithInput(excerpt.Path())
	}
	return err
}

func (j *Job) noPipeline() error {
	const problem = "the command has no passes, and its input is no reproducer"
	if unknown := j.command.All(cmdline.Unknown); len(unknown) > 0 {
		return fmt.Errorf("%s; the tool lists no pass %s", problem, printable.Quote(j.command.Words[unknown[0].Index]))
	}
	return errors.New(problem)
}

// reproducerFlags returns the flags for the settings that stand beside a reproducer's
// pipeline, at the end of its file.
func reproducerFlags(file *os.File) ([]string, error) {
	const tailSize = 2 << 20 // more than the longest pipeline
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	tail, err := io.ReadAll(io.NewSectionReader(file, max(size-tailSize, 0), tailSize))
	if err != nil {
		return nil, err
	}
	var flags []string
	if noThreads().Match(tail) {
		flags = append(flags, "--mlir-disable-threading")
	}
	if noVerifier().Match(tail) {
		flags = append(flags, "--verify-each=false")
	}
	return flags, nil
}

var (
	noThreads  = lazy.Regexp(`\bdisable_threading\s*:\s*true\b`)
	noVerifier = lazy.Regexp(`\bverify_each\s*:\s*false\b`)
)
