package llvm_test

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var (
	specs = flag.Int("specs", testenv.Cases(500), "how many specs TestGenerated makes, half for each release")
	seed  = flag.Uint64("seed", 1, "the seed of TestGenerated")
)

// judge compares pipeopt with opt, one text after another.
type judge struct {
	*opt
	pending []accepted
	counts  map[string]int
}

// accepted is a text that both take.
type accepted struct{ spec, canonical, printed string }

func newJudge(o *opt) *judge {
	j := &judge{opt: o, counts: map[string]int{}}
	o.t.Cleanup(func() {
		j.comparePrints()
		o.t.Log(j.counts)
	})
	return j
}

// The differences that docs/llvm.md lists.
var (
	uncheckedParameters = regexp.MustCompile(`(lower-allow-check|regallocfast|greedy|global-merge)<`)
	stringParameter     = regexp.MustCompile(`(preserve-gv|profile-filename)=[^;,()]*`)
	needlessSemicolon   = regexp.MustCompile(`cfguard<\w+;>`)
	secondBrackets      = regexp.MustCompile(`global-merge<[^<>]*><`)
)

// refusesOnlyBracketsInStrings reports whether we take a spec once the angle brackets
// inside the values of its string parameters are gone.
func (j *judge) refusesOnlyBracketsInStrings(spec string) bool {
	plain := stringParameter.ReplaceAllStringFunc(spec, func(parameter string) string {
		value, isLast := strings.CutSuffix(parameter, ">")
		value = strings.NewReplacer("<", "", ">", "").Replace(value)
		if isLast {
			return value + ">"
		}
		return value
	})
	_, err := j.registry.Parse(plain, pipeline.Strict())
	return err == nil
}

// verdict requires the same verdict of both, and returns the canonical text of what they take.
func (j *judge) verdict(spec string) string {
	printed, why := j.print(spec)
	p, err := j.registry.Parse(spec, pipeline.Strict())
	switch {
	case printed == "" && err != nil:
		j.counts["both refuse"]++
		j.checkRelaxation(spec, err)
		return ""
	case printed == "" && uncheckedParameters.MatchString(spec) && strings.Contains(why, "invalid"),
		err != nil && (needlessSemicolon.MatchString(spec) || secondBrackets.MatchString(spec)),
		err != nil && j.refusesOnlyBracketsInStrings(spec):
		j.counts["documented difference"]++
		return ""
	case printed == "":
		j.t.Errorf("%s\n  only opt refuses it: %s", spec, why)
		return ""
	case err != nil:
		j.t.Errorf("%s\n  only pipeopt refuses it: %v", spec, err)
		return ""
	}
	j.counts["both take"]++
	canonical := j.canonical(p)
	j.pending = append(j.pending, accepted{spec, canonical, printed})
	if len(j.pending) == 25 {
		j.comparePrints()
	}
	return canonical
}

// canonical returns the text of p, and requires that it reads back as itself.
func (j *judge) canonical(p *pipeline.Pipeline) string {
	text := textOf(j.t, p)
	again, err := j.registry.Parse(text, pipeline.Strict())
	if err != nil || textOf(j.t, again) != text {
		j.t.Errorf("the canonical text %s does not read back: %v", text, err)
		return text
	}
	key, err := p.Key()
	if keyAgain, _ := again.Key(); err == nil && key != keyAgain {
		j.t.Errorf("the canonical text %s has another key", text)
	}
	return text
}

// checkRelaxation requires that only the documented relaxations need Strict to be refused.
func (j *judge) checkRelaxation(spec string, strictErr error) {
	if _, err := j.registry.Parse(spec); err != nil {
		return
	}
	var refused *diag.Error
	if !errors.As(strictErr, &refused) || refused.Diagnostics[0].Code != report.NotOpt {
		j.t.Errorf("%s\n  is taken without Strict, though: %v", spec, strictErr)
	}
}

