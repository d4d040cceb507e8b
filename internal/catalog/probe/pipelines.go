package probe

import (
	"context"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// learnPipelines probes the registered pipelines. They dump as their expansion,
// which shows no defaults, and a mistake aborts the tool; so they go one by one.
func (im *importer) learnPipelines(ctx context.Context) {
	each(im.pipelines, func(e *entry) {
		if im.learnNesting(ctx, e); !e.abandoned {
			each(e.options, func(f *model.Field) { im.learnPipelineOption(ctx, e, f) })
		}
	})
	im.dropAbandoned()
}

// learnNesting finds the anchor, and whether the flag means the same as the text.
func (im *importer) learnNesting(ctx context.Context, e *entry) {
	under := func(anchor string) outcome {
		return im.dump(ctx, "--pass-pipeline="+nowhere+"("+anchor+"("+e.Name+"))")
	}
	out := under(nowhere)
	if out.hung {
		im.abandon(e, out)
		return
	}
	if e.Anchor = restriction(out); e.Anchor != "" {
		if out = under(e.Anchor); restriction(out) != "" {
			e.Anchor, out = model.AnyAnchor, under(model.AnyAnchor)
		}
	}
	asText, ok := dumpOf(out)
	built := strings.Contains(out.stderr, dump.Heading)
	if !ok && built && (e.Anchor == "" || e.Anchor == "builtin.module") {
		// The tool only failed to print it. A flag differs from the text in that it nests
		// passes which the text would refuse, and there were none.
		return
	}
	if !ok || len(asText) > 1 {
		im.forgetNesting(e, out)
		return
	}
	if len(asText) == 1 && (e.Anchor == "" || e.Anchor == "builtin.module") {
		asText = asText[0].Children
	}
	asFlag, ok := dumpOf(im.dump(ctx, "--"+e.Name))
	if e.Anchor == "builtin.module" { // our input is no module, so the flag has had to add some
		asFlag, asText = withoutModules(asFlag), withoutModules(asText)
	}
	e.NoFlagForm = !ok || merged(asFlag) != merged(asText)
}

func withoutModules(nodes []passtree.Node) []passtree.Node {
	var flat []passtree.Node
	for _, n := range nodes {
		if n.Anchor && n.Name == "builtin.module" {
			flat = append(flat, n.Children...)
		} else {
			flat = append(flat, n)
		}
	}
	return flat
}

func (im *importer) learnPipelineOption(ctx context.Context, e *entry, f *model.Field) {
	switch f.Kind {
	case model.Unknown:
	case model.String:
		im.learnPipelineString(ctx, e, f)
	case model.Pipeline:
		im.forget(e, f, "a pipeline does not show whether it is a list")
	default:
		// Only a list takes two values.
		pair := sample(f) + "," + sample(f)
		out := im.dumpAnywhere(ctx, e.Name+"{"+f.Name+"="+pair+"}")
		if _, f.List = dumpOf(out); !f.List && !strings.Contains(out.stderr, "'"+pair+"'") {
			im.forget(e, f, "given a value, the tool "+out.reason())
		} else if !f.List && f.Kind == model.Float && !strings.Contains(out.stderr, "floating point") {
			im.forget(e, f, mislabelled)
		}
	}
}

// learnPipelineString looks for its values in the expansion: a scalar hands on
// only the last, and that one whole.
func (im *importer) learnPipelineString(ctx context.Context, e *entry, f *model.Field) {
	const first, second = "zzfirst", "zzsecond,zzthird"
	out := im.dumpAnywhere(ctx, e.Name+"{"+f.Name+"="+first+" "+f.Name+"="+second+"}")
	nodes, ok := dumpOf(out)
	switch expansion := merged(nodes); {
	case !ok:
		im.forget(e, f, "given a value, the tool "+out.reason())
	case strings.Contains(expansion, first):
		f.List = true
	case !strings.Contains(expansion, second):
		im.forget(e, f, "the expansion does not show whether it is a list")
	}
}
