package nnpa_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/pipeopt/pipeopt/passes/accel"
	"github.com/pipeopt/pipeopt/passes/nnpa"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

func Example() {
	options := nnpa.Pipeline.New()
	args := []string{"-O3", "--mcpu=z16", "--maccel", "NNPA", "--EmitZLowIR", "model.onnx"}
	result, err := config.Load(nnpa.Pipeline, &options, nnpa.Env(), nnpa.Flags(args))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(options.OptLevel.Get(), options.StopAt.Get(), result.Args)
	// Output: O3 EmitZLowIR [model.onnx]
}

func Example_accelerator() {
	info := nnpa.Accelerator.Info()
	fmt.Println(info.ID(), info.Dialects, info.Libraries, info.Alignment)
	for _, pass := range info.Passes {
		fmt.Println(pass.Info().Name, pass.Info().Anchor)
	}
	// Output:
	// NNPA-0x10001 [zhigh zlow] [RuntimeNNPA zdnn] map[zTensor:4096]
	// device-placement builtin.module
	// convert-onnx-to-zhigh builtin.module
	// rewrite-onnx-for-zhigh builtin.module
	// convert-zhigh-to-onnx func.func
	// zlow-rewrite func.func
	// zlow-dummyop-for-multideref builtin.module
	// fold-std-alloc func.func
	// constprop-zhigh func.func
	// zhigh-layout-prop func.func
	// zhigh-clip-to-dlfloat func.func
}

func TestVersionEntersEveryKey(t *testing.T) {
	key := func(a *accel.Accelerator[nnpa.Options], spec string) pipeline.Key {
		registry, err := pipeline.NewRegistry(a)
		if err != nil {
			t.Fatal(err)
		}
		p, err := registry.Parse(spec)
		if err != nil {
			t.Fatal(err)
		}
		key, err := p.Key()
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	same, newer := nnpa.New(accel.Version{Major: 1, Patch: 1}), nnpa.New(accel.Version{Major: 1, Minor: 1})
	specs := []string{"nnpa", "nnpa{emission-target=EmitONNXBasic}"}
	for _, pass := range newer.Info().Passes {
		specs = append(specs, pass.Info().Name)
	}
	for _, spec := range specs {
		if want := key(nnpa.Accelerator, spec); key(same, spec) != want || key(newer, spec) == want {
			t.Errorf("the key of %s does not follow the version:\n%s", spec, want.Text())
		}
	}
}
