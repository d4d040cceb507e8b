package results

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/tools/prove"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// runner runs the programs of one tool.
type runner struct {
	job          *job.Job
	program      string // mlir-runner or lli
	entry        string
	explorer     trial.Explorer // nil for LLVM, whose IR needs no lowering
	target       lower.Config
	runtime      []string       // the paths of MLIR's libraries
	addresses    *regexp.Regexp // in what a program prints
	integerEntry *regexp.Regexp // for LLVM, the definition of an entry that returns an integer

	mutex     sync.Mutex
	lowerings []passtree.Pipeline // that have worked so far
}

func newRunner(ctx context.Context, j *job.Job, entry string, target lower.Config) (*runner, error) {
	r := &runner{job: j, entry: entry, target: target, addresses: regexp.MustCompile(memrefAddress)}
	if j.Family() == cmdline.Opt {
		r.integerEntry = regexp.MustCompile(`(?m)^define [^@]*\bi(?:8|16|32|64) @"?` + regexp.QuoteMeta(entry) + `"?\(`)
		if r.program = j.Companion("lli"); r.program == "" {
			return nil, errors.New("there is no lli to run the program; install the package that has it, such as Debian's llvm-22-runtime")
		}
		return r, nil
	}
	if r.program = j.Companion("mlir-runner", "mlir-cpu-runner"); r.program == "" {
		return nil, errors.New("there is no mlir-runner to run the program; install the package that has it, such as Debian's mlir-22-tools")
	}
	for _, library := range prove.Libraries(j) {
		if library.IsRuntime() {
			r.runtime = append(r.runtime, library.Path)
		}
	}
	compiler, err := instrument.Compiler(ctx, j)
	r.explorer, _ = compiler.(trial.Explorer)
	return r, err
}

// runnable is a program that is ready to run.
type runnable struct {
	ir       trial.IR
	lowering passtree.Pipeline
	command  []string // without the libraries
	// strayStatus is set if the entry returns no integer. lli then exits with whatever a register holds.
	strayStatus bool
}

// prepare lowers a program. If that cannot be done it says why, with no error.
func (r *runner) prepare(ctx context.Context, ir trial.IR) (_ *runnable, whyNot string, err error) {
	if r.explorer == nil {
		text, err := trial.Read(ir)
		if err != nil {
			return nil, "", err
		}
		return &runnable{ir: ir, command: []string{r.program, "--entry-function=" + r.entry}, strayStatus: !r.integerEntry.Match(text)}, "", nil
	}
	p := &runnable{}
	if p.ir, p.lowering, whyNot, err = r.lower(ctx, ir); p.ir == nil {
		return nil, whyNot, err
	}
	text, err := trial.Read(p.ir)
	if err != nil {
		return nil, "", err
	}
	module, err := generic.Parse(string(text))
	if err != nil {
		return nil, "", err
	}
	for op := range generic.Walk(module.Ops) {
		if op.Name != "llvm.func" || op.Symbol() != r.entry {
			continue
		}
		if result := entryType().FindStringSubmatch(op.Attribute(generic.FunctionType)); result != nil {
			p.command = []string{r.program, "-e=" + r.entry, "--entry-point-result=" + result[1]}
			return p, "", nil
		}
	}
	return nil, "it has no function " + printable.Quote(r.entry) + " that takes nothing and returns nothing, an i32, an i64 or an f32", nil
}

var entryType = lazy.Regexp(`^!llvm\.func<(void|i32|i64|f32) \(\)>$`)

// lower tries the pipelines that have worked for other forms of the program, before it searches.
func (r *runner) lower(ctx context.Context, ir trial.IR) (lowered trial.IR, with passtree.Pipeline, whyNot string, err error) {
	c := trial.Case{Compiler: r.explorer.(trial.Compiler), Pipeline: r.job.Pipeline.With(), Input: ir}
	try := func(p passtree.Pipeline) bool {
		var outcome trial.Outcome
		var ops trial.Counts
		outcome, ops, err = r.explorer.Survey(ctx, c.With(p))
		if outcome.OK() && len(lower.Outside(ops, r.target.To)) == 0 {
			lowered, with = outcome.IR, p
		}
		return lowered != nil || err != nil
	}
	r.mutex.Lock()
	known := slices.Clone(r.lowerings)
	r.mutex.Unlock()
	if slices.ContainsFunc(known, try) {
		return lowered, with, "", err
	}
	target := r.target
	target.AnyLength, target.TableOnly = true, known != nil // a candidate is not worth a long search
	found, err := lower.Search(ctx, c, target)
	switch {
	case trial.IsRefusal(err):
		return nil, with, "the tool cannot read it", nil
	case err != nil:
		return nil, with, "", err
	case !found.Lowered():
		return nil, with, "no pipeline lowers it, as `pipeopt lower` shows", nil
	}
	r.mutex.Lock()
	r.lowerings = append(r.lowerings, found.Pipeline)
	r.mutex.Unlock()
	try(found.Pipeline)
	return lowered, with, "lowering it works only sometimes", err
}

// A way to run a program: how much its code is optimised, and what fresh memory on the heap holds.
type way struct{ level, fill string }

var (
	plainly     = way{"-O0", "85"}
	otherMemory = way{"-O0", "170"}
	optimised   = way{"-O2", "170"}
)

func (r *runner) run(ctx context.Context, p *runnable, how way, limit time.Duration) (Behaviour, trial.Outcome, error) {
	command := append(slices.Clone(p.command), how.level)
	for _, library := range r.runtime {
		command = append(command, "--shared-libs="+library)
	}
	outcome, err := trial.Within(ctx, limit, func(ctx context.Context) (trial.Outcome, error) {
		return r.job.RunCompanionWith(ctx, []string{"MALLOC_PERTURB_=" + how.fill}, p.ir, command...)
	})
	if p.strayStatus && outcome.Ending.How == trial.Failed && !runnerFailed(outcome) {
		outcome.Ending = trial.Success
	}
	printed, _ := trial.Read(outcome.IR) // it is in memory
	return Behaviour{outcome.Ending, r.addresses.ReplaceAllString(string(printed), "ADDRESS")}, outcome, err
}
