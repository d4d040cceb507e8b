package patch

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func TestUnified(t *testing.T) {
	const gap = "-\n-\n-\n-\n-\n-\n-\n-\n"
	before := "a\n-\nb\n" + gap + "c"
	for after, want := range map[string][]string{
		"A\n-\nB\n" + gap + "C":    {"@@ -1,6 +1,6 @@", "@@ -9,4 +9,4 @@"},
		"A\n-\nB\nB\n" + gap + "C": {"@@ -1,6 +1,7 @@", "@@ -9,4 +10,4 @@"},
	} {
		got := Unified("f", before, after)
		headers := regexp.MustCompile(`@@.*@@`).FindAllString(got, -1)
		if !slices.Equal(headers, want) || !strings.HasSuffix(got, "+C\n\\ No newline at end of file\n") {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestGitAppliesEveryPatch(t *testing.T) {
	git := testenv.Tool(t, "git")
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var lines []string
		for range random.IntN(300) {
			lines = append(lines, strings.Repeat("x", random.IntN(random.IntN(9)+1)))
		}
		return strings.Join(lines, "\n")
	}
	dir := t.TempDir()
	for range 40 {
		before, after := text(), text()
		cmd := exec.Command(git, "apply", "-p0", "--whitespace=nowarn")
		cmd.Dir = dir
		cmd.Stdin = strings.NewReader(strings.Replace(Unified("f", before, after), ".orig", "", 1))
		if err := os.WriteFile(dir+"/f", []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := cmd.CombinedOutput()
		if got, _ := os.ReadFile(dir + "/f"); err != nil || string(got) != after {
			t.Fatalf("%q to %q gives %q: %v\n%s", before, after, got, err, out)
		}
	}
}

func BenchmarkShuffledLines(b *testing.B) {
	lines := make([]string, 50_000)
	for i := range lines {
		lines[i] = fmt.Sprintln(i % 5000)
	}
	before := strings.Join(lines, "")
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	for range b.N {
		Hunks(before, strings.Join(lines, ""))
	}
}
