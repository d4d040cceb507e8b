package content_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/content"
)

// ladder makes folders that each have two links to the next, and returns the first.
func ladder(t *testing.T, levels int) string {
	t.Helper()
	root := t.TempDir()
	for level := range levels + 1 {
		dir := filepath.Join(root, strconv.Itoa(level))
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		for _, link := range []string{"a", "b"} {
			if level == levels {
				break
			}
			if err := os.Symlink(filepath.Join("..", strconv.Itoa(level+1)), filepath.Join(dir, link)); err != nil {
				t.Skip(err)
			}
		}
	}
	return filepath.Join(root, "0")
}

func TestLinksToOneFolderAreEachListed(t *testing.T) {
	want, _ := content.Reader(strings.NewReader(`folder "a"
folder "a/a"
folder "a/b"
folder "b"
folder "b/a"
folder "b/b"
`))
	if _, got, err := content.Path(ladder(t, 2)); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestExponentialListingIsRefused(t *testing.T) {
	if _, _, err := content.Path(ladder(t, 30)); err == nil || !strings.Contains(err.Error(), "limit of 500000") {
		t.Errorf("the error is %v", err)
	}
}
