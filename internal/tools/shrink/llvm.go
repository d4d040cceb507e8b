package shrink

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// LLVM returns a reduce.Shrinker that drives llvm-reduce, or says what to install.
func LLVM(j *job.Job) (reduce.Shrinker, error) {
	program := j.Companion("llvm-reduce")
	if program == "" {
		return nil, cannot("there is no llvm-reduce; install the package that has opt, such as Debian's llvm-22")
	}
	return func(ctx context.Context, c trial.Case, adopt reduce.Adopt) error {
		printed, err := c.With(c.Pipeline.First(0)).Print(ctx)
		if err != nil || !printed.OK() {
			return cmp.Or(err, cannot("opt does not read it back"))
		}
		return runLLVMReduce(ctx, j, program, printed.IR, adopt)
	}, nil
}

// askingScript is the test that llvm-reduce runs. It asks this process through two named pipes,
// so that what counts as the same failure is decided in one place.
const askingScript = `#!/bin/sh
here=$(dirname "$0")
printf '%s\n' "$1" > "$here/question"
read -r status < "$here/answer"
exit "$status"
`

func runLLVMReduce(ctx context.Context, j *job.Job, program string, ir trial.IR, adopt reduce.Adopt) error {
	dir := j.NewFile() + ".d"
	input, script := filepath.Join(dir, "in.ll"), filepath.Join(dir, "test.sh")
	if err := errors.Join(os.Mkdir(dir, 0o700), trial.Write(ir, input), os.WriteFile(script, []byte(askingScript), 0o700)); err != nil {
		return err
	}
	questions, err := openPipe(filepath.Join(dir, "question"))
	if err != nil {
		return cannot("llvm-reduce cannot be driven here: " + err.Error())
	}
	defer questions.Close()
	answers, err := openPipe(filepath.Join(dir, "answer"))
	if err != nil {
		return err
	}
	defer answers.Close()

	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return answer(running, questions, answers, adopt) })
	group.Go(func() error {
		outcome, err := j.RunCompanion(running, trial.Text(""), program, "--test="+script, "-o="+filepath.Join(dir, "out.ll"), input)
		if _, endErr := fmt.Fprintln(questions); err == nil && !outcome.OK() {
			err = cannot("llvm-reduce " + outcome.Ending.String())
		} else if err == nil {
			err = endErr
		}
		return err
	})
	return cmp.Or(group.Wait(), ctx.Err())
}

// answer judges each file that is asked about, up to an empty line.
func answer(ctx context.Context, questions io.Reader, answers io.Writer, adopt reduce.Adopt) error {
	for lines := bufio.NewScanner(questions); lines.Scan() && lines.Text() != ""; {
		text, err := trial.Read(trial.File(lines.Text()))
		if err != nil {
			return err
		}
		at, err := adopt(ctx, trial.Text(outline.WithoutOrigin(string(text))))
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(answers, -at); err != nil { // 0 if it was taken, and else 1
			return err
		}
	}
	return nil
}
