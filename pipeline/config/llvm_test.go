package config_test

import (
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

func TestLLVMFlags(t *testing.T) {
	table(t, func(line string) config.Source { return config.LLVM{ValueFlags: []string{"level"}}.Flags(argv(line)) }, map[string]string{
		"-fast|in|--count|-010|--|-O1":     "count=-8 fast=true ?octal [in -O1]",
		"--fast=|--log_all=False":          "fast=true log_all=false ?empty-value",
		"-O1|--O2|-count=2|-count=0b11":    "count=3 level=O2",
		"-words=a,,b,|-words|a":            `words=a,"",b,"",a`,
		"--name|@file":                     "name=@file",
		"--nofast|--log-all|--size_limit":  "!unknown-option@<flags>:1:1 !unknown-option@<flags>:1:10 !unknown-option@<flags>:1:20",
		"--fast=yes|--count=+1|--level=o1": "!bad-value@<flags>:1:8 !bad-value@<flags>:1:20 !bad-value@<flags>:1:31",
		"-O1=1":                            "!bad-value@<flags>:1:5",
		"--flagfile=f":                     "!unknown-option@<flags>:1:1",
		"@file":                            "!bad-flag@<flags>:1:1",
	})
}

func TestLLVMLists(t *testing.T) {
	args := argv("-words=a,b|-words=")
	for want, dialect := range map[string]config.LLVM{"a|b|": {}, "a,b|": {Unsplit: []string{"words"}}} {
		if options, _, _ := load(t, dialect.Flags(args)); strings.Join(options.Words.Get(), "|") != want {
			t.Errorf("%v gives %q, want %s", dialect, options.Words.Get(), want)
		}
	}
}

func TestLLVMFlagsInAVariable(t *testing.T) {
	table(t, func(line string) config.Source {
		t.Setenv("T_FLAGS", line)
		return config.LLVM{}.EnvFlags("T_FLAGS")
	}, map[string]string{
		"":                              "",
		" -fast\n\t-name 'a b'\\ \"c\"": `fast=true name="a b c"`,
		`-count="x"`:                    "!bad-value@$T_FLAGS:1:1",
		`-fast -name='a`:                "!unclosed-bracket@$T_FLAGS:1:7",
	})
	t.Setenv("T_FLAGS", "-count=2 -big=2")
	if got := outcome(t, config.Spec("count=3"), config.LLVM{}.EnvFlags("T_FLAGS"), config.LLVM{}.EnvFlags("T_UNSET")); got != "big=2 count=3 ?overridden" {
		t.Errorf("got %s", got)
	}
}

func TestUnsuitableLLVMIsRefused(t *testing.T) {
	for _, dialect := range []config.LLVM{
		{ValueFlags: []string{"count"}}, {ValueFlags: []string{"level", "level"}}, {Unsplit: []string{"name"}}, {Unsplit: []string{"absent"}},
	} {
		options := all.New()
		if _, err := config.Load(all, &options, dialect.Flags(nil)); err == nil || !strings.Contains(err.Error(), "bad-config") {
			t.Errorf("%v gives %v", dialect, err)
		}
	}
}

// TestLLVMFlagsAgreeWithOpt gives flags to LLVM's opt, which prints what it made of them.
func TestLLVMFlagsAgreeWithOpt(t *testing.T) {
	opt := testenv.Tool(t, "opt-22")
	type flags struct {
		Switch   pipeline.Option[bool]   `opt:"enable-newgvn"`
		Signed   pipeline.Option[int32]  `opt:"inline-threshold" default:"225"`
		Unsigned pipeline.Option[uint32] `opt:"align-all-blocks"`
	}
	def := pipeline.MustDefine[flags](pipeline.Info{Name: "opt"}, nil)
	lines := []string{
		"-enable-newgvn", "--noenable-newgvn", "--enable_newgvn", "---enable-newgvn", "-enable-newgvn|-enable-newgvn=0",
		"-inline-threshold|-5", "-inline-threshold=1|-inline-threshold=2", "-inline-threshold",
	}
	for _, word := range argv("|1|0|true|True|TRUE|tRUE|FALSE|yes|on|2") {
		lines = append(lines, "--enable-newgvn="+word)
	}
	for _, word := range argv("|010|08|0x1f|0X1F|0b11|0o17|-0x10|+1| 1|1 |1_0|2147483647|2147483648|-2147483648") {
		lines = append(lines, "--inline-threshold="+word)
	}
	lines = append(lines, "--align-all-blocks=-1", "--align-all-blocks=4294967295", "--align-all-blocks=4294967296")
	printed := regexp.MustCompile(`(?m)^ +--(?:align-all-blocks|enable-newgvn|inline-threshold) += (\S+)`)
	for _, line := range lines {
		out, refusal := exec.Command(opt, append([]string{"--print-all-options", "--disable-output"}, argv(line)...)...).Output()
		options := def.New()
		if _, err := config.Load(def, &options, config.LLVM{}.Flags(argv(line))); (err == nil) != (refusal == nil) {
			t.Errorf("%q: we say %v, opt says %v", line, err, refusal)
		} else if err == nil {
			var theirs []string
			for _, match := range printed.FindAllSubmatch(out, -1) {
				theirs = append(theirs, string(match[1]))
			}
			ours := strconv.FormatUint(uint64(options.Unsigned.Get()), 10) + map[bool]string{false: " 0 ", true: " 1 "}[options.Switch.Get()] +
				strconv.Itoa(int(options.Signed.Get()))
			if ours != strings.Join(theirs, " ") {
				t.Errorf("%q: we read %s, opt reads %s", line, ours, theirs)
			}
		}
	}
}

func TestLLVMVariableAndArgumentsAreOneCommandLine(t *testing.T) {
	t.Setenv("T_FLAGS", `-sizes=1,2 -count=2 -name "" x`)
	variable := config.LLVM{}.EnvFlags("T_FLAGS")
	flags := config.LLVM{}.Flags(argv("-sizes=3|-count=3"))
	for want, sources := range map[string][]config.Source{
		"count=3 name=x sizes=1,2,3":         {variable, flags},
		"count=3 name=x sizes=3 ?overridden": {variable, config.Spec("sizes=9"), flags},
		"count=2 name=x sizes=4":             {variable, gflags("--sizes=4")},
	} {
		if got := outcome(t, sources...); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
