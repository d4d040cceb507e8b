package pipeline

import (
	"io"

	"github.com/pipeopt/pipeopt/internal/keytext"
)

// KeyPart adds something other than options to a key: the input, the target, the
// environment or the compiler. The order of parts does not matter; a repeated
// name is an error. A part named "host" stands for the machine, and is needed where
// a value such as "native" asks it. Package pipeline/tool makes a compiler's part.
type KeyPart struct{ part keytext.Part }

// Part adds a string.
func Part(name, value string) KeyPart { return KeyPart{keytext.StringPart(name, value)} }

// FilePart adds what a file or folder holds at the time of keying, but not its path.
func FilePart(name, path string) KeyPart { return KeyPart{keytext.FilePart(name, path)} }

// ReaderPart adds all that r yields, like a [FilePart] with the same bytes. The part
// reads r once, for the first key that it is used in, and gives later keys the same.
// A second ReaderPart over the drained reader stands for empty content, so keep the
// part and not the reader.
func ReaderPart(name string, r io.Reader) KeyPart { return KeyPart{keytext.ReaderPart(name, r)} }

// EnvPart adds the environment variable of that name as it is at the time of
// keying. Unset differs from empty. The value shows in the key text.
func EnvPart(name string) KeyPart { return KeyPart{keytext.EnvPart(name)} }

// BytesPart adds data as it is now, like a [FilePart] with the same bytes.
func BytesPart(name string, data []byte) KeyPart { return KeyPart{keytext.BytesPart(name, data)} }
