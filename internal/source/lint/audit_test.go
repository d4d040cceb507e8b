package lint

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// witness asks mlir-opt whether what a warning says is so.
type witness string

func (w witness) says(ir string, args ...string) string {
	cmd := exec.Command(string(w), append([]string{"--mlir-disable-threading"}, args...)...)
	cmd.Stdin = strings.NewReader(ir)
	out, _ := cmd.CombinedOutput() // a refusal is an answer too
	return string(out)
}

// dump runs no pass, as its input is no module.
func (w witness) dump(args ...string) string {
	out := w.says(`"zz.zz"() : () -> ()`, append([]string{"--dump-pass-pipeline", "--allow-unregistered-dialect", "--no-implicit-module"}, args...)...)
	dump, _, _ := strings.Cut(out, "\n)")
	return dump
}

const function = "func.func @f() { return }"

// confirms tells whether the tool bears out a warning about the text marked in args.
func (w witness) confirms(code, option, marked, message string, args []string) bool {
	switch code {
	case report.UnknownAnchor:
		return strings.Contains(w.says(`"`+marked+`"() : () -> ()`), "unregistered")
	case report.RepeatedAnchor:
		probe := "--pass-pipeline=" + marked + "(" + marked + "(print-ir{label=reached}))"
		return !strings.Contains(w.says("module {"+function+"}", probe), "reached") &&
			strings.Contains(w.says("module { module {"+function+"} }", probe), "reached")
	case report.OuterAnchor:
		return strings.Contains(w.says(function, args...), "can't run '"+marked+"' pass manager")
	case report.Unschedulable:
		return strings.Contains(w.says(function, args...), "unable to schedule")
	case report.RepeatedOption: // an earlier value counts for nothing, and this one for something
		earlier := regexp.MustCompile(`\b` + regexp.QuoteMeta(option) + `=[^ }]*`).FindString(args[0])
		without := func(text string) string { return w.dump(strings.Replace(args[0], text, "", 1)) }
		return earlier != marked && without(earlier) == w.dump(args...) && without(marked) != w.dump(args...)
	case report.CommaInValue: // the tool would put a list in braces
		_, value, _ := strings.Cut(message, "is all of ")
		return value != "" && strings.Contains(w.dump(args...), option+"="+strings.Trim(value, "`"))
	}
	return false
}

// TestWarningsAreTrue has the real tool confirm each warning on a pipeline that it accepts.
func TestWarningsAreTrue(t *testing.T) {
	w := witness(testenv.Tool(t, "mlir-opt-22"))
	confirmed := map[string]int{}
	for _, row := range corpus(t, "judged", "flags") {
		if !row.OK {
			continue
		}
		line := row.runLine("mlir-opt")
		r := record(Config{})
		r.Stream("a.mlir", strings.NewReader(line))
		for _, d := range r.diagnostics {
			if d.Severity == diag.SeverityWarning && w.confirms(d.Code, d.Option, line[d.Start.Offset:d.End.Offset], d.Message, row.Args) {
				confirmed[d.Code]++
			} else {
				t.Errorf("the tool does not confirm %v\nin %.300s", d, line)
			}
		}
	}
	if t.Log(confirmed); len(confirmed) == 0 {
		t.Error("there was no warning to judge")
	}

	// The witness must be able to say no.
	fine := []string{"--pass-pipeline=builtin.module(nvvm-attach-target{l=a, l=b})"}
	for _, c := range [][2]string{
		{report.UnknownAnchor, "func.func"}, {report.RepeatedAnchor, "any"}, {report.OuterAnchor, "builtin.module"},
		{report.Unschedulable, ""}, {report.RepeatedOption, "l=b"}, {report.CommaInValue, ","},
	} {
		if w.confirms(c[0], "l", c[1], "is all of `a,`", fine) {
			t.Errorf("the tool confirms a false %s", c[0])
		}
	}
}
