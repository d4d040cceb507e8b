package config_test

import (
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

func TestSettings(t *testing.T) {
	table(t, config.Settings, map[string]string{
		"":                            "",
		" name : a:b ,\r\n count:2 ,": "count=2 name=a:b",
		"\ufeffcount:010":             "count=10",
		"count:+3, n:3":               "count=3",
		"count:2, count:3":            "count=3 ?repeated-option",
		"fast:ON, log_all:false":      "fast=true log_all=false",
		"fast:":                       "fast=true ?empty-value",
		"quick:1":                     "fast=true ?deprecated",
		"sizes:1, sizes:2":            "sizes=1,2",
		"words:":                      "words={}",
		"extra:a=1":                   "extra=a=1",
		"tile:width=8, then:cse":      "then=cse tile=width=8",
		`name:"a"`:                    `name=""a"" ?odd-character`,
		" ":                           "!syntax@<settings>:1:1",
		",":                           "!syntax@<settings>:1:1",
		",count:2":                    "!syntax@<settings>:1:1",
		"count:2,,":                   "!syntax@<settings>:1:9",
		"count=2":                     "!syntax@<settings>:1:1",
		"sizes:1,2":                   "!syntax@<settings>:1:9",
		"Count:2, fast:maybe":         "!unknown-option@<settings>:1:1 !bad-value@<settings>:1:15",
		"count:8px":                   "!bad-value@<settings>:1:7",
		"count:0x10":                  "!bad-value@<settings>:1:7",
		"ratio:":                      "!bad-value@<settings>:1:7",
		"then:cs":                     "!unknown-pass@<settings>:1:6",
	})
}

func TestSpec(t *testing.T) {
	table(t, config.Spec, map[string]string{
		"":                               "",
		"all":                            "",
		"fast":                           "fast=true",
		"fast name={a b} sizes=1,2":      `fast=true name="a b" sizes=1,2`,
		"every<fast;count=010>":          "count=8 fast=true ?octal",
		"// why\nall{sizes=1 sizes=2}":   "sizes=1,2",
		"\ufeffall{then=func.func(cse)}": "then=func.func(cse)",
		"other{fast}":                    "!unknown-pass@<spec>:1:1",
		"all{fast},all":                  "!unknown-pass@<spec>:1:1",
		"builtin.module(all)":            "!unknown-pass@<spec>:1:1",
		"all{fast":                       "!unclosed-bracket@<spec>:1:4",
		"count=2,fast":                   "!spacing@<spec>:1:8",
	})
}

func TestEnv(t *testing.T) {
	for assignments, want := range map[string]string{
		"T_SIZE_LIMIT=007|T_LOG_ALL=no": "log_all=false size-limit=7",
		"T_SIZES=1,2|T_EXTRA=a=1,b=":    "extra=a=1,b= sizes=1,2",
		"T_TILES={width=8},{height=1}":  "tiles=width=8,height=1",
		"T_FAST=":                       "fast=true ?empty-value",
		"T_QUICK=1":                     "fast=true ?deprecated",
		"T_N=2|T_COUNT=3":               "count=3 ?repeated-option",
		"T_NAME= a":                     "unprintable ?odd-character",
		"COUNT=2|T_HOME=x":              "",
		"T_SIZE_LIMT=2":                 "?unknown-variable",
		"T_COUNT=":                      "!bad-value@$T_COUNT:1:1",
		"T_SIZES=1,x":                   "!bad-value@$T_SIZES:1:3",
	} {
		t.Run(assignments, func(t *testing.T) {
			for _, assignment := range argv(assignments) {
				name, value, _ := strings.Cut(assignment, "=")
				t.Setenv(name, value)
			}
			if got := outcome(t, config.Env("T_")); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestOverrideWarnsOnlyOfAnotherValue(t *testing.T) {
	t.Setenv("T_COUNT", "2")
	for text, want := range map[string]string{"count:02": "count=2", "count:3": "count=3 ?overridden", "count:x": "!bad-value@<settings>:1:7"} {
		if got := outcome(t, config.Env("T_"), config.Settings(text)); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestVariableOfTwoOptionsIsRefused(t *testing.T) {
	type twins struct {
		Dash       pipeline.Option[int] `opt:"a-b"`
		Underscore pipeline.Option[int] `opt:"a_b"`
	}
	def := pipeline.MustDefine[twins](pipeline.Info{Name: "twins"}, nil)
	options := def.New()
	must(config.Load(def, &options, config.Env("T_")))
	t.Setenv("T_A_B", "1")
	if _, err := config.Load(def, &options, config.Env("T_")); err == nil || !strings.Contains(err.Error(), "both `a-b` and `a_b`") {
		t.Errorf("got %v", err)
	}
}
