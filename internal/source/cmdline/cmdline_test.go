package cmdline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

func words(line string) []string {
	var all []string
	for _, token := range cmdline.Tokenize(line) {
		all = append(all, token.Text)
	}
	return all
}

// read knows two passes and three flags, unless the program's name starts with "new".
func read(line string) *cmdline.Invocation {
	all := words(line)
	tool := cmdline.Tool{Family: cmdline.FamilyOf(all[0]), MayHave: cmdline.Any}
	if !strings.HasPrefix(all[0], "new") {
		tool.IsPass = func(name string) bool { return name == "cse" || name == "tile" }
		tool.Flags = func() map[string]cmdline.Kind {
			return map[string]cmdline.Kind{"I": cmdline.Unsure, "listed": cmdline.Unsure, "lib": cmdline.Prefix}
		}
		tool.MayHave = nil
	}
	return tool.Read(all[0], all[1:])
}

func show(inv *cmdline.Invocation) string {
	roles := []string{"in", "out", "pipeline", "level", "pass", "own", "unknown", "--"}
	var shown []string
	for _, arg := range inv.Args {
		text := roles[arg.Role] + ":" + arg.Name
		if arg.HasValue {
			text += "=" + arg.Value
		}
		if arg.Guessed {
			text += "?"
		}
		if arg.Unfinished {
			text += "!"
		}
		shown = append(shown, text)
	}
	return strings.Join(shown, " ")
}

func TestRead(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{`mlir-opt a.mlir -cse --tile=size=4 -o b`, `in:=a.mlir pass:cse pass:tile=size=4 out:o=b`},
		{`/bin/mlir-opt-22.exe -p x --pass-pipeline y - --o=-`, `pipeline:p=x pipeline:pass-pipeline=y in:=- out:o=-`},
		{`mlir-opt --cse a -- --cse --`, `pass:cse in:=a --: in:=--cse in:=--`},
		{`mlir-opt --split-input-file a --tile=size=4 b=1`, `own:split-input-file in:=a pass:tile=size=4 in:=b=1`},
		{`mlir-opt --output-split-marker "--- next ---" -o --`, `own:output-split-marker=--- next --- out:o=--`},
		{`mlir-opt --cse -o`, `pass:cse out:o!`},
		{`mlir-opt -o= a`, `out:o= in:=a`},
		{`mlir-opt ---cse -ofile`, `unknown:-cse unknown:ofile`},
		{`mlir-opt -Iinc=1 -libm -lib x -Wall`, `own:I=inc=1 own:lib=m own:lib=x unknown:Wall`},
		{`mlir-opt --listed x`, `own:listed in:=x?`},
		{`mlir-opt --listed x y`, `own:listed=x? in:=y`},
		{`mlir-opt --listed -5 --other "-- a"`, `own:listed=-5? unknown:other=-- a?`},
		{`new-opt --target cuda --mine a.mlir`, `own:target=cuda? unknown:mine in:=a.mlir?`},
		{`new-opt --target=cuda -p x --verify-each=0`, `own:target=cuda? pipeline:p=x own:verify-each=0`},
		{`opt-19 -S -O2 -passes gvn a.ll -mtriple x`, `own:S level:O2 pipeline:passes=gvn in:=a.ll own:mtriple=x`},
		{`llc -O3 -O 2 -O=1 -I inc a.ll`, `own:O=3 own:O=2 own:O=1 own:I=inc in:=a.ll`},
		{`mlir-translate --mlir-to-llvmir a -p=x`, `own:mlir-to-llvmir in:=a unknown:p=x`},
		{`driver -p=x --pass-pipeline=y`, `unknown:p=x pipeline:pass-pipeline=y`},
	} {
		inv := read(c.line)
		if got := show(inv); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.line, got, c.want)
		}
		checkPlaces(t, inv)
	}
}

