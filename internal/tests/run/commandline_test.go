//go:build linux

package run

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

var (
	commandCount = flag.Int("commands", testenv.Cases(32), "how many command lines TestEveryCommandHasTheToolsVerdict makes for each tool")
	commandSeed  = flag.Uint64("seed", 1, "the seed of the generated tests")
)

// vocabulary is what the command lines of one tool are made of. Each item is some
// words that belong together.
type vocabulary struct {
	input, pipelineFlag string
	pipelines           []string   // whole texts
	passFlags           [][]string // each alone gives a pipeline
	passFlagsCombine    bool
	ownFlags            [][]string
	mistakes            [][]string // most make the tool refuse any command; the tool decides
}

var mlirOptWords = vocabulary{
	input: "a.mlir", pipelineFlag: "pass-pipeline",
	pipelines: []string{"builtin.module(cse)", "builtin.module(func.func(canonicalize{max-iterations=3}),symbol-dce)"},
	passFlags: [][]string{
		{"--cse"}, {"-canonicalize"}, {"--canonicalize=top-down=false max-iterations=2"}, {"--affine-loop-tile=tile-size=4"}, {"--inline="},
	},
	passFlagsCombine: true,
	ownFlags: [][]string{
		{"--mlir-print-debuginfo"}, {"--verify-each=false"}, {"-allow-unregistered-dialect"}, {"--mlir-disable-threading"},
		{"--mlir-elide-elementsattrs-if-larger", "4"}, {"--mlir-print-elementsattrs-with-hex-if-larger", "-1"},
		{"--debug-counter-break-on-last=false"},
	},
	mistakes: [][]string{
		{"--canonicalise"}, {"--mlir-print-debuginf"}, {"--no-such-flag=3"}, {"--no-such-flag", "3"}, {"llvm.mlir"},
		{"--cse", "-p", "builtin.module(cse)"}, {"--canonicalize=max-iteration=3"}, {"--canonicalize=max-iterations=many"},
		{"--canonicalize=top-down=1", "max-iterations=3"}, {"--", "--cse"}, {"-p", "builtin.module(csx)"}, {"---cse"},
		{"-p=builtin.module(cse"}, {"-p", "builtin.module(affine-loop-tile)"},
	},
}

var optWords = vocabulary{
	input: "a.ll", pipelineFlag: "passes",
	pipelines: []string{"sroa", "function(gvn<no-pre>,dce),globaldce"},
	passFlags: [][]string{{"-O1"}, {"--O0"}, {"-O1", "-O1"}, {"-O1=true"}, {"-O2=false", "-O1"}},
	ownFlags: [][]string{
		{"-verify-each"}, {"--strip-debug"}, {"-inline-threshold", "5"}, {"-unroll-count", "4"}, {"-unroll-count=2"},
		{"-mtriple=x86_64-unknown-linux-gnu"}, {"-Sf"}, {"-O3=0"},
	},
	mistakes: [][]string{
		{"-O1", "-O2"}, {"-O2", "-passes=dce"}, {"-verify-eahc"}, {"-strip-debg=1"}, {"lib.ll"}, {"-O7"}, {"--", "-O2"},
		{"-p", "instcombin"}, {"-passes=gvn<no-such>"}, {"-passes=function(dce"}, {"-passes=function(globaldce)"},
		{"-dce", "-passes=sroa"}, {"-O2", "-no-such-flag"}, {"-Oz=yes"},
	},
}

// lacksValue ends a command with a flag that needs a value.
var lacksValue = [][]string{{"-o"}, {"-p"}}

// generate returns the words after the program. Every other command has a mistake, and each has its turn.
func (v vocabulary) generate(number int) []string {
	random := rand.New(rand.NewPCG(*commandSeed, uint64(number)))
	pick := func(items [][]string) []string { return items[random.IntN(len(items))] }
	items := [][]string{{v.input}}
	switch text := v.pipelines[random.IntN(len(v.pipelines))]; {
	case random.IntN(2) == 0:
		items = append(items, pick([][]string{{"--" + v.pipelineFlag + "=" + text}, {"-" + v.pipelineFlag, text}, {"-p", text}, {"-p=unread", "--p=" + text}}))
	case v.passFlagsCombine:
		items = append(items, pick(v.passFlags), pick(v.passFlags))
	default:
		items = append(items, pick(v.passFlags))
	}
	for range random.IntN(3) {
		items = append(items, pick(v.ownFlags))
	}
	items = append(items, pick([][]string{nil, {"-o", "out"}, {"-o=out"}, {"--o", "-"}}))
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	if number%2 == 1 {
		mistakes := slices.Concat(v.mistakes, lacksValue)
		items = append(items, mistakes[number/2%len(mistakes)])
	}
	return slices.Concat(items...)
}

func TestEveryCommandHasTheToolsVerdict(t *testing.T) {
	for program, words := range map[string]vocabulary{"mlir-opt-22": mlirOptWords, "opt-22 -S": optWords} {
		for number := range *commandCount {
			t.Run(fmt.Sprint(program, "/", number), func(t *testing.T) {
				p := newProject(t, "opt-22")
				p.holdToVerdict(program+" "+job.Quote(words.generate(number)...), program+" "+words.input, number%2 == 0)
			})
		}
	}
}

// holdToVerdict gives a command line to the tool, and then to each command that reads one.
func (p *project) holdToVerdict(command, bare string, meantWell bool) {
	p.Log(command)
	theirs := p.run("", command)
	takes := theirs.ending == "exit status 0"
	if takes != meantWell {
		p.Fatalf("the generator is wrong, as the tool ends with %s\n%s", theirs.ending, theirs.stderr)
	}
	p.reset()
	p.compare(command, p.run("", "pipeopt run -- "+command), theirs)
	p.must(os.WriteFile(filepath.Join(p.dir, "build.sh"), []byte(command+"\n"), 0o600))

	quoted := job.Quote(command)
	for _, script := range []string{
		"pipeopt canon -- " + command, "pipeopt canon " + quoted, "pipeopt key -- " + command, "pipeopt key " + quoted,
		"pipeopt diff " + quoted + " " + quoted, "pipeopt check --min-judged 100 build.sh",
		"pipeopt expand -- " + command, "pipeopt trace -- " + command,
	} {
		if ours := p.run("", script); (ours.ending == "exit status 0") != takes {
			p.Errorf("%s ends with %s, but the tool with %s\n%s%s", script, ours.ending, theirs.ending, ours.stderr, theirs.stderr)
		}
	}
	// A command that the tool takes does not fail, and one that it refuses has no pass to blame.
	reduced := p.run("", "pipeopt reduce -- "+command)
	if reduced.stdout != "" || strings.Contains(reduced.stderr, "does not fail") != takes {
		p.Errorf("reduce prints %q and %q", reduced.stdout, reduced.stderr)
	}
	if !takes {
		return
	}
	// All must have read the same passes.
	program, _, _ := strings.Cut(command, " ")
	canonical := bare + ` -p "$(pipeopt canon --no-warn all -- ` + command + `)"`
	want := p.sh("pipeopt expand --one-line -- " + command)
	if got := p.sh("pipeopt expand --one-line -- " + canonical); got != want {
		p.Errorf("%s expands the canonical text to %s, and the command to %s", program, got, want)
	}
}