// comparePrints has opt print the pending canonical texts, at first all in one start.
func (j *judge) comparePrints() {
	var canonicals, prints []string
	for _, a := range j.pending {
		canonicals = append(canonicals, a.canonical)
		prints = append(prints, a.printed)
	}
	if printed, _ := j.print(strings.Join(canonicals, ",")); printed != strings.Join(prints, ",") {
		for _, a := range j.pending {
			if printed, why := j.print(a.canonical); printed != a.printed {
				j.t.Errorf("%s\n  prints as %s\n  but its canonical text %s\n  prints as %s %s", a.spec, a.printed, a.canonical, printed, why)
			}
		}
	}
	j.pending = nil
}

// compareCompilations requires the same IR, from the same passes and analyses.
func (j *judge) compareCompilations(spec, canonical string) {
	want := j.compile(spec)
	if got := j.compile(canonical); got != want {
		j.t.Errorf("%s\n  compiles differently from its canonical text %s", spec, canonical)
	}
	if want.ok {
		j.counts["compiled"]++
	}
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	j := newJudge(newOpt(t, "22"))
	rows, err := os.ReadFile(testenv.Shared(t, "corpus/llvm.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(rows)), "\n") {
		var row struct{ Spec, Source string }
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		if j.verdict(row.Spec) == "" {
			t.Errorf("%s: %s is refused", row.Source, row.Spec)
		}
	}
}

func TestBracketsInAStringAreTheOneDifference(t *testing.T) {
	t.Parallel()
	j := newJudge(newOpt(t, "22"))
	j.verdict("internalize<preserve-gv=a><b>")
	if j.counts["documented difference"] != 1 || j.refusesOnlyBracketsInStrings("internalize<preserve-gv=a><b>,gvn<a><b>") {
		t.Errorf("got %v", j.counts)
	}
}

func TestRelease19IgnoresASecondPairOfBrackets(t *testing.T) {
	t.Parallel()
	j := newJudge(newOpt(t, "19"))
	if j.verdict("global-merge<no-ignore-single-use><>"); j.counts["documented difference"] != 1 {
		t.Errorf("got %v", j.counts)
	}
}

func TestEveryLevel(t *testing.T) {
	eachRelease(t, func(t *testing.T, o *opt) {
		j := newJudge(o)
		for _, name := range []string{"default", "lto", "thinlto"} {
			for _, level := range []string{"O0", "O1", "O2", "O3", "Os", "Oz"} {
				printed, _ := o.print(name + "<" + level + ">")
				canonical := j.verdict(printed)
				if canonical == "" {
					t.Errorf("the print of %s<%s> is refused", name, level)
					continue
				}
				j.compareCompilations(printed, canonical)
			}
		}
		if j.counts["compiled"] != 18 {
			t.Errorf("only %d of the 18 pipelines compile the sample", j.counts["compiled"])
		}
	})
}

func TestGenerated(t *testing.T) {
	eachRelease(t, func(t *testing.T, o *opt) {
		j := newJudge(o)
		g := newGenerator(o, *seed)
		count := *specs / 2
		for i := range count {
			// Most passes cannot run on the sample, or open a window, so only some specs are compiled.
			g.runnable = i%8 == 0
			spec := g.spec()
			if canonical := j.verdict(spec); canonical != "" && g.runnable {
				j.compareCompilations(spec, canonical)
			}
		}
		if min(j.counts["both take"], j.counts["both refuse"]) < count/4 || j.counts["compiled"] < count/25 {
			t.Errorf("the generator is lopsided: %v", j.counts)
		}
	})
}

// Each pair reads alike, and opt's print of the two is the same.
func TestWhatThePrintHidesStaysApart(t *testing.T) {
	t.Parallel()
	o := newOpt(t, "19")
	for _, pair := range [][2]string{
		{"function(dce,simple-loop-unswitch)", "function(dce,loop(simple-loop-unswitch))"},
		{"function(dce,loop-predication)", "function(dce,loop(loop-predication))"},
		{"internalize<preserve-gv=sum>", "internalize<preserve-gv=scale>"},
	} {
		prints := make([]string, 2)
		for i, spec := range pair {
			prints[i], _ = o.print(spec)
		}
		if len(slices.Compact(prints)) != 1 || o.compile(pair[0]) == o.compile(pair[1]) {
			t.Errorf("%q no longer print alike and run differently", pair)
		}
		if keyOf(t, o.registry, pair[0]) == keyOf(t, o.registry, pair[1]) {
			t.Errorf("%q share a key", pair)
		}
	}
}