func TestFaults(t *testing.T) {
	for line, want := range map[string]string{
		`mlir-opt a.mlir --cse --tile=size=4 -o b`:     "",
		`mlir-opt a.mlir --cse -o`:                     "`-o` needs a value",
		`mlir-opt a.mlir -p`:                           "`-p` needs a value",
		`mlir-opt a.mlir b.mlir --cse`:                 "`b.mlir` is neither a flag nor the one input",
		`mlir-opt --tile=a=1 b=2`:                      "`b=2` is neither a flag nor the one input",
		`mlir-opt --cse b=2.mlir`:                      "",
		`mlir-opt -- --cse`:                            "`--cse` is neither a flag nor the one input",
		`mlir-opt --cse --tile -p x`:                   "`--cse` cannot be mixed with --pass-pipeline",
		`mlir-opt --mlir-timng -p x`:                   "unknown flag `--mlir-timng`",
		`mlir-opt --load-pass-plugin a.so --mine -p x`: "",
		`new-opt --mine -p x`:                          "",
		`opt -O2 -O2`:                                  "",
		`opt -O1 -O2`:                                  "opt takes only one level, but is given `-O1` and `-O2`",
		`opt -O2 -passes=gvn`:                          "`-O2` cannot be mixed with -passes",
		`opt -O2 -verify-eahc`:                         "unknown flag `-verify-eahc`",
		`llc -O2 -something -passes=x`:                 "",
	} {
		var messages []string
		for _, fault := range read(line).Faults() {
			messages = append(messages, fault.Message)
		}
		if got := strings.Join(messages, "; "); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestEffects(t *testing.T) {
	inv := read(`opt --load a.so -lto-stats-file=s -split-dwarf-output=d -S -my-dot-file=x -passes=gvn -o out`)
	for effect, want := range map[cmdline.Effect]string{
		cmdline.WritesFile:  `opt --load a.so -S -passes=gvn`,
		cmdline.LoadsPlugin: `opt -lto-stats-file=s -split-dwarf-output=d -S -my-dot-file=x -passes=gvn -o out`,
	} {
		if got := strings.Join(inv.WithoutEffects(effect).Command(), " "); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestRebuild(t *testing.T) {
	inv := read(`mlir-opt --cse --listed x -o old --mlir-timing=0 --tile -- a.mlir`)
	for _, c := range []struct {
		got  *cmdline.Invocation
		want string
	}{
		{inv.WithPipeline("p(q)"), `mlir-opt --listed x -o old --mlir-timing=0 --pass-pipeline=p(q) -- a.mlir`},
		{inv.WithInput("@b").WithOutput("-"), `mlir-opt ./@b --cse --listed x --mlir-timing=0 --tile -o=- --`},
		{inv.WithFlags("--mlir-timing").WithoutFlags("listed", "o"), `mlir-opt --cse --tile --mlir-timing -- a.mlir`},
		{read(`opt -O2 a.ll -o`).WithPipeline("gvn"), `opt a.ll -passes=gvn -o`},
	} {
		if got := strings.Join(c.got.Command(), " "); got != c.want {
			t.Errorf("\n got %s\nwant %s", got, c.want)
		}
		checkPlaces(t, c.got)
	}
	if inv.On("mlir-timing") || !inv.WithFlags("--mlir-timing").On("mlir-timing") {
		t.Error("On does not follow the last value")
	}
}

// checkPlaces requires that the arguments cover the words and point into them.
func checkPlaces(t *testing.T, inv *cmdline.Invocation) {
	t.Helper()
	var covered []string
	for _, arg := range inv.Args {
		covered = append(covered, inv.WordsOf(arg)...)
		if !strings.HasPrefix(inv.Words[arg.Index][arg.NameOffset:], arg.Name) || inv.Words[arg.ValueIndex][arg.ValueOffset:] != arg.Value {
			t.Errorf("%+v does not point into %q", arg, inv.Words)
		}
	}
	if !slices.Equal(covered, inv.Words) {
		t.Errorf("the arguments cover %q of %q", covered, inv.Words)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`--listed x -Iy --cse "a b" -o -- -p`)
	f.Add(`--mine -5 --other a.mlir b -- \"`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, program := range []string{"mlir-opt ", "new-opt ", "llc "} {
			inv := read(program + line)
			checkPlaces(t, inv)
			checkPlaces(t, inv.WithPipeline("a").WithInput("b").WithOutput("c"))
		}
	})
}
