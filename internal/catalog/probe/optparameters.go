package probe

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// nonsense is a word that no parser of parameters knows.
const nonsense = "zzz"

// parameterProbe learns the parameters of one of opt's passes.
//
// A key may only drop a repeated parameter, or reorder two, if that changes nothing.
// So the probe has opt print every pair of words in both orders. Where the print
// does not show a word and factsOf does not vouch for it, the pass gets a single
// list that keeps all its parameters as they are written.
type parameterProbe struct {
	*optImporter
	pass  *entry
	facts parameterFacts

	base       string       // a word that every probe starts with, if the pass needs one
	parameters []*parameter // those that the pass takes

	printsMu sync.Mutex
	prints   map[string]string // by what stood between the brackets; absent if refused
}

// parameter is a field with the words that set it: its two forms, its choices, or
// two sample values.
type parameter struct {
	*model.Field
	words []string
}

func (im *optImporter) learnParameters(ctx context.Context) {
	each(im.passes, func(e *entry) {
		listed, takesParameters := im.listed[e.Name]
		if !takesParameters {
			return
		}
		p := &parameterProbe{optImporter: im, pass: e, facts: factsOf(e.Name), prints: map[string]string{}}
		if why := p.learn(ctx, listed); why != "" {
			e.OneParameter = false
			e.options = []*model.Field{{
				Name: "parameters", Kind: model.String, List: true, Optional: true, LLVMField: model.LLVMField{Bare: true},
			}}
			im.warn(e.Name, "", "its parameters are kept as they are written, and not checked: %s", why)
		}
	})
}

// learn sets the options of the pass, or returns why they are not understood.
func (p *parameterProbe) learn(ctx context.Context, listed []string) string {
	words, valued := sortCandidates(listed, strings.Fields(p.facts.unlisted))
	p.ask(ctx, append([]string{""}, words...)...)
	required := !p.takes("")
	if required {
		at := slices.IndexFunc(words, p.takes)
		if at < 0 {
			return "the tool takes none of those that it lists"
		}
		p.base = words[at]
	}
	if p.try(ctx, nonsense) {
		return "the tool takes any word"
	}
	p.learnWords(ctx, words)
	for _, candidates := range valued {
		if !p.learnValued(ctx, candidates) {
			return "the values of `" + candidates[0] + "` are not known"
		}
	}
	if len(p.parameters) == 0 {
		return "the tool takes none of those that it lists"
	}

	first := cmp.Or(p.base, p.parameters[0].words[0])
	p.ask(ctx, first+";"+first)
	p.pass.OneParameter = !p.takes(first + ";" + first)
	if p.pass.OneParameter {
		if !p.join(p.parameters) {
			return "it takes one of several kinds of parameter"
		}
	} else if why := p.learnOrder(ctx); why != "" {
		return why
	}
	for _, param := range p.parameters {
		param.Required = required && slices.Contains(param.words, p.base)
		p.learnDefault(param)
		p.pass.options = append(p.pass.options, param.Field)
	}
	// A pipeline prints as the passes that it holds.
	p.pass.Pipeline = strings.Contains(p.print(first), ",")
	return ""
}

// sortCandidates returns the bare words, and the `name=value` ones by their names.
func sortCandidates(listed, unlisted []string) (words []string, valued [][]string) {
	for _, word := range slices.Concat(listed, unlisted) {
		name, _, hasValue := strings.Cut(word, "=")
		at := slices.IndexFunc(valued, func(same []string) bool { return strings.HasPrefix(same[0], name+"=") })
		switch {
		case !hasValue && !slices.Contains(words, word):
			words = append(words, word)
		case hasValue && at < 0:
			valued = append(valued, []string{word})
		case hasValue:
			valued[at] = append(valued[at], word)
		}
	}
	return words, valued
}

// ask has opt print the pass with each of the texts between its brackets.
func (p *parameterProbe) ask(ctx context.Context, texts ...string) {
	bisect(ctx, texts, func(batch []string) bool {
		pipeline := marker
		for _, text := range batch {
			pipeline += "," + at(p.pass.Levels[0], p.pass.Name+"<"+text+">") + "," + marker
		}
		prints := strings.Split(p.build(ctx, pipeline).stdout, marker)
		if len(prints) != len(batch)+2 {
			return false
		}
		p.printsMu.Lock()
		defer p.printsMu.Unlock()
		for i, text := range batch {
			p.prints[text] = strings.Trim(prints[i+1], ",")
		}
		return true
	})
}

