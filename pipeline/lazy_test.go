package pipeline_test

import (
	"reflect"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
)

func TestALazyDefinitionIsLikeAnyOther(t *testing.T) {
	type options struct {
		Size pipeline.Option[int] `opt:"size" default:"8"`
	}
	info := pipeline.Info{Name: "tile", Aliases: []string{"block"}, Version: "1"}
	eager := pipeline.MustDefine[options](info, nil)
	defaults := eager.New()
	want, _ := eager.Key(&defaults)
	for name, firstUse := range map[string]func(*pipeline.Definition[options]) (*pipeline.Pipeline, error){
		"as a source": func(d *pipeline.Definition[options]) (*pipeline.Pipeline, error) {
			registry, _ := pipeline.NewRegistry(d)
			return registry.Parse("block")
		},
		"as an element": func(d *pipeline.Definition[options]) (*pipeline.Pipeline, error) {
			return pipeline.Build(func(b *pipeline.Builder) { b.Add(d) })
		},
		"through a copy": func(d *pipeline.Definition[options]) (*pipeline.Pipeline, error) {
			copied := *d
			return pipeline.Build(func(b *pipeline.Builder) { b.Add(copied.With(&defaults)) })
		},
	} {
		lazy := pipeline.MustDefineLazily[options](info, nil)
		p, err := firstUse(lazy)
		if got, _ := p.Key(); err != nil || got != want || !reflect.DeepEqual(lazy.Info(), eager.Info()) {
			t.Errorf("%s: got %s, %v", name, got.Text(), err)
		}
	}
}

func TestALazyDefinitionPanicsOnlyWhenItIsUsed(t *testing.T) {
	type wrong struct {
		Size pipeline.Option[int] `opt:"size" default:"many"`
	}
	lazy := pipeline.MustDefineLazily[wrong](pipeline.Info{Name: "tile"}, nil)
	if lazy.Info().Name != "tile" {
		t.Errorf("got %v", lazy.Info())
	}
	defer func() {
		if recover() == nil {
			t.Error("there is no panic")
		}
	}()
	lazy.New()
}

func TestLazyDefinitionsMayNotShareAName(t *testing.T) {
	a := pipeline.MustDefineLazily[struct{}](pipeline.Info{Name: "a"}, nil)
	b := pipeline.MustDefineLazily[struct{}](pipeline.Info{Name: "b", Aliases: []string{"a"}}, nil)
	if _, err := pipeline.NewRegistry(a, b); err == nil {
		t.Error("there is no error")
	}
}
