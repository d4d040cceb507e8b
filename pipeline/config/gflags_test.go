package config_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline/config"
)

func TestGFlags(t *testing.T) {
	table(t, gflags, map[string]string{
		"-fast|in|--log-all=N|-|--|--count=2": "fast=true log_all=false [in - --count=2]",
		"--name|--fast":                       "name=--fast",
		"--fast|false":                        "fast=true ?spacing [false]",
		"--fast|--nofast|--nolog-all":         "log_all=false",
		"--nolog_all=true":                    "log_all=false ?advice",
		"--fast=YES|--count=2|--count=010":    "count=10 fast=true",
		"--count= +3|--big=0XfF":              "big=255 count=3",
		"--count|-2147483648":                 "count=-2147483648",
		"--quick":                             "fast=true ?deprecated",
		"--extra=a=1|--extra=b=c=d,=1,b=2":    "extra==1,b=c=d ?repeated-option",
		"--extra=a=1, b=2":                    "unprintable ?odd-character",
		"--extra=|--sizes=":                   "",
		"--a|--nob|--undefok=a,b":             "",
		"--a|--b|--undefok=a|--undefok=b":     "!unknown-option@<flags>:1:1",
		"--a|--undefok=a|--undefok=":          "!unknown-option@<flags>:1:1",
		"--no-fast":                           "!unknown-option@<flags>:1:1",
		"--nocount|--Fast|---fast":            "!unknown-option@<flags>:1:1 !unknown-option@<flags>:1:11 !unknown-option@<flags>:1:18",
		"--fast=|--fast=on":                   "!bad-value@<flags>:1:8 !bad-value@<flags>:1:16",
		"--count=|--count=3 |--count=-0x10":   "!bad-value@<flags>:1:9 !bad-value@<flags>:1:18 !bad-value@<flags>:1:29",
		"--count=2147483648|--big=-1":         "!out-of-range@<flags>:1:9 !out-of-range@<flags>:1:26",
		"--fast|--count":                      "!bad-value@<flags>:1:8",
		"--extra=a=1,":                        "!bad-value@<flags>:1:13",
		"--extra=a=1,b":                       "!bad-value@<flags>:1:13",
		"–fast":                               "!bad-flag@<flags>:1:1",
	})
}

func TestFromEnv(t *testing.T) {
	inScratch(t, map[string]string{"f": "--fast"})
	for name, value := range map[string]string{"count": "7", "percent": "x", "flagfile": "f", "log-all": "0", "tryfromenv": "tryfromenv"} {
		t.Setenv("FLAGS_"+name, value)
	}
	table(t, gflags, map[string]string{
		"--fast":                     "fast=true",
		"--count=2|--fromenv=count":  "count=7",
		"--fromenv|count|--count=2":  "count=2",
		"--tryfromenv=big,count":     "count=7",
		"--fromenv=flagfile,log-all": "fast=true log_all=false",
		"--fromenv=big":              "!bad-flag@<flags>:1:11",
		"--tryfromenv=count,other":   "!unknown-option@<flags>:1:20",
		"--fromenv=count,":           "!bad-flag@<flags>:1:17",
		"--fromenv=percent":          "!bad-value@$FLAGS_percent:1:1",
		"--tryfromenv=tryfromenv":    "!cycle@<flags>:1:14",
	})
}

func TestFlagFile(t *testing.T) {
	inScratch(t, map[string]string{"inner": "--count=5\n--sizes=2"})
	table(t, func(text string) config.Source {
		write(t, "f", text)
		return gflags("--percent=1|--big=1|--flagfile=f|--big=0|--percent=0")
	}, map[string]string{
		"\ufeff# note\r\n\r\n \t-fast \r\n--count=2\t\r--big=9": "count=2 fast=true",
		"\xff\xfe-\x00f\x00a\x00s\x00t\x00":                     "fast=true",
		"--sizes=1\n--count=2\n--flagfile=inner,inner \n":       "count=5 sizes=1,2,2",
		"--name=a b=c":               `name="a b=c"`,
		"--name=a # why":             `name="a # why" ?odd-character`,
		"--name='a'":                 `name="'a'" ?odd-character`,
		"--name=a ":                  "unprintable ?odd-character",
		"--other=1\n--undefok=other": "",
		"x t*l\ny\n--fast\n\nz\n--count=2\n--other":   "fast=true ?skipped-section",
		"*/tool\n--fast\n[!t]ool\n--count=2":          "fast=true ?skipped-section",
		"# pipeopt:ignore skipped-section\nz\n--fast": "",
		"[[:alpha:]]ool\n--fast":                      "fast=true",
		"x\ttool\n--fast":                             "?skipped-section",
		"b*l\n--fast":                                 "?skipped-section",
		"--fast\n--other=1":                           "!unknown-option@f:2:1",
		"--count\n--fast":                             "!bad-value@f:1:1",
		"--count 2":                                   "!unknown-option@f:1:1",
		"--count=2 # why":                             "!bad-value@f:1:9",
		"count=2\n--fast":                             "!syntax@f:1:1",
		"\x1b[32m# note\n--fast":                      "!syntax@f:1:1",
		"--fast\n\ufeff# a second file":               "!syntax@f:2:1",
		"--name=“a”":                                  "name=“a” ?odd-character",
		"nofast":                                      "!syntax@f:1:1",
		"--flagfile=absent":                           "!bad-flag@f:1:12",
		"--flagfile=.":                                "!bad-flag@f:1:12",
		"-\x00f\x00":                                  "!encoding@<flags>:1:32",
	})
}

func TestFlagFileOrigin(t *testing.T) {
	inScratch(t, map[string]string{"f": "\n  --nolog_all\n"})
	_, result, _ := load(t, gflags("--flagfile=f"))
	if got, want := result.Origins["log_all"], (config.Origin{Layer: config.LayerFlag, Place: "f:2:3"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCircleOfFlagFiles(t *testing.T) {
	inScratch(t, map[string]string{"a": "--flagfile=b", "b": "--flagfile=./c", "env": "--fromenv=flagfile"})
	if err := os.Link("a", "c"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("FLAGS_flagfile", "env")
	for file, want := range map[string]string{"a": "a -> b -> ./c", "env": "env -> env"} {
		_, _, problems := load(t, gflags("--flagfile="+file))
		if len(problems) != 1 || problems[0].Code != "cycle" || !strings.HasSuffix(problems[0].Message, want) {
			t.Errorf("got %v, want the circle %s", problems, want)
		}
	}
}

func TestFlagFilesThatDoubleAreRefused(t *testing.T) {
	files := map[string]string{"40": ""}
	for i := range 40 {
		files[fmt.Sprint(i)] = fmt.Sprintf("--flagfile=%d,%[1]d", i+1)
	}
	inScratch(t, files)
	if _, _, problems := load(t, gflags("--flagfile=0")); len(problems) != 1 || !strings.Contains(problems[0].Message, "1000 files") {
		t.Errorf("got %v", problems)
	}
}
