package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

type compileOptions struct {
	Vectorize  pipeline.Option[bool]       `opt:"vectorize"`
	VectorSize pipeline.Option[int64]      `opt:"vector-size" default:"8" min:"2" max:"64"`
	TileSizes  pipeline.ListOption[uint32] `opt:"tile-sizes" min:"1"`
	Unroll     pipeline.Option[int64]      `opt:"unroll" default:"1" min:"1" max:"64"`
	Schedule   pipeline.Option[string]     `opt:"schedule,file"`
	CPU        pipeline.Option[string]     `opt:"cpu" default:"generic" host:"native"`
}

// compareRequests times a service's way from 30 bytes of JSON to a key with one part.
// The option that can name a file names none, and the definition has no builder.
func compareRequests() {
	def := pipeline.MustDefine[compileOptions](pipeline.Info{Name: "compile", Version: "1"}, nil)
	service := must(config.NewService(def, []string{"vector-size", "unroll"}))
	data := []byte(`{"vector-size":16,"unroll":32}`)
	toKey := func() { sink = must(must(service.Request(data)).Key(pipeline.Part("model", "resnet"))).Sum64() }
	unmarshal := func() {
		var plain struct {
			VectorSize int64 `json:"vector-size"`
			Unroll     int64 `json:"unroll"`
		}
		check(json.Unmarshal(data, &plain))
	}
	memory := testing.Benchmark(func(b *testing.B) {
		for range b.N {
			toKey()
		}
	})
	compare(fmt.Sprintf("request to key (%d bytes)", memory.AllocedBytesPerOp()), perCall(toKey), "encoding/json", perCall(unmarshal))
}
