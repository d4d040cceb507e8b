package report_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

func TestCodesListsEveryConstant(t *testing.T) {
	files, err := filepath.Glob("codes*.go")
	if err != nil || len(files) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(\w+) +Code += "(.*?)"`).FindAllStringSubmatch(string(source), -1) {
			if !slices.Contains(report.Codes(), match[2]) {
				t.Errorf("add %s to Codes in all.go", match[1])
			}
		}
	}
}
