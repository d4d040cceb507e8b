package cli_test

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pipeopt/pipeopt/internal/cli"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func TestNoWarnTakesEveryDocumentedCode(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "diagnostics.md"))
	rows := regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)` \\|").FindAllStringSubmatch(string(page), -1)
	if err != nil || len(rows) == 0 {
		t.Fatalf("no codes: %v", err)
	}
	for _, row := range rows {
		if cli.Run([]string{"fmt", "--no-warn", row[1], "cse"}, nil, io.Discard, io.Discard) != 0 {
			t.Errorf("--no-warn refuses %s; add it to report.Codes", row[1])
		}
	}
}
