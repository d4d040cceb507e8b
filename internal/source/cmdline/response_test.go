package cmdline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestExpand(t *testing.T) {
	dir := folderWith(t, map[string]string{"sub/outer": "a @inner @none @inner", "inner": "'b c'", "sub/inner": "wrong"})
	got, err := cmdline.Expand([]string{"--", "@sub/outer", "x@inner"}, dir)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Words, []string{"--", "a", "b c", "@none", "b c", "x@inner"}) ||
		!slices.Equal(got.From, []int{0, 1, 1, 1, 1, 2}) || !slices.Equal(got.Missing, []string{"none"}) || len(got.Files) != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestExpandRefuses(t *testing.T) {
	files := map[string]string{
		"loop": "@again", "again": "@./loop", "nul": "a\x00", "words": strings.Repeat("a ", cmdline.MaxResponseWords+1),
		"mebibyte": strings.Repeat(" ", 1<<20), "bytes": strings.Repeat("@mebibyte ", 17),
	}
	for level := range 40 {
		files[fmt.Sprint("twice", level)] = fmt.Sprintf("@twice%d @twice%[1]d", level+1)
	}
	dir := folderWith(t, files)
	for name, want := range map[string]string{
		"loop": "includes itself", "nul": "NUL", "sub": "not a regular file",
		"words": "500000 words", "bytes": "16 MiB", "twice0": "1000 response files",
	} {
		if _, err := cmdline.Expand([]string{"@" + name}, dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("@%s: the error is %v, want %q in it", name, err, want)
		}
	}
}
