package cli

import (
	"sync"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes/glow"
	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/passes/nnpa"
	"github.com/pipeopt/pipeopt/passes/nuphar"
)

// systemFinder returns a function that names the built-in system which declares a
// pass. Only the commands that show it pay for finding out.
func systemFinder() func(pass string) string {
	owners := sync.OnceValue(func() map[string]string {
		owners := map[string]string{}
		add := func(system string, sources ...model.Source) {
			for _, source := range sources {
				for _, name := range model.TableOf(source).Names() {
					if owners[name] == "" { // as in a registry, the first wins
						owners[name] = system
					}
				}
			}
		}
		add("jitrt", jitrt.Registry())
		add("nnpa", nnpa.Accelerator, nnpa.Borrowed())
		add("glow", glow.Pipeline, glow.IRPipeline)
		add("nuphar", nuphar.Pipeline)
		return owners
	})
	return func(pass string) string { return owners()[pass] }
}
