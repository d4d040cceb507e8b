package job

import (
	"context"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// kind is how a job deals with one family of tools.
type kind struct {
	family     cmdline.Family
	extension  string
	textFlags  []string // make the output text
	dumpFlag   string   // makes the tool print its pipeline; --help lists it
	steadyHint string
	noPasses   string // the text of the empty pipeline

	listsPasses bool // --help lists the flags that add passes
	reproduces  bool // the tool writes reproducers, and takes them as input

	// rooted returns the pipeline of a whole text.
	rooted func(nodes []passtree.Node) (passtree.Pipeline, error)
	// readFlags sets the job's pipeline from flags that add passes, and has the tool confirm them.
	readFlags func(j *Job, ctx context.Context, flags []cmdline.Arg) error
	// dump returns what the tool prints of a run's pipeline, without the outer anchor.
	dump func(j *Job, ctx context.Context, r Run) ([]passtree.Node, error)
	// expand returns p with its registered pipelines replaced, given its dump.
	expand func(j *Job, ctx context.Context, p, dumped passtree.Pipeline) (passtree.Pipeline, error)
}

// kinds returns the kinds of tool that a job can run, the likeliest first.
func kinds() []kind {
	return []kind{{
		family: cmdline.MLIROpt, extension: ".mlir", dumpFlag: "dump-pass-pipeline", noPasses: "builtin.module()",
		steadyHint: "--mlir-disable-threading may help", listsPasses: true, reproduces: true,
		rooted: underOneAnchor, readFlags: (*Job).readPassFlags, dump: (*Job).dumpMLIR, expand: (*Job).expandMLIR,
	}, {
		family: cmdline.Opt, extension: ".ll", textFlags: []string{"-S"}, dumpFlag: "print-pipeline-passes", noPasses: "verify",
		rooted: withoutAnchor, readFlags: (*Job).readLevel, dump: (*Job).dumpOpt, expand: (*Job).expandOpt,
	}}
}
