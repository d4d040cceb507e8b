package config

import (
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/jsonvalue"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/report"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Marshal returns options as an indented JSON object that [File] and [JSON] read
// back: every option under its name, sorted, and null where it is absent. It fails
// on a value that JSON cannot carry, such as a string that is not UTF-8.
func Marshal[T any](def *pipeline.Definition[T], options *T) ([]byte, error) {
	node, err := nodeOf(def.With(options))
	if err != nil {
		return nil, err
	}
	for i, f := range node.Entry.Fields {
		if !isUTF8(node.Values[i]) {
			return nil, report.Fail(report.Unprintable, "JSON holds only UTF-8", "JSON has no way to write the value of `%s`", f.Name)
		}
	}
	object, err := jsonvalue.Options(node.Entry.Schema, node.Values)
	if err != nil {
		return nil, err
	}
	text, err := jsonvalue.Document(object)
	return []byte(text), err
}

func isUTF8(v model.Value) bool {
	valid := utf8.ValidString(v.Text)
	for _, item := range v.Items {
		valid = valid && isUTF8(item)
	}
	for _, n := range v.Nodes {
		valid = valid && isUTF8(model.Value{Text: n.Name + n.Groups, Items: n.Values, Nodes: n.Children})
	}
	return valid
}
