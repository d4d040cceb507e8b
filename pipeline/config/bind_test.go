package config_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/pipeline/config"
)

func TestBindUnderFlagAndPflag(t *testing.T) {
	cases := map[string]string{
		"--fast|--log_all=F|--name|a=b c": `fast=true log_all=false name="a=b c"`,
		"--sizes=1,2|--sizes|3|-n|010":    "count=8 sizes=1,2,3 ?octal",
		"--count=2|-n|3|--count=4":        "count=4",
		"--quick|--words=":                "fast=true words={} ?deprecated",
		"--tile|width=8|--then=cse":       "then=cse tile=width=8",
		"--percent=101|--level=O":         "!out-of-range@<flags>:1:11 !bad-value@<flags>:1:23",
	}
	for name, parse := range map[string]func(*flag.FlagSet, []string) error{
		"flag": (*flag.FlagSet).Parse,
		"pflag": func(set *flag.FlagSet, args []string) error {
			outer := pflag.NewFlagSet("outer", pflag.ContinueOnError)
			outer.AddGoFlagSet(set)
			return outer.Parse(args)
		},
	} {
		t.Run(name, func(t *testing.T) {
			table(t, func(line string) config.Source {
				set := flag.NewFlagSet("tool", flag.ContinueOnError)
				source := config.Bind(all, set)
				if err := parse(set, argv(line)); err != nil {
					t.Fatal(err)
				}
				return source
			}, cases)
		})
	}
}

func TestFlagsThatAreNotGivenOverrideNothing(t *testing.T) {
	source := config.Bind(all, flag.NewFlagSet("tool", flag.ContinueOnError))
	if got := outcome(t, config.Spec("count=2"), source); got != "count=2" {
		t.Errorf("got %s", got)
	}
}

func TestUsage(t *testing.T) {
	var out strings.Builder
	set := flag.NewFlagSet("tool", flag.ContinueOnError)
	set.SetOutput(&out)
	set.String("out", "a.out", "write to `FILE`")
	config.Bind(all, set)
	if err := set.Parse([]string{"-h"}); err == nil {
		t.Fatal("-h did not stop the parse")
	}
	set.PrintDefaults()
	rest := out.String()
	for _, want := range []string{
		"Usage of tool:\n\nFlags:\n  --out FILE\n        write to FILE (default a.out)\n  --fast\n        Go fast (formerly --quick)\n",
		"  --count int\n        (default 1; also -n)\n", "at most 100", "  --level O0|O1|O2\n",
		"\nFlags (debug):\n  --log_all\n        (default true)\n", "  -count value\n    \t (default 1)\n",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in\n%s", want, out.String())
		}
	}
	if strings.Contains(out.String(), "panic") {
		t.Errorf("package flag could not print the defaults:\n%s", out.String())
	}
}
