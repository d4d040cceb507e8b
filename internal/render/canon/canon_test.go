package canon_test

import (
	"testing"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
)

// What mlir-opt makes of such text is tested in internal/tests/agreement.
func TestValue(t *testing.T) {
	text := &model.Field{Name: "s", Kind: model.String}
	list := &model.Field{Name: "l", Kind: model.String, List: true}
	items := func(texts ...string) model.Value {
		v := model.Value{Present: true}
		for _, text := range texts {
			v.Items = append(v.Items, model.Scalar(text))
		}
		return v
	}
	for _, c := range []struct {
		field *model.Field
		value model.Value
		want  string
	}{
		{text, model.Scalar("plain"), "plain"},
		{text, model.Scalar("a b"), "a b"},
		{list, items("a", "b"), "a,b"},
		{list, items("a,b", "c"), `"a,b",c`},
	} {
		if got, err := canon.Value(c.field, c.value); got != c.want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

func TestNodes(t *testing.T) {
	schema, err := model.NewSchema([]*model.Field{
		{Name: "z", Kind: model.String, Default: model.Scalar("usual")}, {Name: "a", Kind: model.String, Optional: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		a    model.Value
		z    string
		want string
	}{
		{model.Value{}, "usual", "f.f(p,other{kept})"},
		{model.Scalar("1"), "2 3", `f.f(p{a=1 z="2 3"},other{kept})`},
		{model.Value{}, "}", ""}, // the tool counts braces even inside quotes
	} {
		pass := &model.Node{Name: "p", Entry: &model.Entry{Schema: schema, Name: "p"}, Values: []model.Value{c.a, model.Scalar(c.z)}}
		got, err := canon.Nodes([]*model.Node{{Name: "f.f", Anchor: true, Children: []*model.Node{pass, {Name: "other", Groups: "{kept}"}}}})
		if (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}
