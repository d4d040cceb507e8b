package cached

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/identity"
	"github.com/pipeopt/pipeopt/internal/tools/store"
)

// outputOf returns the file that a command writes, or "" if it writes none.
func outputOf(inv *cmdline.Invocation) (string, *Refusal) {
	outputs := inv.All(cmdline.Output)
	if len(outputs) == 0 && inv.Family == cmdline.LLC {
		return outputOfLLC(inv)
	}
	switch {
	case len(outputs) == 0:
		return "", nil
	case len(outputs) > 1 || outputs[0].Value == "":
		return "", refuse(UnusableOutput, "`-o` is given twice, or without a file")
	case outputs[0].Value == "-" || outputs[0].Value == os.DevNull:
		return "", nil
	}
	return outputs[0].Value, nil
}

// outputOfLLC returns the name that llc makes from its input's. For a Windows target
// that is wrong, and then the run is found not to have written it.
func outputOfLLC(inv *cmdline.Invocation) (string, *Refusal) {
	in, given := inv.Last(cmdline.Input)
	if !given || in.Value == "-" {
		return "", nil
	}
	stem := in.Value
	if strings.HasSuffix(stem, ".ll") || strings.HasSuffix(stem, ".bc") {
		stem = stem[:len(stem)-len(".ll")]
	}
	filetype, _ := inv.Flag("filetype")
	switch {
	case strings.HasSuffix(stem, ".mir"):
	case filetype.Value == "" || filetype.Value == "asm":
		return stem + ".s", nil
	case filetype.Value == "obj":
		return stem + ".o", nil
	}
	return "", refuse(UnusableOutput, "llc chooses the output's name; give it with `-o`")
}

// An output is the file that the command writes.
type output struct {
	path   string
	before os.FileInfo // nil if there was no such file
}

// findOutput looks at the output before the run.
func findOutput(path string, read inputs) (*output, *Refusal) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &output{path: path}, nil
	case err != nil:
		return nil, refuse(UnusableOutput, "%v", err)
	case info.IsDir() || isSpecial(path, info):
		return nil, refuse(UnusableOutput, "the output %s is not a regular file", quote(path))
	case read.hold(info):
		return nil, refuse(UnusableOutput, "the output %s is also an input", quote(path))
	}
	return &output{path: path, before: info}, nil
}

// written returns the file's state if the run has written it, or else nil.
func (o *output) written() os.FileInfo {
	info, err := os.Stat(o.path)
	if err != nil || !info.Mode().IsRegular() || o.before != nil && identity.Unchanged(o.before, info) {
		return nil
	}
	return info
}

// restore writes the file in place, as the tools do, so that links to it, its owner
// and its mode stay.
func (o *output) restore(data *io.SectionReader) error {
	defer signals.Hold()() // a build must not take half a file for a result
	file, err := os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, store.FromStart(data))
	return errors.Join(err, file.Close())
}

// A steadyFile fails to be read once the file has changed, so that no mixture of two
// outputs is stored.
type steadyFile struct {
	file *os.File
	info os.FileInfo
}

func (s steadyFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.file.ReadAt(p, offset)
	if now, statErr := s.file.Stat(); statErr != nil || !identity.Unchanged(s.info, now) {
		return 0, errors.New("the output changed while it was stored")
	}
	return n, err
}
