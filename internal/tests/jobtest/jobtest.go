// Package jobtest opens jobs on real tools for tests.
package jobtest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Tool returns the path of a real tool, and skips a short test.
func Tool(t *testing.T, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("starts real tools")
	}
	return testenv.Tool(t, name)
}

// Open returns the job of a command, which is closed with the test.
func Open(t *testing.T, tool string, args ...string) *job.Job {
	t.Helper()
	j, err := job.Open(context.Background(), append([]string{Tool(t, tool)}, args...), job.Options{Grammar: syntax.GrammarOf(pipeline.Registry{})})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.Close)
	return j
}

// File writes a temporary file, which can be run, and returns its path.
func File(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
