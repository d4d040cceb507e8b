package complete

import "strings"

// Line is a command line up to the cursor.
type Line struct {
	Words []string // without quotes; the last, which may be empty, is being typed
	quote byte     // the quote that is still open, or 0
}

// Split reads a command line that may end inside quotes. It expands nothing.
func Split(text string) Line {
	var line Line
	var word []byte
	started := false
	for at := 0; at < len(text); at++ {
		c := text[at]
		escapes := c == '\\' && at+1 < len(text) &&
			(line.quote == 0 || line.quote == '"' && strings.IndexByte("\"\\$`\n", text[at+1]) >= 0)
		switch {
		case escapes:
			if at++; text[at] == '\n' {
				continue
			}
			word = append(word, text[at])
		case line.quote != 0 && c == line.quote:
			line.quote = 0
		case line.quote == 0 && (c == '"' || c == '\''):
			line.quote = c
		case line.quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if started {
				line.Words = append(line.Words, string(word))
			}
			word, started = nil, false
			continue
		default:
			word = append(word, c)
		}
		started = true
	}
	line.Words = append(line.Words, string(word))
	return line
}

// escape spells text so that bash, at the end of the line, takes it literally.
func (l Line) escape(text string) string {
	switch l.quote {
	case '\'':
		return strings.ReplaceAll(text, "'", `'\''`)
	case '"':
		return strings.NewReplacer(`"`, `\"`, `\`, `\\`, "$", `\$`, "`", "\\`", "!", `"\!"`).Replace(text)
	}
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(" \"'\\$`!#&()*;<>?[]^{|}~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
