// Package webpage writes pages that are one file, work offline and look alike.
package webpage

import (
	_ "embed" // for the style
	"html/template"
	"io"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

//go:embed style.css
var style string

// Write fills in a template, which html/template escapes. In it, `style` gives the rules that
// all pages share, and `text` makes control characters visible.
func Write[Data any](w io.Writer, source string, data Data) error {
	functions := template.FuncMap{"text": printable.Text, "style": func() template.CSS { return template.CSS(style) }}
	page, err := template.New("page").Funcs(functions).Parse(source)
	if err != nil {
		return err
	}
	return page.Execute(w, data)
}
