package cmdline

import "strings"

// Token is a word of a response file or of a variable that holds flags.
type Token struct {
	Text       string // without quotes and backslashes
	Start, End int    // where it stands, with them
	OpenQuote  byte   // the quote that the text ends within, or 0; the tools allow that
}

// separators are the bytes that end a token. A form feed and a vertical tab do not.
const separators = " \t\r\n"

// Tokenize splits text by llvm::cl's GNU rules, which are not a shell's. Either
// kind of quote groups. A backslash protects the next byte, even a line end and
// even inside quotes. There are no comments, and an empty word is dropped.
func Tokenize(text string) []Token {
	var tokens []Token
	for at := 0; at < len(text); {
		if isSeparator(text[at]) {
			at++
			continue
		}
		token := readToken(text, at)
		if token.Text != "" {
			tokens = append(tokens, token)
		}
		at = token.End
	}
	return tokens
}

func isSeparator(c byte) bool { return strings.IndexByte(separators, c) >= 0 }

func readToken(text string, start int) Token {
	var word strings.Builder
	var quote byte
	at := start
	for ; at < len(text) && (quote != 0 || !isSeparator(text[at])); at++ {
		switch c := text[at]; {
		case c == '\\' && at+1 < len(text):
			at++
			word.WriteByte(text[at])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		default:
			word.WriteByte(c)
		}
	}
	return Token{Text: word.String(), Start: start, End: at, OpenQuote: quote}
}
