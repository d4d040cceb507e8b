//go:build unix

package probe

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func TestAnOptThatHangsGivesNoCatalog(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts opt")
	}
	t.Parallel()
	testenv.Tool(t, "opt-22")
	wrapper := filepath.Join(t.TempDir(), "opt")
	script := "#!/bin/sh\ncase \"$*\" in *-passes=licm*) exec sleep 60;; esac\nexec opt-22 \"$@\"\n"
	if err := os.WriteFile(wrapper, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := Import(context.Background(), wrapper, Config{Timeout: 5 * time.Second})
	if err == nil || !strings.Contains(err.Error(), "did not answer a probe") {
		t.Errorf("got %v", err)
	}
}
