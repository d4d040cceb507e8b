package main

import (
	"fmt"
	"log"
	"strconv"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/gohugoio/hashstructure"

	"github.com/pipeopt/pipeopt/passes/jitrt"
)

var sink uint64

// plainOptions is jitrt.Options as one would write it without pipeopt.
type plainOptions struct {
	OneShotBufferize, Vectorize, Peel, FuseFill bool
	VectorSize, Reduction1DTileSize             int64
	Reduction2DTileSizes                        []int64
	LegalizeI1Tensors, CodegenTranspose         bool
}

// byHand hashes the same text as jitrt.Pipeline.Hash, and checks nothing.
func byHand(o *plainOptions) uint64 {
	var room [512]byte
	b := append(room[:0], "pipeopt-key 1\npipeline tf-jitrt-pipeline version \"1\""...)
	b = strconv.AppendBool(append(b, "\n  option codegen-transpose = "...), o.CodegenTranspose)
	b = strconv.AppendBool(append(b, "\n  option fuse-fill = "...), o.FuseFill)
	b = strconv.AppendBool(append(b, "\n  option legalize-i1-tensors = "...), o.LegalizeI1Tensors)
	b = strconv.AppendBool(append(b, "\n  option one-shot-bufferize = "...), o.OneShotBufferize)
	b = strconv.AppendBool(append(b, "\n  option peel = "...), o.Peel)
	b = strconv.AppendInt(append(b, "\n  option reduction-1d-tile-size = "...), o.Reduction1DTileSize, 10)
	b = append(b, "\n  option reduction-2d-tile-sizes = ["...)
	for i, size := range o.Reduction2DTileSizes {
		if i > 0 {
			b = append(b, ',')
		}
		b = strconv.AppendInt(b, size, 10)
	}
	b = strconv.AppendInt(append(b, "]\n  option vector-size = "...), o.VectorSize, 10)
	b = strconv.AppendBool(append(b, "\n  option vectorize = "...), o.Vectorize)
	return xxhash.Sum64(append(b, '\n'))
}

func compareHashes() {
	options := must(jitrt.Pipeline.Parse("pipeline<vectorize=true reduction-2d-tile-sizes=4,4>"))
	plain := &plainOptions{
		Vectorize: true, Peel: true, FuseFill: true, VectorSize: 8, Reduction1DTileSize: 32, Reduction2DTileSizes: []int64{4, 4},
	}
	hash := func() { sink = must(jitrt.Pipeline.Hash(&options)) }
	if hash(); sink != byHand(plain) {
		log.Fatal("the hand-written function hashes another text")
	}
	work, ours := fmt.Sprintf("hash nine options (%v allocations)", testing.AllocsPerRun(100, hash)), perCall(hash)
	compare(work, ours, "hashstructure", perCall(func() {
		sink = must(hashstructure.Hash(plain, &hashstructure.HashOptions{Hasher: xxhash.New()}))
	}))
	compare(work, ours, "by hand", perCall(func() { sink = byHand(plain) }))
}
