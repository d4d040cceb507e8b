package config

import (
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Marshal returns options as an indented JSON object that [File] and [JSON] read
// back: every option under its name, sorted, and null where it is absent. It fails
// on a value that would not read back, such as a string that is not UTF-8.
func Marshal[T any](def *pipeline.Definition[T], options *T) ([]byte, error) {
	node, err := nodeOf(def.With(options))
	if err != nil {
		return nil, err
	}
	for i, f := range node.Entry.Fields {
		if !isText(node.Values[i]) {
			return nil, report.Fail(report.Unprintable, "it must be UTF-8 without NUL", "the value of `%s` cannot be written as JSON", f.Name)
		}
	}
	object, err := jsonvalue.Options(node.Entry.Schema, node.Values)
	if err != nil {
		return nil, err
	}
	text, err := jsonvalue.Document(object)
	return []byte(text), err
}

func isText(v model.Value) bool {
	valid := utf8.ValidString(v.Text) && !strings.Contains(v.Text, "\x00")
	for _, item := range v.Items {
		valid = valid && isText(item)
	}
	for _, n := range v.Nodes {
		valid = valid && isText(model.Value{Text: n.Name + n.Groups, Items: n.Values, Nodes: n.Children})
	}
	return valid
}
