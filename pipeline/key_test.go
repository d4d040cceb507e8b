package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Within a group the keys are equal, and between groups they differ.
func TestWhatMattersToAKey(t *testing.T) {
	groups := [][]string{
		{"all", "everything<>", "all{count=8}", "all{dump}", "all{count=1 count=010} // note"},
		{"all{flag count=2}", "all<count=0x2;f=1>", "all{old-flag 'count'={2}}"},
		{"all{maybe=false}"},
		{"all{sizes=}", "all{sizes={}}"},
		{"all{sizes=1,2}", "all{sizes=1 sizes=2}", `all{sizes="1, 2"}`},
		{"all{sizes=2,1}"},
		{"all{sizes=12}"},
		{`all{names={"a,b",c}}`},
		{`all{names=a,b,c}`},
		{`all{names={""}}`, `all{names={{}}}`},
		{`all{names=}`},
		{"all{double=0}"},
		{"all{double=-0}"},
		{"all{single=0.3}", "all{single=0.30000001}"},
		{"all{double=0.3}"},
		{"all{double=0.30000001}"},
		{"all{defines=a=1,b=2}", "all{defines=b=2,a=1}"},
		{"all{then=cse}"},
		{"all{thens=cse}"},
		{"all{thens=cse,cse}"},
		{"all{thens={{cse,cse}}}"},
		{"all,cse"},
		{"cse,all"},
		{"cse", "cse,func.func()"},
		{"builtin.module(cse)"},
		{"any(cse),cse"},
		{"any(cse,cse)", "(cse,cse,)"},
		{"any(cse),any(cse)"},
		{"canonicalize"},
		{"canonicalize{max-iterations=10}"},
		{"mine{a b}", "mine{ a\n b }"},
		{"mine{b a}"},
		{"mine<a b>"},
		{"mine<a;b>"},
		{"mine"},
		{"mine{}"},
		{"func.func(test-options-super-pass{list=a list=b})"},
		{"func.func(test-options-super-pass{list=a,b})"},
		{"func.func(test-options-super-pass{list=b})"},
		{"all{label=\"a\n  option level = \"}"},
	}
	seen := map[pipeline.Key]string{}
	for _, group := range groups {
		key := keyOf(t, group[0])
		if other, taken := seen[key]; taken {
			t.Errorf("%s and %s share a key", other, group[0])
		}
		seen[key] = group[0]
		for _, spec := range group[1:] {
			if keyOf(t, spec) != key {
				t.Errorf("%s and %s have different keys", group[0], spec)
			}
		}
	}
}

func TestDeclarationsEnterTheKey(t *testing.T) {
	type (
		ab struct {
			A number `opt:"a"`
			B number `opt:"b" default:"1"`
		}
		ba struct {
			Y pipeline.Option[int8] `opt:"b" default:"1" help:"Other words"`
			X number                `opt:"a"`
		}
		newDefault struct {
			A number `opt:"a"`
			B number `opt:"b" default:"2"`
		}
	)
	key := func(source pipeline.Source, name string) pipeline.Key {
		return must(must(mustRegistry(source).Parse(name))(t).Key())(t)
	}
	adds := func(e pipeline.Element) pipeline.Source {
		return pipeline.MustDefine(pipeline.Info{Name: "p"}, func(b *pipeline.Builder, _ *ab) { b.Add(e) })
	}
	base := key(pipeline.MustDefine[ab](pipeline.Info{Name: "p"}, nil), "p")
	for what, c := range map[string]struct{ got, want bool }{
		"field order": {base != key(pipeline.MustDefine[ba](pipeline.Info{Name: "p"}, nil), "p"), false},
		"default":     {base != key(pipeline.MustDefine[newDefault](pipeline.Info{Name: "p"}, nil), "p"), true},
		"version":     {base != key(pipeline.MustDefine[ab](pipeline.Info{Name: "p", Version: "2"}, nil), "p"), true},
		"builder":     {key(adds(cse), "p") != key(adds(retired), "p"), true},
		"tool":        {key(mlir.V19(), "cse") != key(mlir.V22(), "cse"), true},
	} {
		if c.got != c.want {
			t.Errorf("%s changes the key: %v, want %v", what, c.got, c.want)
		}
	}
}

func TestTypedRouteEqualsRegistry(t *testing.T) {
	const spec = "pipeline<vectorize=true reduction-2d-tile-sizes=4,4>"
	o := must(jitrt.Pipeline.Parse(spec))(t)
	target := pipeline.Part("target", "avx2")
	if typed, parsed := must(jitrt.Pipeline.Key(&o, target))(t), keyOf(t, spec, target); typed != parsed {
		t.Errorf("typed:\n%sparsed:\n%s", typed.Text(), parsed.Text())
	}
}

