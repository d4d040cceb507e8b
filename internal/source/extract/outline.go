package extract

import (
	"bytes"

	printed "github.com/pipeopt/pipeopt/internal/syntax/outline"
)

// outline follows the top of a file's IR by its indentation alone.
type outline struct {
	operations int // at the top, since the last "// -----"
	module     bool
}

// nests takes in a line, and reports whether it puts a module inside a module.
// mlir-opt puts one around its input, unless that is a single module.
func (o *outline) nests(text []byte) bool {
	if bytes.Contains(text, []byte("// -")) && len(printed.Parts(string(text))) > 1 {
		*o = outline{}
	}
	code := bytes.TrimLeft(text, " \t")
	name := bytes.TrimPrefix(bytes.TrimPrefix(code, []byte(`"`)), []byte("builtin."))
	rest, module := bytes.CutPrefix(name, []byte("module"))
	module = module && len(rest) > 0 && bytes.IndexByte([]byte(` {"`), rest[0]) >= 0
	if len(code) < len(text) || len(code) == 0 {
		return module
	}
	if c := code[0]; c == '"' || c == '%' || 'a' <= c && c <= 'z' {
		o.operations++
		o.module = o.module || module
	}
	return o.module && o.operations > 1
}
