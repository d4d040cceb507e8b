package upgrade_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/upgrade"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

func TestFromRelease19To22(t *testing.T) {
	d := upgrade.Compare(model.TableOf(mlir.V19()), model.TableOf(mlir.V22()))
	var passes, options, defaults int
	for _, c := range d {
		switch {
		case strings.HasPrefix(c.Pass, "test-"):
		case c.Kind == upgrade.Removed && c.Option == "":
			passes++
		case c.Kind == upgrade.Removed:
			options++
		case c.Kind == upgrade.Default:
			defaults++
		}
	}
	if passes != 12 || options != 8 || defaults != 4 {
		t.Errorf("%d passes and %d options are gone and %d defaults changed, want 12, 8 and 4", passes, options, defaults)
	}
	for _, want := range []upgrade.Change{
		{Kind: upgrade.Removed, Pass: "mesh-spmdization", New: "shard-partition", Advice: "its new name is `shard-partition`; the dialect `mesh` is now `shard`"},
		{Kind: upgrade.Job, Pass: "convert-func-to-llvm", New: "convert-arith-to-llvm, convert-cf-to-llvm", Advice: "it no longer lowers the dialects `arith` and `cf`"},
		{Kind: upgrade.Removed, Pass: "affine-loop-unroll", Option: "unroll-full", Advice: "write `unroll-factor=-1`"},
		{Kind: upgrade.Removed, Pass: "affine-loop-fusion", Option: "fusion-maximal", New: "maximal", Advice: "its new name is `maximal`"},
		{Kind: upgrade.Default, Pass: "affine-data-copy-generate", Option: "generate-dma", Old: "true", New: "false"},
	} {
		if got := d.Of(want.Pass); !slices.Contains(got, want) {
			t.Errorf("%v is not among %v", want, got)
		}
	}
	if got := d.Of("cse"); len(got) > 0 {
		t.Errorf("cse has the changes %v", got)
	}
}

func TestCompare(t *testing.T) {
	table := func(passes string) model.Table {
		return model.TableOf(catalog.MustParse(`{"format": 1, "tool": "t", "passes": [` + passes + `]}`))
	}
	option := func(fields string) string { return `{"name": "p", "options": [{"name": "o", ` + fields + `}]}` }
	for name, c := range map[string]struct {
		before, after string
		want          upgrade.Diff
	}{
		"help alone":                 {`{"name": "p", "help": "a"}`, `{"name": "p", "help": "b"}`, nil},
		"spelling of a default":      {option(`"type": "int8", "default": "0x10"`), option(`"type": "int8", "default": 16`), nil},
		"default becomes known":      {option(`"type": "int8"`), option(`"type": "int8", "default": 1`), nil},
		"order of an enum":           {option(`"type": "enum", "values": ["a", "b"]`), option(`"type": "enum", "values": ["b", "a"]`), nil},
		"a type that one side lacks": {`{"name": "p", "options": [{"name": "o", "type": "bool"}]}`, `{"name": "p", "options": [{"name": "o", "type": "unknown"}]}`, nil},
		"unrelated names":            {`{"name": "a-b"}`, `{"name": "a-c"}`, upgrade.Diff{{Kind: upgrade.Removed, Pass: "a-b"}, {Kind: upgrade.Added, Pass: "a-c"}}},
		"commas move in a list": {
			option(`"type": "string", "list": true, "default": ["a", "b"]`), option(`"type": "string", "list": true, "default": ["a,b"]`),
			upgrade.Diff{{Kind: upgrade.Default, Pass: "p", Option: "o", Old: "a,b", New: `"a,b"`}},
		},
		"scalar becomes a list": {
			option(`"type": "int8", "default": 1`), option(`"type": "int8", "list": true, "default": [1]`),
			upgrade.Diff{{Kind: upgrade.Type, Pass: "p", Option: "o", Old: "int8", New: "list<int8>"}},
		},
		"a rename loses a mark": {
			`{"name": "link-libs", "options": [{"name": "o", "type": "string", "file": true}]}`,
			`{"name": "link-lib", "options": [{"name": "o", "type": "string"}]}`,
			upgrade.Diff{
				{Kind: upgrade.Added, Pass: "link-lib", Old: "link-libs"},
				{Kind: upgrade.Removed, Pass: "link-libs", New: "link-lib"},
				{Kind: upgrade.Mark, Pass: "link-libs", Option: "o", Old: "file"},
			},
		},
		"one new name serves one old name": {
			`{"name": "a-b-c"}, {"name": "a-b-c-d-e"}`, `{"name": "a-b-c-d"}`,
			upgrade.Diff{
				{Kind: upgrade.Removed, Pass: "a-b-c"},
				{Kind: upgrade.Added, Pass: "a-b-c-d", Old: "a-b-c-d-e"},
				{Kind: upgrade.Removed, Pass: "a-b-c-d-e", New: "a-b-c-d"},
			},
		},
	} {
		if got := upgrade.Compare(table(c.before), table(c.after)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
