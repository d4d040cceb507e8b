package syntax

// batchSize is the most tokens that the grammar gets at once. Participle holds about
// 300 bytes for each token until it has finished, which for the largest spec would
// pass the limit of memory. Only a spec far longer than people write has more.
const batchSize = 4096

// batcher hands tokens to a grammar in batches. The first error stops it.
type batcher struct {
	grammar Grammar
	src     string
	err     error
}

func (b *batcher) options(tokens []Token) []Option {
	var all []Option
	for len(tokens) > 0 && b.err == nil {
		end := min(batchSize, len(tokens))
		for end < len(tokens) && tokens[end].Kind != Key {
			end++
		}
		var options []Option
		options, b.err = b.grammar.Options(b.src, tokens[:end])
		all = append(all, options...)
		tokens = tokens[end:]
	}
	return all
}

func (b *batcher) elements(tokens []Token) []Element {
	if len(tokens) <= batchSize {
		return b.parse(tokens)
	}
	var all []Element
	for len(tokens) > 0 && b.err == nil {
		end := elementEnd(tokens, 0)
		if end > batchSize {
			all = append(all, b.large(tokens[:end])...)
			tokens = tokens[end:]
			continue
		}
		for end < len(tokens) {
			next := elementEnd(tokens, end)
			if next > batchSize {
				break
			}
			end = next
		}
		all = append(all, b.parse(tokens[:end])...)
		tokens = tokens[end:]
	}
	return all
}

func (b *batcher) parse(tokens []Token) []Element {
	if b.err != nil {
		return nil
	}
	var elements []Element
	elements, b.err = b.grammar.Elements(b.src, tokens)
	return elements
}

// large parses one element with its brackets left empty, and then what they hold.
func (b *batcher) large(tokens []Token) []Element {
	var outline []Token
	var contents [][]Token // of each group, and then of the body
	for i := 0; i < len(tokens); i++ {
		outline = append(outline, tokens[i])
		if opens(tokens[i]) {
			closer := partner(tokens, i)
			contents = append(contents, tokens[i+1:closer])
			outline = append(outline, tokens[closer])
			i = closer
		}
	}
	parsed := b.parse(outline)
	for _, e := range parsed {
		for i := range e.Groups {
			e.Groups[i].Options = b.options(contents[i])
		}
		if e.Body != nil {
			e.Body.Elements = b.elements(contents[len(e.Groups)])
		}
	}
	return parsed
}

func opens(t Token) bool { return t.Kind == Open || t.Kind == LParen }

// elementEnd returns the index after the element whose name stands at start.
func elementEnd(tokens []Token, start int) int {
	end := start + 1
	for end < len(tokens) && tokens[end].Kind != Name {
		if opens(tokens[end]) {
			end = partner(tokens, end)
		}
		end++
	}
	return end
}

// partner returns the index of the bracket that closes the one at opener. The lexer
// has made sure that there is one.
func partner(tokens []Token, opener int) int {
	depth := 0
	for i := opener; ; i++ {
		switch tokens[i].Kind {
		case Open, LParen:
			depth++
		case Close, RParen:
			depth--
		}
		if depth == 0 {
			return i
		}
	}
}
