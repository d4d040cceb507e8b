package probe

import (
	"context"
	"slices"
	"strings"
)

// learnScheduling finds the passes that a common anchor takes and then cannot run,
// because they need an interface that it lacks. The tool checks that before it
// runs anything, but only for an operation whose dialect the input has loaded.
func (im *importer) learnScheduling(ctx context.Context) {
	for _, anchor := range []string{"builtin.module", "func.func", "gpu.module"} {
		if dialect, _, _ := strings.Cut(anchor, "."); !slices.Contains(im.dialects, dialect) {
			continue
		}
		var suspects, others []*entry
		for _, e := range slices.Concat(im.passes, im.pipelines) {
			switch {
			case e.Anchor != "":
			case e.Unschedulable != nil && anchor == "gpu.module": // much like builtin.module
				suspects = append(suspects, e)
			default:
				others = append(others, e)
			}
		}
		try := func(batch []*entry) bool { return im.schedules(ctx, anchor, batch) }
		bisect(ctx, others, try)
		each(suspects, func(e *entry) { try([]*entry{e}) })
	}
}

func (im *importer) schedules(ctx context.Context, anchor string, batch []*entry) bool {
	names := make([]string, len(batch))
	for i, e := range batch {
		names[i] = e.Name
	}
	out := im.run(ctx, "--pass-pipeline=builtin.module("+nowhere+"("+anchor+"("+strings.Join(names, ",")+")))", anchor+".mlir")
	refused := strings.Contains(out.stderr, "unable to schedule")
	if e := batch[0]; len(batch) == 1 && refused {
		e.Unschedulable = append(e.Unschedulable, anchor)
	} else if len(batch) == 1 && out.mishap != "" {
		im.warn(e.Name, "", "asked whether it can run on `%s`, the tool %s", anchor, out.mishap)
	}
	return !refused && out.mishap == "" && !strings.Contains(out.stderr, "failed to add")
}