func (p *parameterProbe) takes(text string) bool {
	_, printed := p.prints[text]
	return printed
}

// text returns the words as they stand between brackets, after the base.
func (p *parameterProbe) text(words ...string) string {
	if p.base != "" {
		words = append([]string{p.base}, words...)
	}
	return strings.Join(words, ";")
}

// print returns what opt has printed for the words.
func (p *parameterProbe) print(words ...string) string {
	if p.pass.OneParameter {
		return p.prints[strings.Join(words, ";")]
	}
	return p.prints[p.text(words...)]
}

// try reports whether the pass takes a word. It starts opt for that word alone,
// which costs less than a batch where a refusal is likely.
func (p *parameterProbe) try(ctx context.Context, word string) bool {
	if p.takes(word) || p.takes(p.text(word)) {
		return true
	}
	p.ask(ctx, p.text(word))
	return p.takes(p.text(word))
}

func switchField(name string) *model.Field {
	return &model.Field{
		Name: name, Kind: model.Bool, Optional: true, ToolDefault: model.Scalar("false"), LLVMField: model.LLVMField{OnlyOn: true},
	}
}

// learnWords makes a bool of each word, with its opposite if there is one, and one
// enum of the optimisation levels.
func (p *parameterProbe) learnWords(ctx context.Context, words []string) {
	var levels []*parameter
	seen := map[string]bool{}
	for _, word := range words {
		name := strings.TrimPrefix(word, "no-")
		if seen[name] || !syntax.IsName(word) || !p.try(ctx, word) {
			continue
		}
		seen[name] = true
		param := &parameter{switchField(word), []string{word}}
		switch {
		case isLevel(word):
			levels = append(levels, param)
		case p.try(ctx, name) && p.try(ctx, "no-"+name):
			param = &parameter{&model.Field{Name: name, Kind: model.Bool, Optional: true}, []string{name, "no-" + name}}
		}
		p.parameters = append(p.parameters, param)
	}
	p.join(levels)
}

func isLevel(word string) bool { return len(word) == 2 && word[0] == 'O' }

// learnValued finds the type of a `name=value` parameter. The first candidate has
// a placeholder for its value, and any others have an enum's words.
func (p *parameterProbe) learnValued(ctx context.Context, candidates []string) bool {
	name, _, _ := strings.Cut(candidates[0], "=")
	if !syntax.IsName(name) {
		return false
	}
	takes := func(value string) bool { return p.try(ctx, name+"="+value) }
	param := &parameter{&model.Field{Name: name, Optional: true}, []string{name + "=3", name + "=5"}}
	switch {
	case takes(nonsense):
		param.Kind = model.String
		param.List = !p.vouched(name) // each occurrence may count, as with preserve-gv
	case takes("0b100") && strings.Contains(p.print(name+"=0b100"), name+"=-4"):
		param.Kind = model.Int
		param.Bits = 32
		param.SignBit = true
	case takes("0b100"):
		param.Kind = model.Uint
		if takes("-1") {
			param.Kind = model.Int
		}
		switch {
		case takes("5000000000"):
			param.Bits = 64
		case takes("70000"):
			param.Bits = 32
		case takes("300"):
			param.Bits = 16
		default:
			param.Bits = 8
		}
	default:
		param.Kind = model.Enum
		param.words = nil
		for _, word := range candidates[1:] {
			if value := word[len(name)+1:]; takes(value) {
				param.words = append(param.words, word)
				param.Enum = append(param.Enum, value)
			}
		}
	}
	p.parameters = append(p.parameters, param)
	return param.words != nil
}

func (p *parameterProbe) vouched(name string) bool {
	return slices.Contains(strings.Fields(p.facts.independent), name)
}