func TestHashDoesNotAllocate(t *testing.T) {
	o := must(jitrt.Pipeline.Parse("pipeline<vectorize=true reduction-2d-tile-sizes=4,4>"))(t)
	var err error
	if n := testing.AllocsPerRun(100, func() { _, err = jitrt.Pipeline.Hash(&o) }); n != 0 || err != nil {
		t.Errorf("Hash allocates %v times, with the error %v", n, err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestFilesEnterByContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lib.mlir")
	for _, form := range []string{
		"link{library='%s'}", "link{extra={'','%s'}}", "all{then=link{library='%s'}}",
		"transform-preload-library{transform-library-paths='%s'}",
		"inline{default-pipeline=transform-preload-library{transform-library-paths='%s'}}",
	} {
		_ = os.Remove(path) // absent in the first round
		p := parse(t, fmt.Sprintf(form, path))
		_, err := p.Key()
		wantError(t, err, "there is no key", "cannot be read")
		write(t, path, "one")
		one := must(p.Key())(t)
		write(t, path, "two")
		two := must(p.Key())(t)
		write(t, path, "one")
		if one == two || must(p.Key())(t) != one {
			t.Errorf("%s: the key does not follow the content", form)
		}
	}
	o := link.New()
	o.Library.Set(path)
	before := must(link.Hash(&o))(t)
	if write(t, path, "three"); must(link.Hash(&o))(t) == before {
		t.Error("Hash does not follow the content")
	}
}

func TestNoKeyWhereAStringMayHideInputs(t *testing.T) {
	type options struct {
		Pipeline pipeline.Option[string] `opt:"pipeline,optional"`
	}
	composite := pipeline.MustBind[options](mlir.V22(), "composite-fixed-point-pass")
	path := filepath.Join(t.TempDir(), "lib.mlir")
	write(t, path, "one")
	preload := "transform-preload-library{transform-library-paths='" + path + "'}"
	for _, held := range []string{
		preload + ",canonicalize{top-down\t=true}",
		preload + ",a b(cse)",
		"a b(cse),\n" + preload,
		"inline{default-pipeline={" + preload + ",a b(cse)}}",
	} {
		_, err := parse(t, "composite-fixed-point-pass{pipeline={"+held+"}}").Key()
		wantError(t, err, "there is no key", "may name input files")
		o := composite.New()
		o.Pipeline.Set(held)
		_, err = composite.Hash(&o)
		wantError(t, err, "there is no key", "may name input files")
	}
	if keyOf(t, "inline{default-pipeline={cse,a b(cse)}}") == keyOf(t, "inline{default-pipeline={cse,a c(cse)}}") {
		t.Error("a string with a mistake and no inputs is not keyed by its text")
	}
}

func TestFolderPart(t *testing.T) {
	key := func(files ...string) pipeline.Key {
		dir := t.TempDir()
		for _, file := range files {
			name, content, _ := strings.Cut(file, "=")
			write(t, filepath.Join(dir, name), content)
		}
		return keyOf(t, "cse", pipeline.FilePart("in", dir))
	}
	base := key("a=1", "d/b=2")
	if key("d/b=2", "a=1") != base {
		t.Error("the folder's place or the order of writing matters")
	}
	for _, files := range [][]string{{"a=1", "d/b=3"}, {"a=1", "d/c=2"}, {"a=1", "b=2"}, {"a=1", "d/b=2", "e="}} {
		if key(files...) == base {
			t.Errorf("%q has the same key", files)
		}
	}
}

func TestHost(t *testing.T) {
	for _, spec := range []string{"link{cpu=native}", "link{cpu=x86+host+a}", "all{thens=link{cpu=native}}"} {
		_, err := parse(t, spec).Key(pipeline.Part("target", "x"))
		wantError(t, err, "`cpu` of `link` leaves a choice to the host")
		p := parse(t, spec)
		must(p.Key(pipeline.Part("host", "a")))(t)
		_, err = p.Key()
		wantError(t, err, "leaves a choice to the host")
		if keyOf(t, spec, pipeline.Part("host", "a")) == keyOf(t, spec, pipeline.Part("host", "b")) {
			t.Errorf("%s: the host does not matter", spec)
		}
	}
}

func TestParts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in")
	write(t, path, "data")
	a, b := pipeline.Part("a", "1"), pipeline.Part("b", "2")
	reader := pipeline.ReaderPart("in", strings.NewReader("data"))
	if keyOf(t, "cse", a, b) != keyOf(t, "cse", b, a) {
		t.Error("the order of parts matters")
	}
	reused := parse(t, "cse")
	for _, parts := range [][]pipeline.KeyPart{{a}, nil, {b}} {
		if must(reused.Key(parts...))(t) != keyOf(t, "cse", parts...) {
			t.Error("an earlier key of the pipeline shows in a later one")
		}
	}
	for range 2 {
		if keyOf(t, "cse", reader) != keyOf(t, "cse", pipeline.FilePart("in", path)) {
			t.Error("a reader differs from a file with the same bytes")
		}
	}
	const name = "PIPEOPT_TEST_PART"
	keys := map[pipeline.Key]bool{keyOf(t, "cse"): true, keyOf(t, "cse", pipeline.EnvPart(name)): true}
	for _, value := range []string{"", "unset"} {
		t.Setenv(name, value)
		keys[keyOf(t, "cse", pipeline.EnvPart(name))] = true
		keys[keyOf(t, "cse", pipeline.Part(name, value))] = true
	}
	if len(keys) != 6 {
		t.Errorf("%d distinct keys, want 6", len(keys))
	}
	for want, parts := range map[string][]pipeline.KeyPart{
		"two key parts are named `a`": {a, b, a},
		"has no name":                 {{}},
		"cannot be read":              {pipeline.FilePart("in", path+"x")},
	} {
		_, err := parse(t, "cse").Key(parts...)
		wantError(t, err, want)
	}
}
