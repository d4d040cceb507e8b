package model

import (
	"strings"
	"sync/atomic"
)

// Block is the key text of a schema's options at their defaults, indented. Most
// options of most passes are not given, so a key is largely copied from these.
type Block struct {
	Text   string
	Starts []int // of each field's line in Text, and the end; no line if it is NoKey
	Whole  bool  // all fields are Plain, so that Text lacks nothing
	depth  int
}

// blocks holds a schema's blocks for the depths that real pipelines have. All
// greater depths share the last place.
type blocks [8]atomic.Pointer[Block]

// Block returns the block for options that are depth levels deep.
func (s *Schema) Block(depth int) *Block {
	place := &s.blocks[min(depth, len(s.blocks)-1)]
	b := place.Load()
	if b == nil || b.depth != depth {
		b = s.newBlock(depth)
		place.Store(b)
	}
	return b
}

func (s *Schema) newBlock(depth int) *Block {
	b := &Block{Starts: make([]int, 0, len(s.Fields)+1), Whole: true, depth: depth}
	var text strings.Builder
	indent := strings.Repeat("  ", depth)
	for _, f := range s.Fields {
		b.Starts, b.Whole = append(b.Starts, text.Len()), b.Whole && f.Plain
		if !f.NoKey {
			text.WriteString(indent)
			text.WriteString(f.DefaultLine)
		}
	}
	b.Text, b.Starts = text.String(), append(b.Starts, text.Len())
	return b
}
