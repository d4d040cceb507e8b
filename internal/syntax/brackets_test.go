package syntax_test

import (
	"fmt"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

func TestClosing(t *testing.T) {
	for text, want := range map[string]string{`{a{b}"}"}`: "6 true", "<a<b>{>c": "6 true", "{a{b}": "5 false"} {
		if got := fmt.Sprint(syntax.Closing(text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]bool{"": true, "a{{}}<{b}": true, "}{": false, "{}}": false, "{{}": false} {
		if syntax.Balanced(text) != want {
			t.Errorf("that %s is balanced is not %v", text, want)
		}
	}
}
