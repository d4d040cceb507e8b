package agreement

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

var (
	specs       = flag.Int("specs", testenv.Cases(500), "how many specs to generate")
	first       = flag.Int("first", 0, "the seed of the first generated spec")
	catalogFile = flag.String("catalog", "", "a catalog of a further release to generate specs for")
)

// TestGenerated draws specs over the whole catalog. One in eight is in the flag form.
func TestGenerated(t *testing.T) {
	catalogs := []*catalog.Catalog{mlir.V19(), mlir.V22()}
	if *catalogFile != "" {
		catalogs = append(catalogs, must(catalog.Load(*catalogFile))(t))
	}
	for _, c := range catalogs {
		release, _ := syntax.LLVMRelease(c.ToolVersion())
		t.Run(fmt.Sprint("mlir-", release), func(t *testing.T) {
			m := newRelease(t, release, c)
			if release >= 19 { // earlier ones do not dump a reproducer's pipeline
				m.judgeAll(t, m.generatedTexts())
			}
			m.agreeOnGenerated(t)
		})
	}
}

func isFlagSeed(seed int) bool { return seed%8 == 7 }

// generatedTexts returns the specs that the tool will be asked about, and their canonical texts.
func (m tool) generatedTexts() []string {
	var texts []string
	for seed := *first; seed < *first+*specs; seed++ {
		var p *pipeline.Pipeline
		var err error
		if g := newGenerator(m.registry, seed); isFlagSeed(seed) {
			p, err = m.registry.ParseFlags(g.flags(), pipeline.Strict())
		} else {
			spec := g.spec()
			p, err = m.registry.Parse(spec, pipeline.Strict())
			if !saysItHangs(err) {
				texts = append(texts, spec)
			}
		}
		if text, unprintable := p.Text(); err == nil && unprintable == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

func (m tool) agreeOnGenerated(t *testing.T) {
	verdicts := make([]bool, *specs)
	t.Run("seed", func(t *testing.T) {
		for i := range *specs {
			seed := *first + i
			t.Run(strconv.Itoa(seed), func(t *testing.T) {
				t.Parallel()
				if g := newGenerator(m.registry, seed); isFlagSeed(seed) {
					verdicts[i] = m.agreeOnFlags(t, g.flags())
				} else {
					verdicts[i] = m.agree(t, g.spec())
				}
			})
		}
	})
	accepted := 0
	for _, ok := range verdicts {
		if ok {
			accepted++
		}
	}
	t.Logf("the tool accepts %d of %d", accepted, *specs)
	if *specs >= 100 && (accepted < *specs/3 || accepted > *specs*9/10) && !t.Failed() {
		t.Error("too few specs are valid, or too few invalid, to test both")
	}
}

// generator writes mostly valid pipelines, with odd spellings and planted mistakes.
type generator struct {
	*rand.Rand
	table model.Table
	names []string
	next  int // the first pass goes by the seed, so that a run covers the catalog
}

func newGenerator(registry *pipeline.Registry, seed int) *generator {
	table := model.TableOf(registry)
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), table: table, names: table.Names(), next: seed}
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// rarely returns one of odd once in n times, and otherwise usual.
func (g *generator) rarely(n int, usual string, odd ...string) string {
	if g.oneIn(n) {
		return g.pick(odd...)
	}
	return usual
}

func (g *generator) entry() *model.Entry {
	e := g.table.Lookup(g.names[g.next%len(g.names)])
	for g.next = g.IntN(len(g.names)); len(g.table.Lookup(g.names[g.next]).Fields) == 0 && !g.oneIn(8); {
		g.next = g.IntN(len(g.names))
	}
	return e
}

func (g *generator) spec() string {
	return g.rarely(60, "builtin.module", "any", "func.func") + "(" + g.elements(0) + ")" + g.rarely(80, "", " ", ",", ")", ",cse")
}

func (g *generator) elements(depth int) string {
	text := g.element(depth)
	for range g.IntN(3) {
		text += g.rarely(8, ",", ", ", " , ", ",\n  ", "\t,") + g.element(depth)
	}
	return g.rarely(20, "", " ", "\n") + text + g.rarely(30, "", " ", "\n", ",", ",,")
}

func (g *generator) element(depth int) string {
	if depth < 2 && g.oneIn(15) {
		return g.pick("builtin.module", "any", "", "gpu.module", "builtin.module ", "my.op") + "(" + g.rarely(20, g.elements(depth+1), "", " ") + ")"
	}
	e := g.entry()
	text := g.misspell(e.Name, 80)
	if options := g.options(e.Schema, depth); options != "" || g.oneIn(10) {
		text += g.rarely(30, "{", " {", "{ ", "{\n") + options + g.rarely(30, "}", " }", "\n}", "", "}}", "}{}")
	}
	if anchor := g.rarely(25, e.Anchor, "", "any", "func.func", "gpu.module"); anchor != "" && (anchor != "builtin.module" || g.oneIn(5)) {
		return anchor + "(" + text + ")"
	}
	return text
}

func (g *generator) flags() []string {
	var args []string
	for range 1 + g.IntN(3) {
		e := g.entry()
		arg := g.pick("-", "--") + g.misspell(e.Name, 80)
		if options := g.options(e.Schema, 0); options != "" || g.oneIn(10) {
			arg += "=" + g.rarely(20, options, "{"+options+"}", `"`+options+`"`, " "+options+" ")
		}
		args = append(args, arg)
	}
	return args
}

func (g *generator) misspell(name string, n int) string {
	at := g.IntN(len(name))
	return g.rarely(n, name, name[:at]+"q"+name[at:], name+"x", strings.ToUpper(name)+"_")
}

func (g *generator) options(schema *model.Schema, depth int) string {
	var text string
	if e := g.table.Lookup("llvm-use-default-visibility"); e != nil && schema == e.Schema {
		text = "visibility=hidden " // the tool may crash while it dumps this option's default
	}
	for i := range g.IntN(4) {
		if len(schema.Fields) == 0 {
			return g.rarely(30, "", "x=1", "=", "=x", " ")
		}
		if i > 0 {
			text += g.rarely(12, " ", "  ", " \n", "\n ", " \t ", ",", ";", ", ")
		}
		f := schema.Fields[g.IntN(len(schema.Fields))]
		key := g.misspell(f.Name, 80)
		text += g.rarely(30, key, `"`+key+`"`, "'"+key+"'", "{"+key+"}")
		if !g.oneIn(60) && (f.Kind != model.Bool || g.oneIn(2)) {
			text += g.rarely(60, "=", " =", "= ", " = ", "==") + g.value(f, depth)
		}
	}
	return text
}

func (g *generator) wrap(text string, n int) string {
	return g.rarely(n, text, `"`+text+`"`, "'"+text+"'", "{"+text+"}", `" `+text+` "`, "{ "+text+" }", `{"`+text+`"}`, "{{"+text+"}}", "["+text+"]")
}

func (g *generator) value(f *model.Field, depth int) string {
	if !f.List {
		return g.wrap(g.item(f, depth), 6)
	}
	items := make([]string, g.IntN(4))
	for i := range items {
		items[i] = g.wrap(g.item(f, depth), 10)
	}
	return g.wrap(strings.Join(items, g.rarely(15, ",", ", ", ",,"))+g.rarely(40, "", ","), 4)
}

func (g *generator) item(f *model.Field, depth int) string {
	switch f.Kind {
	case model.Bool:
		return g.rarely(15, g.pick("true", "false", "0", "1", "True", "FALSE", "TRUE", "False"), "", "yes", "tRue", "2", "on", "00")
	case model.Int, model.Uint:
		return g.rarely(5, strconv.Itoa(g.IntN(70)), "0x10", "0X1f", "0b11", "0B1", "0o17", "0O17", "010", "08", "00", "-0", "-1", "-0x10", "+3",
			"1_0", "", "0x", "-", "--1", "1.0", "1e2", "2147483647", "2147483648", "-2147483648", "-2147483649", "4294967295", "4294967296",
			"9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809", "18446744073709551615", "18446744073709551616")
	case model.Float:
		return g.pick("0.3", "0.30000001", "1", "-0", "+0.3", ".5", "5.", "1e-3", "1E3", "1e400", "1e-400", "inf", "-Infinity", "nan", "-NaN",
			"0x1.8", "0x1p-2", "010", "", "1e", "1f", "1_0", "0x", "infinit", "3.4028236e38", "16777217")
	case model.Enum:
		return g.rarely(20, g.pick(f.Enum...), "", "nope", strings.ToUpper(f.Enum[0]), "0")
	case model.Struct:
		return "{" + g.options(f.Struct, depth+1) + "}"
	case model.Pipeline:
		return g.rarely(8, "func.func("+g.pick("cse", "cse,canonicalize{top-down=0 max-iterations=0x2}", "csx", "symbol-dce", "")+")", "cse", "", "any(cse)")
	}
	if f.HoldsPipeline && !g.oneIn(4) {
		return g.pick("cse", "canonicalize{top-down=0}", "cse,canonicalize", "func.func(cse)", "")
	}
	return g.text()
}

// text returns a string, often one that is hard to quote.
func (g *generator) text() string {
	if !g.oneIn(3) {
		return g.pick("a", "sm_80", "1", "a.b", "true", "+x,-y", "a=b", "#a", "/a//b", "a;b", "<a>", "é", `a\b`)
	}
	var text string
	for range g.IntN(5) {
		text += g.pick("a", "b", "c", " ", ",", `"`, "'", "{", "}", "(", ")", "[", "]", "=", "{a b}", `"a b"`, "(a,b)", "<", ">")
	}
	return text
}
