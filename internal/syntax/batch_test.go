package syntax_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
)

func parse(t *testing.T, text string) *syntax.Spec {
	t.Helper()
	list := &report.List{Source: text}
	spec := syntax.Parser{Grammar: syntax.GrammarOf(pipeline.Registry{}), Report: list}.Spec(syntax.Whole(text), 0)
	if err := list.Finish(nil); err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestTheTreeOfAnElement(t *testing.T) {
	const text = "p<vectorize;sizes=4,4> // why"
	span := func(start, end int) syntax.Span { return syntax.Span{Start: start, End: end} }
	want := &syntax.Spec{
		Span: syntax.Whole(text), Source: text, Comments: []syntax.Span{span(23, 29)},
		Elements: []syntax.Element{{Name: span(0, 1), Groups: []syntax.Group{{
			Open: span(1, 2), Close: span(21, 22),
			Options: []syntax.Option{{Key: span(2, 11), Value: span(11, 11), Semicolon: true}, {Key: span(12, 17), Value: span(18, 21)}},
		}}}},
	}
	if got := parse(t, text); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestBatchesLoseNothing(t *testing.T) {
	options := strings.Repeat("a=1;b;;", 2000)
	passes := strings.Repeat("a,b{c=1 d},e(f),", 1000) + "g"
	for _, text := range []string{passes, "x,y<" + options + "><z>(w," + "v(" + passes + ")," + passes + "),u"} {
		if got := syntax.OneLine(text, parse(t, text).Elements, nil); got != text {
			t.Errorf("%.40s... of %d bytes has become %.40s... of %d", text, len(text), got, len(got))
		}
	}
}
