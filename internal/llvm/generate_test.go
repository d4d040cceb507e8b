package llvm_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// generator makes specs from what opt itself lists, so that it shares no mistake
// with the catalog or the reader.
type generator struct {
	*rand.Rand
	runnable bool // use only passes that can run on the sample

	passes     map[string][]string // by level
	ordinary   map[string][]string // those of them that default<O3> runs
	parameters map[string][]string // by pass
}

var (
	levels   = []string{"Module", "CGSCC", "Function", "Loop", "Machine"}
	adaptors = map[string][][2]string{ // by level: the adaptor, and the level inside it
		"Module": {
			{"module", "Module"}, {"coro-cond", "Module"}, {"cgscc", "CGSCC"},
			{"function", "Function"}, {"function<eager-inv>", "Function"}, {"function<>", "Function"},
		},
		"CGSCC": {
			{"cgscc", "CGSCC"}, {"devirt<2>", "CGSCC"}, {"devirt<0x3>", "CGSCC"},
			{"function", "Function"}, {"function<no-rerun;eager-inv>", "Function"}, {"function<no-rerun>", "Function"},
		},
		"Function": {{"function", "Function"}, {"loop", "Loop"}, {"loop-mssa", "Loop"}, {"machine-function", "Machine"}},
		"Loop":     {{"loop", "Loop"}},
		"Machine":  {{"machine-function", "Machine"}},
	}
	listedParameters = regexp.MustCompile(`^([\w-]+(?:<[\w-]+>)?)<(.*)>$`)
)

func newGenerator(o *opt, seed uint64) *generator {
	g := &generator{
		Rand:       rand.New(rand.NewPCG(seed, 0)),
		passes:     map[string][]string{"Module": {"default", "lto"}},
		ordinary:   map[string][]string{},
		parameters: map[string][]string{"default": {"O0", "O1", "Oz"}, "lto": {"O0", "O2"}},
	}
	printed, _ := o.print("default<O3>")
	inDefault := regexp.MustCompile(`[,(<]`).Split(strings.ReplaceAll(printed, ")", ""), -1)
	var heading, level string
	for _, line := range strings.Split(string(o.run("", "--print-passes").Stdout), "\n") {
		name, indented := strings.CutPrefix(line, "  ")
		if !indented {
			heading = line
			level, _, _ = strings.Cut(strings.Replace(line, "LoopNest", "Loop", 1), " ")
			continue
		}
		if strings.Contains(heading, "params") {
			match := listedParameters.FindStringSubmatch(name)
			name = match[1]
			g.parameters[name] = strings.Split(match[2], ";")
		}
		if strings.Contains(heading, "analyses") {
			name = g.pick("require<", "invalidate<") + name + ">"
		}
		g.passes[level] = append(g.passes[level], name)
		if slices.Contains(inDefault, name) {
			g.ordinary[level] = append(g.ordinary[level], name)
		}
	}
	return g
}

func (g *generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) spec() string {
	if g.runnable {
		return g.list(g.pick(levels[:4]...), 0)
	}
	spec := g.list(g.pick(levels...), 0)
	if g.oneIn(4) {
		return g.damage(spec)
	}
	return spec
}

func (g *generator) list(level string, depth int) string {
	elements := make([]string, 1+g.IntN(3))
	for i := range elements {
		from := level
		if g.oneIn(6) {
			from = g.pick(levels[:4]...) // opt nests some of these, and refuses others
		}
		adaptor := adaptors[from][g.IntN(len(adaptors[from]))]
		if depth < 3 && g.oneIn(4) && (!g.runnable || adaptor[1] != "Machine") {
			elements[i] = adaptor[0] + "(" + g.list(adaptor[1], depth+1) + ")"
		} else {
			elements[i] = g.pass(from)
		}
	}
	return strings.Join(elements, ",")
}

func (g *generator) pass(level string) string {
	names := g.passes[level]
	if g.runnable {
		names = g.ordinary[level]
	}
	name := g.pick(names...)
	// Few passes have parameters, and they are what is hard.
	for tries := g.IntN(2) * 8; tries > 0 && g.parameters[name] == nil; tries-- {
		name = g.pick(names...)
	}
	if g.parameters[name] == nil || g.oneIn(6) {
		return name
	}
	words := make([]string, 1+g.IntN(2)*g.IntN(4))
	for i := range words {
		words[i] = g.parameter(name)
	}
	return name + "<" + strings.Join(words, ";") + g.pick("", "", "", "", "", "", "", "", "", "", "", ";") + ">"
}

func (g *generator) parameter(pass string) string {
	word := g.pick(g.parameters[pass]...)
	name, placeholder, hasValue := strings.Cut(word, "=")
	switch {
	case name == "cutoffs[indices]":
		return g.pick("cutoffs[1]=5", "cutoffs[1|2]=7", "runtime_check=1")
	case placeholder == "N" && (g.runnable || !g.oneIn(3)):
		return name + "=" + g.pick("0", "1", "2", "7", "9", "0x2", "0xa", "010", "0b11", "0o4")
	case placeholder == "N":
		return name + "=" + g.pick("-1", "-0", "128", "2147483648", "4294967296", "", "+1", "09", "1_0", "1.0", "0x", "two")
	case hasValue:
		return name + "=" + g.pick("random", "increment", "a.b", "x=y", "", "two words", "it's")
	case g.runnable || !g.oneIn(12):
		return word
	}
	return g.pick("no-"+word, strings.TrimPrefix(word, "no-"), word+"=true", strings.ToUpper(word), "O4", "Os", "", "kernel")
}

// damage plants one slip of the keyboard or of the memory.
func (g *generator) damage(spec string) string {
	at := g.IntN(len(spec))
	switch g.IntN(4) {
	case 0:
		return spec[:at] + spec[at+1:]
	case 1:
		return spec[:at] + g.pick(" ", ",", ";", "(", ")", "<", ">", "<>", "x", "-") + spec[at:]
	case 2:
		return spec + g.pick(",", " ", "()", "<>", "{}", ",function()", ",function", ",lowerswitch", ",devirt(inline)", ",devirt<-1>(inline)")
	}
	slips := [][2]string{{",", ", "}, {",", ";"}, {";", ","}, {";", " "}, {"<", "{"}, {"-", "_"}, {"(", "<"}, {"loop", "loop-mssa"}}
	slip := slips[g.IntN(len(slips))]
	return strings.Replace(spec, slip[0], slip[1], 1)
}