// join replaces parameters by one enum of all their words. It reports false if one
// of them takes a value.
func (p *parameterProbe) join(group []*parameter) bool {
	if len(group) < 2 {
		return true
	}
	group = slices.Clone(group)
	joined := &parameter{Field: &model.Field{Name: "mode", Kind: model.Enum, Optional: true, LLVMField: model.LLVMField{Bare: true}}}
	for _, param := range group {
		if param.Kind != model.Bool && !param.Bare {
			return false
		}
		joined.words = append(joined.words, param.words...)
	}
	joined.Enum = joined.words
	p.parameters = slices.DeleteFunc(p.parameters, func(param *parameter) bool { return slices.Contains(group, param) })
	modeIsTaken := slices.ContainsFunc(p.parameters, func(param *parameter) bool { return param.Name == joined.Name })
	switch {
	case isLevel(joined.words[0]):
		joined.Name = "level"
	case !group[0].OnlyOn || modeIsTaken:
		joined.Name = group[0].Name
	}
	p.parameters = append(p.parameters, joined)
	return true
}

// learnOrder joins the parameters whose order matters, or returns why it cannot.
func (p *parameterProbe) learnOrder(ctx context.Context) string {
	var words, pairs []string
	for _, param := range p.parameters {
		words = append(words, param.words...)
	}
	for _, first := range words {
		pairs = append(pairs, p.text(first))
		for _, second := range words {
			pairs = append(pairs, p.text(first, second))
		}
	}
	p.ask(ctx, pairs...)
	if slices.ContainsFunc(pairs, func(text string) bool { return !p.takes(text) }) {
		return "the tool refuses some of them together"
	}

	ordered := strings.Fields(p.facts.ordered)
	isOrdered := func(param *parameter) bool { return slices.Contains(ordered, param.words[0]) }
	for _, param := range p.parameters {
		if len(p.parameters) > 1 && !p.shows(param, words) && !p.vouched(param.Name) && !isOrdered(param) {
			return "the tool's print does not show what `" + param.Name + "` does"
		}
	}
	for at := 0; at < len(p.parameters); {
		param := p.parameters[at]
		group := slices.DeleteFunc(slices.Clone(p.parameters), func(other *parameter) bool {
			related := other == param || isOrdered(param) && isOrdered(other) || !p.commute(param, other)
			return !related
		})
		if !p.join(group) {
			return "the effect of `" + param.Name + "` depends on its place"
		}
		if len(group) == 1 {
			at++
		}
	}
	for _, param := range p.parameters {
		hidesOrder := isOrdered(param) && slices.ContainsFunc(param.words, func(word string) bool {
			return !p.shows(&parameter{words: []string{word}}, words)
		})
		if !hidesOrder && p.lastWins(param) {
			continue
		}
		if !param.Bare && param.Kind != model.String {
			return "`" + param.Name + "` counts each time that it is given"
		}
		param.List = true
	}
	return ""
}

// shows reports whether the parameter ever changes the print, alone or after another word.
func (p *parameterProbe) shows(param *parameter, others []string) bool {
	for _, word := range param.words {
		changes := func(other string) bool { return p.print(other, word) != p.print(other) }
		if p.print(word) != p.print() || slices.ContainsFunc(others, changes) {
			return true
		}
	}
	return false
}

func (p *parameterProbe) commute(a, b *parameter) bool {
	for _, first := range a.words {
		for _, second := range b.words {
			if p.print(first, second) != p.print(second, first) {
				return false
			}
		}
	}
	return true
}

func (p *parameterProbe) lastWins(param *parameter) bool {
	for _, first := range param.words {
		for _, second := range param.words {
			if p.print(first, second) != p.print(second) {
				return false
			}
		}
	}
	return true
}

// learnDefault takes the default from the print of the pass without parameters.
func (p *parameterProbe) learnDefault(param *parameter) {
	if param.OnlyOn || param.List || param.Required {
		return
	}
	plain := p.print()
	if param.Kind == model.Int || param.Kind == model.Uint {
		for _, word := range strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune("<;>", r) }) {
			value, named := strings.CutPrefix(word, param.Name+"=")
			if canonical, problem := param.ParseScalar(value); named && problem == nil {
				param.ToolDefault = model.Scalar(canonical)
			}
		}
		return
	}
	var same []int
	for i, word := range param.words {
		if p.print(word) == plain {
			same = append(same, i)
		}
	}
	switch {
	case len(same) != 1:
	case param.Kind == model.Enum:
		param.ToolDefault = model.Scalar(param.Enum[same[0]])
	case param.Kind == model.Bool:
		param.ToolDefault = model.Scalar([]string{"true", "false"}[same[0]])
	}
}
