package jsonvalue_test

import (
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
)

func TestValuesKeepTheirTypes(t *testing.T) {
	for _, c := range []struct {
		field model.Field
		value model.Value
		want  string
	}{
		{model.Field{Kind: model.Bool}, model.Scalar("true"), `true`},
		{model.Field{Kind: model.Uint, Bits: 64}, model.Scalar("18446744073709551615"), `18446744073709551615`},
		{model.Field{Kind: model.Float, Bits: 64}, model.Scalar("-inf"), `"-inf"`},
		{model.Field{Kind: model.String}, model.Scalar(`"1"`), `"\"1\""`},
		{model.Field{Kind: model.Int, Bits: 8, List: true}, model.Value{Present: true}, `[]`},
		{model.Field{Kind: model.Int, Bits: 8}, model.Value{}, `null`},
		{model.Field{Kind: model.Map}, model.MapValue(map[string]string{"b": "2", "a": "1"}), `{"a":"1","b":"2"}`},
	} {
		got, err := jsonvalue.Value(&c.field, c.value)
		if strings.TrimSpace(string(got)) != c.want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}
