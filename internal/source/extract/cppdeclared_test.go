package extract

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

const declaringSource = `#include "vendor/Passes.h"
struct Base { Option<int> depth{*this, "depth"}; };
class Fuse final : public PassWrapper<Fuse, OperationPass<>>, ns::Base {
  StringRef getArgument() const override { return "my-fuse"; }
  ListOption<int> sizes{*this, "sizes"};
};
static PassPipelineRegistration<Base> all("my-all", "", build);
static llvm::cl::opt<bool> fast("fast");
static cl::opt<Level> level(cl::values(clEnumVal(O1, "")));
`

func TestDeclared(t *testing.T) {
	d := NewDeclared()
	d.Read(declaringSource)
	got := fmt.Sprint(d.Registered, d.Options("Fuse"), slices.Sorted(maps.Keys(d.Flags)), d.Includes)
	if want := "[{my-fuse Fuse false} {my-all Base true}] [depth sizes] [O1 fast] map[vendor/Passes.h:true]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Whatever is declared can be written as a name.
func FuzzDeclared(f *testing.F) {
	f.Add(declaringSource)
	f.Fuzz(func(t *testing.T, source string) {
		d := NewDeclared()
		d.Read(source)
		names := slices.Collect(maps.Keys(d.Flags))
		for _, registered := range d.Registered {
			names = append(append(names, registered.Name), d.Options(registered.Class)...)
		}
		for _, name := range names {
			if !syntax.IsName(name) {
				t.Errorf("%q is declared", name)
			}
		}
	})
}
