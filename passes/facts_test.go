package passes_test

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// These tests hold the declarations to the fact sheets, which are kept outside the module.

func sheet(t *testing.T, name string) string {
	return string(must(os.ReadFile(testenv.Shared(t, "systems/"+name))))
}

func TestOptionsMatchTheFacts(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(sheet(t, "options.tsv")), "\n")[1:]
	if len(lines) != 143 {
		t.Errorf("the sheet has %d options", len(lines))
	}
	for _, line := range lines {
		want := strings.Split(line, "\t")[:8]
		f := model.TableOf(builtin).Lookup(strings.Replace(want[0], "jitrt", "pipeline", 1)).Lookup(want[1])
		if f == nil {
			t.Errorf("%s lacks %s", want[0], want[1])
			continue
		}
		allowed := strings.Join(f.Enum, "|")
		switch {
		case f.Open:
			allowed += "|*"
		case f.Max != "":
			allowed = f.Min + ".." + f.Max
		case want[4] == "presence" && f.Kind == model.Bool:
			allowed = want[4]
		}
		got := []string{
			want[0], f.Name, f.Type(), must(canon.Value(f, f.Default)), allowed,
			strings.Join(slices.Concat(f.Aliases, f.OldNames), "|"), f.Group, map[bool]string{false: "yes", true: "no"}[f.NoKey],
		}
		if !slices.Equal(got, want) {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

// stepRows returns the anchor, pass and condition of each row of the table under a heading.
func stepRows(text, heading string) [][3]string {
	_, text, _ = strings.Cut(text, "## `"+heading+"`, in order")
	text, _, _ = strings.Cut(text, "\n## ")
	var rows [][3]string
	for _, m := range regexp.MustCompile(`(?m)^\| \d+ \|(.*)\|(.*)\|.*\|(.*)\|$`).FindAllStringSubmatch(text, -1) {
		name := regexp.MustCompile("`(.*?)`|AddTensorflowProducerVersion").FindString(m[2])
		rows = append(rows, [3]string{cmp.Or(strings.TrimSpace(m[1]), "module"), strings.Trim(name, "`"), strings.TrimSpace(m[3])})
	}
	return rows
}

// ourNames are those of what has none upstream.
var ourNames = map[string]string{
	"AddTensorflowProducerVersion": "tf-jitrt-add-producer-version", "addONNXToMLIRPasses": "onnx-to-mlir-stage",
	"addONNXToKrnlPasses": "onnx-to-krnl-stage", "addKrnlToLLVMPasses": "krnl-to-llvm-stage",
}

// expected returns "anchor pass" for each row whose condition holds.
func expected(t *testing.T, text, heading string, holds map[string]bool) []string {
	var steps []string
	for _, row := range stepRows(text, heading) {
		runs := true
		for _, term := range strings.Split(row[2], " and ") {
			name, negated := strings.CutPrefix(term, "not ")
			value, known := holds[name]
			if !known && term != "" {
				t.Fatalf("unknown condition %q", term)
			}
			runs = runs && (term == "" || value != negated)
		}
		if runs && row[1] == "addONNXToZHighPasses" {
			steps = append(steps, expected(t, text, row[1], holds)...)
		} else if runs {
			steps = append(steps, row[0]+" "+cmp.Or(ourNames[row[1]], row[1]))
		}
	}
	return steps
}

// checkExpansions compares each spec with a table. conditions gets the spec's values.
func checkExpansions(t *testing.T, file, heading string, specs []string, conditions func(values map[string]string) map[string]bool) {
	text := sheet(t, file)
	for _, spec := range specs {
		p := must(builtin.Parse(spec))
		node, values := must(model.NodesOf(p))[0], map[string]string{}
		for i, f := range node.Entry.Fields {
			values[f.Name] = node.Values[i].Text
		}
		holds := conditions(values)
		for name, value := range values {
			holds[name] = value == "true"
		}
		var got []string
		for step := range p.Passes() {
			anchor := strings.TrimSuffix(cmp.Or(strings.Join(step.Anchors(), "/"), "module"), ".func")
			got = append(got, anchor+" "+step.Name())
		}
		if want := expected(t, text, heading, holds); !slices.Equal(got, want) {
			t.Fatalf("%s\n got %q\nwant %q", spec, got, want)
		}
	}
}

func TestJitRtExpansionMatchesTheFacts(t *testing.T) {
	checkExpansions(t, "jitrt.md", "CreateTfJitRtPipeline", jitrtSpecs(), func(v map[string]string) map[string]bool {
		return map[string]bool{"ONESHOT": v["one-shot-bufferize"] == "true" || v["vectorize"] == "true"}
	})
}

func TestNNPAExpansionMatchesTheFacts(t *testing.T) {
	checkExpansions(t, "nnpa.md", "addPassesNNPA", nnpaSpecs(), func(v map[string]string) map[string]bool {
		emit := slices.Index(strings.Fields("EmitONNXBasic EmitONNXIR EmitMLIR EmitLLVMIR EmitObj EmitLib EmitJNI"), v["emission-target"])
		stop, stage := v["nnpa-emission-target"], v["profile-ir"]
		if stage == "None" {
			stage = v["instrument-stage"]
		}
		return map[string]bool{
			"E >= EmitONNXIR": emit >= 1, "E >= EmitMLIR": emit >= 2, "E >= EmitLLVMIR": emit >= 3,
			"LOW": emit >= 2 && stop != "EmitZHighIR", "FULL": emit >= 2 && stop == "EmitZNONE",
			"stage = Onnx": stage == "Onnx", "stage = ZHigh": stage == "ZHigh", "stage = ZLow": stage == "ZLow",
			"the compiler's host is big-endian": v["host-byte-order"] == "big",
		}
	})
}
