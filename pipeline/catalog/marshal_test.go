package catalog_test

import (
	"fmt"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

type unrollOptions struct {
	Factor pipeline.Option[int32]  `opt:"factor" default:"4" min:"2" max:"64"`
	Lanes  pipeline.Option[uint8]  `opt:"lanes" default:"4" enum:"4,8"`
	Mode   pipeline.Option[string] `opt:"mode" default:"full" enum:"full,jam"`
}

var unroll = pipeline.MustDefine[unrollOptions](pipeline.Info{Name: "unroll", Version: "1"}, nil)

func ExampleMarshal() {
	data, _ := catalog.Marshal(unroll, "mycc", "1.4")
	// In another program, or as `pipeopt --catalog mycc.json`:
	registry, _ := pipeline.NewRegistry(catalog.MustParse(string(data)))
	_, err := registry.Parse("unroll{factor=128}")
	fmt.Println(err)
	// Output: 1:15: error: `128` is out of range for `factor` [out-of-range]; it takes 2 to 64
}

func TestMarshalledPassReadsAndKeysAsItsDefinition(t *testing.T) {
	data, err := catalog.Marshal(unroll, "mycc", "1.4")
	if err != nil {
		t.Fatal(err)
	}
	outcome := func(source pipeline.Source, spec string) string {
		registry, _ := pipeline.NewRegistry(source)
		p, err := registry.Parse(spec)
		if err != nil {
			return err.Error()
		}
		key, err := p.Key()
		return fmt.Sprint(key.Text(), err)
	}
	for _, options := range []string{"", "factor=0x10 lanes=8", "factor=1", "factor=x", "lanes=5", "mode=jam", "mode=half"} {
		spec := "unroll{" + options + "}"
		if got, want := outcome(catalog.MustParse(string(data)), spec), outcome(unroll, spec); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", spec, got, want)
		}
	}
}
