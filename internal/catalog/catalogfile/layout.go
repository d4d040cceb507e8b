package catalogfile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
)

// layOut prints a catalog with a line for each of its fields, for each item of those,
// and for each option. json.Indent would give an option eight lines.
func layOut(root *value) string {
	var p printer
	p.value(root, 0, 2)
	p.WriteByte('\n')
	return p.String()
}

type printer struct{ strings.Builder }

// value prints v, whose line is indented by depth. Its outer levels are spread over lines.
func (p *printer) value(v *value, depth, spread int) {
	switch v.Kind {
	case jsontree.String:
		p.quote(v.Text)
	case jsontree.Array:
		p.WriteByte('[')
		for i, item := range v.Items {
			p.value(item, p.startItem(i, depth, spread), spread-1)
		}
		p.finish(']', depth, spread)
	case jsontree.Object:
		p.WriteByte('{')
		count := 0
		for key, item := range v.Members() {
			itemDepth := p.startItem(count, depth, spread)
			p.quote(key.Text)
			p.WriteString(": ")
			if key.Text == "options" && item.Kind == jsontree.Array {
				p.value(item, itemDepth, 1)
			} else {
				p.value(item, itemDepth, spread-1)
			}
			count++
		}
		p.finish('}', depth, spread)
	default:
		p.WriteString(v.Text)
	}
}

// startItem prints what comes before an item, and returns the depth of its line.
func (p *printer) startItem(index, depth, spread int) int {
	if index > 0 {
		p.WriteByte(',')
	}
	if spread > 0 {
		p.newline(depth + 1)
		return depth + 1
	}
	if index > 0 {
		p.WriteByte(' ')
	}
	return depth
}

func (p *printer) finish(bracket byte, depth, spread int) {
	if spread > 0 {
		p.newline(depth)
	}
	p.WriteByte(bracket)
}

func (p *printer) newline(depth int) { p.WriteString("\n" + strings.Repeat("  ", depth)) }

// quote prints s as a JSON string in printable ASCII. json.Marshal lets C1 controls
// and direction marks through to a terminal or a Go file.
func (p *printer) quote(s string) {
	p.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			p.WriteString(`\` + string(r))
		case r < unicode.MaxASCII && r >= ' ':
			p.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(p, `\u%04x`, unit)
			}
		}
	}
	p.WriteByte('"')
}
