package docs

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pages(t *testing.T) []string {
	root := testenv.Root(t)
	found, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(found) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	guides, _ := filepath.Glob(filepath.Join(root, "docs", "guides", "*.md")) // the pattern is well formed
	return append(append(found, guides...), filepath.Join(root, "README.md"))
}

func blocks(page, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

var (
	needsTool = regexp.MustCompile(`\b(mlir-opt-\d+|mlir-runner-\d+|opt-\d+|xxhsum|sha256sum|make|ninja|cmake|lit-22)\b`)
	// A command goes on after a backslash, or to the end of a here-document.
	command = regexp.MustCompile(`(?m)^\$ (.*<<-? ?'?EOF'?.*\n(?s:.*?)^EOF\n|(?:.*\\\n)*.*\n)`)
)

// TestConsoleBlocks runs the commands of each page in one scratch folder. Their
// output must be what the page shows, where "..." stands for any text.
func TestConsoleBlocks(t *testing.T) {
	bash, bin := testenv.Tool(t, "bash"), t.TempDir()
	build := exec.Command("go", "build", "-o", bin, "./cmd/pipeopt")
	build.Dir = testenv.Root(t)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, path := range pages(t) {
		// Two pages with one name would put "#01" into the folder's, which CMake refuses.
		t.Run(filepath.Base(filepath.Dir(path))+"-"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir, cache := t.TempDir(), t.TempDir()
			for _, block := range blocks(read(t, path), "console") {
				outputs := command.Split(block, -1)[1:]
				for i, match := range command.FindAllStringSubmatch(block, -1) {
					for _, tool := range needsTool.FindAllString(match[1], -1) {
						testenv.Tool(t, tool)
					}
					if strings.Contains(match[1], "tablegen") { // as a flag, or in a pipeopt.toml
						testenv.Tool(t, "llvm-tblgen-22")
					}
					cmd := exec.Command(bash, "-c", match[1])
					cmd.Dir = dir
					if strings.HasPrefix(match[1], "go run ") {
						cmd.Dir = build.Dir
					}
					cmd.Env = append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
						"PIPEOPT_CATALOG=", "PIPEOPT_REMOTE=", "PIPEOPT_CACHE_DIR="+cache)
					got, err := cmd.CombinedOutput()
					if !matches(outputs[i], string(got)) {
						t.Errorf("$ %sprints (%v)\n%s\nbut the page has\n%s", match[1], err, got, outputs[i])
					}
				}
			}
		})
	}
}

func matches(pattern, text string) bool {
	quoted := strings.NewReplacer("\n\\.\\.\\.\n", "\n.*", `\.\.\.`, ".*").Replace(regexp.QuoteMeta("\n" + pattern))
	return regexp.MustCompile(`(?s)^` + quoted + `$`).MatchString("\n" + text)
}

// sources returns the module's Go files whose path holds part.
func sources(t *testing.T, part string) string {
	var all strings.Builder
	err := filepath.WalkDir(testenv.Root(t), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && strings.Contains(filepath.ToSlash(path), part) {
			all.WriteString(read(t, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestGoBlocksAreCompiled(t *testing.T) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	code := squeeze(sources(t, ""))
	for _, path := range pages(t) {
		for _, block := range blocks(read(t, path), "go") {
			if !strings.Contains(code, squeeze(block)) {
				t.Errorf("%s: no Go file holds\n%s", filepath.Base(path), block)
			}
		}
	}
}

func TestEveryCodeIsDocumented(t *testing.T) {
	page := read(t, filepath.Join(testenv.Root(t), "docs", "diagnostics.md"))
	codes := regexp.MustCompile(`Code += "([a-z0-9-]+)"`).FindAllStringSubmatch(sources(t, "internal/base/report/"), -1)
	if len(codes) == 0 {
		t.Fatal("no codes")
	}
	for _, code := range codes {
		if !strings.Contains(page, "| `"+code[1]+"` |") {
			t.Errorf("docs/diagnostics.md has no row for %s", code[1])
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	readme := read(t, filepath.Join(testenv.Root(t), "README.md"))
	for _, path := range pages(t) {
		name, _ := filepath.Rel(testenv.Root(t), path)
		if name != "README.md" && !strings.Contains(readme, "("+filepath.ToSlash(name)+")") {
			t.Errorf("the README does not list %s", name)
		}
		prose := regexp.MustCompile("(?s)```.*?```|`.*?`").ReplaceAllString(read(t, path), "")
		for _, link := range regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(prose, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if link[2] != "" && !slices.Contains(sectionsOf(read(t, target)), link[2]) {
				t.Errorf("%s: %s leads to no heading", name, link[0])
			}
		}
	}
}

// sectionsOf returns the names by which links know a page's headings.
func sectionsOf(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		plain := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(plain, " ", "-"))
	}
	return names
}
