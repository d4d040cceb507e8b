package catalog_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

func TestMarksBringAFileIntoTheKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "input")
	const reader = `{"name": "read", "options": [{"name": "from", "type": "string", "file": true}]}`
	for _, c := range []struct{ fields, mark, options string }{
		{`"type": "string"`, "file", "o=FILE"},
		{`"type": "string", "list": true`, "file", "o=FILE,FILE"},
		{`"type": "string", "default": "FILE"`, "file", ""},
		{`"type": "unknown"`, "file", "o=FILE"},
		{`"type": "unknown"`, "file", "o={FILE,FILE} o="},
		{`"type": "string"`, "holds_pipeline", "o={func.func(read{from=FILE})}"},
		{`"type": "string", "list": true`, "holds_pipeline", "o={read,read{from=FILE}}"},
		{`"type": "unknown"`, "holds_pipeline", "o={read{from=FILE}}"},
	} {
		fill := strings.NewReplacer("FILE", filepath.ToSlash(path)).Replace
		for _, marked := range []string{"false", "true"} {
			option := `{"name": "o", ` + fill(c.fields) + `, "` + c.mark + `": ` + marked + `}`
			loaded := catalog.MustParse(withPass(reader + `, {"name": "p", "options": [` + option + `]}`))
			keys := map[pipeline.Key]bool{}
			for _, content := range []string{"one", "two"} {
				write(t, path, content)
				key, err := keyOf(loaded, "p{"+fill(c.options)+"}")
				if err != nil {
					t.Fatalf("%s: %v", option, err)
				}
				keys[key] = true
			}
			if (len(keys) == 2) != (marked == "true") {
				t.Errorf("with %s, p{%s} has %d keys for two contents", option, c.options, len(keys))
			}
		}
	}
}

func TestHostMarkAsksForAHostPart(t *testing.T) {
	for _, c := range []struct{ fields, asks, definite string }{
		{`"type": "string", "host": ["native"]`, "o=native", "o=native2"},
		{`"type": "string", "host": ["*native*"]`, "o={-a -march=native}", "o=-a"},
		{`"type": "string", "host": [""]`, "", "o=x"},
		{`"type": "string", "host": ["native"], "default": "native"`, "", "o=x"},
		{`"type": "string", "host": ["native"], "list": true`, "o=x,native", "o=x,y"},
		{`"type": "unknown", "host": ["native"]`, "o=native", "o=x"},
		{`"type": "int32", "host": ["0x10"]`, "o=020", "o=10"},
		{`"type": "bool", "host": ["1"]`, "o", "o=false"},
	} {
		loaded := catalog.MustParse(withOption(`{"name": "o", ` + c.fields + `}`))
		if _, err := keyOf(loaded, "p{"+c.asks+"}"); err == nil || !strings.Contains(err.Error(), "needs-host") {
			t.Errorf("with %s, p{%s} gives %v", c.fields, c.asks, err)
		}
		if _, err := keyOf(loaded, "p{"+c.asks+"}", pipeline.Part("host", "a")); err != nil {
			t.Errorf("with %s and a host part: %v", c.fields, err)
		}
		if _, err := keyOf(loaded, "p{"+c.definite+"}"); err != nil {
			t.Errorf("with %s, p{%s} gives %v", c.fields, c.definite, err)
		}
	}
}

func TestUnknownTypeKeepsSpellingsApart(t *testing.T) {
	loaded := catalog.MustParse(withOption(`{"name": "o", "type": "unknown"}`))
	seen := map[pipeline.Key]string{}
	for _, options := range []string{"", "o", "o=", "o=1", "o=01", "o=true", "o=1 o=1", "o=1,1", "o=1 o=2", "o=2 o=1", "o=2"} {
		key, err := keyOf(loaded, "p{"+options+"}")
		if other, taken := seen[key]; err != nil || taken {
			t.Errorf("p{%s} has the key of p{%s}, or fails: %v", options, other, err)
		}
		seen[key] = options
	}
}
