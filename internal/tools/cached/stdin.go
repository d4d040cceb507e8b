package cached

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/spool"
)

// readStdin digests standard input, and keeps it for the tool.
func (j *job) readStdin() *Refusal {
	if file, ok := j.Stdin.(*os.File); ok && isTerminal(file) {
		return refuse(UnusableInput, "the input comes from a terminal")
	}
	signs := search{words: j.tool.ir().signs}
	kept := keeper{spool: &j.stdinSpool}
	var err error
	j.stdinSum, err = content.Reader(io.TeeReader(j.Stdin, io.MultiWriter(&kept, &signs)))
	j.stdin = func() io.Reader { return j.stdinSpool.Section() }
	if err != nil {
		j.stdin = func() io.Reader {
			return io.MultiReader(j.stdinSpool.Section(), bytes.NewReader(kept.refused), j.Stdin)
		}
		return refuse(UnusableInput, "standard input cannot be kept: %v", err)
	}
	if signs.found != "" {
		return refuseSign("standard input", signs.found)
	}
	return nil
}

// A keeper writes to a spool, and holds on to what a full disk refused.
type keeper struct {
	spool   *spool.Spool
	refused []byte
}

func (k *keeper) Write(p []byte) (int, error) {
	n, err := k.spool.Write(p)
	k.refused = append(k.refused, p[n:]...)
	return n, err
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}
