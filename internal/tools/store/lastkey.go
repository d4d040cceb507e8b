package store

import (
	"context"
	"crypto/sha256"
	"io"
)

// lastKeySuffix ends the name of an entry that holds a key text and not a result.
const lastKeySuffix = ".key"

// SwapKey records a key text as the latest for a label, such as an output's path,
// and returns the one before, or "". These records are local, and trimmed like entries.
func (s *Store) SwapKey(label, keyText string) string {
	name := Name(sha256.Sum256([]byte(label)))
	last := s.lastKey(name)
	if last == keyText {
		return last
	}
	encoded, size := encode(name, []*io.SectionReader{Bytes([]byte(keyText))})
	// A failure only costs a later explanation.
	if s.local.put(context.Background(), name.String()+lastKeySuffix, encoded, size) == nil {
		_ = s.grew(size)
	}
	return last
}

func (s *Store) lastKey(name Name) string {
	entry, err := s.getLocal(name, lastKeySuffix, 1)
	if err != nil {
		return ""
	}
	defer entry.Close()
	text, err := io.ReadAll(entry.Sections[0])
	if err != nil {
		return ""
	}
	return string(text)
}
