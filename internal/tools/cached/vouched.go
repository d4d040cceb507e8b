package cached

import (
	"io"
	"os"
	"slices"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// doubtVouched refuses to store what the user is unlikely to have vouched for knowingly.
// Only watching the tool could have shown it to be sound.
func (j *job) doubtVouched(streams captured) *Refusal {
	const unwatched = ", and the tool cannot be watched here"
	main, _ := j.inv.Last(cmdline.Input)
	switch {
	case main.Guessed && j.stdin == nil:
		return refuse(HiddenInput, "%s may be a flag's value and not the input"+unwatched+"; name the input first", quote(main.Value))
	case j.tool.ir().hidesSigns && j.hasBitcode():
		return refuse(HiddenInput, "inline assembly in bitcode may name a file"+unwatched)
	case j.tool.ir().quotesFiles && streams.mayHoldDiagnostics():
		return refuse(HiddenInput, "a diagnostic may quote a file that a location names"+unwatched)
	}
	return nil
}

// hasBitcode reports whether an input is LLVM bitcode, in which the signs in IR cannot be seen.
func (j *job) hasBitcode() bool {
	if j.stdin != nil && isBitcode(j.stdin.content()) {
		return true
	}
	return slices.ContainsFunc(j.inputs, func(in input) bool {
		file, err := os.Open(in.path)
		if err != nil {
			return true
		}
		defer file.Close()
		return isBitcode(file)
	})
}

func isBitcode(r io.ReaderAt) bool {
	var magic [4]byte
	_, _ = r.ReadAt(magic[:], 0) // what is shorter is no bitcode
	const plain, wrapped = "BC\xc0\xde", "\xde\xc0\x17\x0b"
	return string(magic[:]) == plain || string(magic[:]) == wrapped
}
