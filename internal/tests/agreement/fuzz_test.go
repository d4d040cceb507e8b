package agreement

import (
	"slices"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
)

// FuzzValueRules checks that under each set of rules, canonical text reads back as the
// value that it was made from.
func FuzzValueRules(f *testing.F) {
	lists, texts := oddValues(20)
	for _, value := range slices.Concat(lists, texts) {
		f.Add(value)
	}
	var registries []*pipeline.Registry
	for _, rules := range slices.Concat(knownRules, []syntax.Rules{syntax.UnknownRules}) {
		registries = append(registries, registryOf(telltalesUnder(rules)))
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, registry := range registries {
			for _, spec := range []string{listSpec(value), textSpec(value)} {
				p, err := registry.Parse(spec, pipeline.Strict())
				if err != nil {
					continue
				}
				text, err := p.Text()
				if err != nil {
					continue
				}
				again, err := registry.Parse(text, pipeline.Strict())
				if err != nil || must(again.Key())(t) != must(p.Key())(t) {
					t.Fatalf("%q has the text %q, which reads differently: %v", spec, text, err)
				}
			}
		}
	})
}
