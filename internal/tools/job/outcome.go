package job

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// outcomeOf returns the outcome of a process, without any IR.
func outcomeOf(result process.Result) trial.Outcome {
	ending := trial.Ending{How: trial.Failed, Status: result.Status, Words: result.String()}
	switch {
	case result.OK():
		ending.How = trial.Succeeded
	case result.How == process.Signaled:
		ending.How = trial.Crashed
	case result.How == process.Hung:
		ending = trial.TimedOut
	}
	return trial.Outcome{Ending: ending, Messages: string(result.Stderr), Elapsed: result.Elapsed}
}

// scratchFile is IR that the tool has written in the scratch folder.
type scratchFile struct{ trial.File }

// Discard frees the disk space before the scratch folder goes.
func (f scratchFile) Discard() { _ = os.Remove(f.Path()) }

// output is what the user's command would have written to standard output: what the
// passes print there, and then the IR.
type output struct {
	printed []byte
	file    scratchFile
}

// Open implements trial.IR.
func (o output) Open() (io.ReadCloser, error) {
	file, err := o.file.Open()
	if errors.Is(err, fs.ErrNotExist) { // a tool that fails leaves no file
		return trial.Text(o.printed).Open()
	}
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(o.printed), file), file}, err
}

// Discard frees the disk space before the scratch folder goes.
func (o output) Discard() { o.file.Discard() }
