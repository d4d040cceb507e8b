package cli_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pipeopt/pipeopt/internal/cli"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

func runWith(stdin io.Reader, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = cli.Run(args, stdin, &out, &errs)
	return status, out.String(), errs.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, clean := range []string{
		"// é\nbuiltin.module(\n\tcanonicalize{\n\t\ttop-down=0\n\t\tmax-iterations=3\n\t},\n\n\tcse\n)\n",
		"builtin.module(\n  csee\n)\n",
	} {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		variants := map[string]string{"CRLF": crlf, "BOM": "\ufeff" + clean}
		for name, order := range map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian} {
			var err error
			if variants[name], err = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf); err != nil {
				t.Fatal(err)
			}
		}
		for _, command := range []string{"parse", "key", "fmt"} {
			wantStatus, wantOut, wantErr := runWith(strings.NewReader(clean), command, "-")
			for name, text := range variants {
				if status, out, errs := runWith(strings.NewReader(text), command, "-"); status != wantStatus || out != wantOut || errs != wantErr {
					t.Errorf("%s on %s: status %d\n%s%s", command, name, status, out, errs)
				}
			}
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("cse,", len(p))), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	if status, _, errs := runWith(endless{}, "key", "-"); status != 1 || !strings.Contains(errs, "limit of 1 MiB") {
		t.Errorf("status %d: %s", status, errs)
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	const hostile = "\x1b[2J\a\u009b\u202e\x7f"
	for _, args := range [][]string{
		{"parse", hostile}, {"parse", "nvvm-attach-target{chip=" + hostile + "}"}, {"parse", "cse{" + hostile + "}"},
		{"parse", "--json", "nvvm-attach-target{chip=" + hostile + "}"}, {"parse", "--allow-unknown", "a{" + hostile + "}"},
		{"key", "--explain", "nvvm-attach-target{chip=" + hostile + "}"}, {"key", "-f", hostile}, {"key", "--" + hostile},
		{"key", "--", "--" + hostile}, {"key", "--anchor", hostile, "cse"}, {"key", "--catalog", hostile, "cse"},
		{"describe", hostile}, {"list", hostile}, {hostile}, {"help", hostile},
	} {
		if _, out, errs := runWith(nil, args...); out+errs == "" || strings.ContainsAny(out+errs, "\x1b\a\u009b\u202e\x7f") {
			t.Errorf("%q prints %q", args, out+errs)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestFailedOutputIsTrouble(t *testing.T) {
	var errs strings.Builder
	if status := cli.Run([]string{"key", "cse"}, nil, fullDisk{}, &errs); status != 2 || !strings.Contains(errs.String(), "disk full") {
		t.Errorf("status %d: %s", status, &errs)
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	_, help, _ := runWith(nil, "--help")
	_, listed, _ := strings.Cut(help, "Usage:")
	commands := regexp.MustCompile(`(?m)^  (\w+)  +[A-Z]`).FindAllStringSubmatch(listed, -1)
	if len(commands) < 10 {
		t.Fatalf("too few commands in\n%s", help)
	}
	for _, command := range commands {
		if _, out, _ := runWith(nil, command[1], "--help"); command[1] != "help" && !strings.Contains(out, "Examples:\n") {
			t.Errorf("%s has no examples", command[1])
		}
	}
}

func TestHelpIsOneScreenWithParseAndKeyFirst(t *testing.T) {
	_, help, _ := runWith(nil, "--help")
	if !regexp.MustCompile(`\A(?:.*[^:\n]\n|\n)*.*:\n  parse .*\n  key `).MatchString(help) || strings.Count(help, "\n") > 40 {
		t.Errorf("got\n%s", help)
	}
}

// TestRecordedFlags gives each command each flag that it has ever had, and holds the record
// against the flags that the help lists.
func TestRecordedFlags(t *testing.T) {
	record, err := os.ReadFile(filepath.Join(testenv.Root(t), "testdata", "flags.txt"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.FieldsFunc(string(record), func(r rune) bool { return r == '\r' || r == '\n' })
	helps := map[string]string{}
	for _, line := range lines {
		args := append(strings.Fields(line), "--help") // a flag that lost or gained a value spoils this
		status, help, errs := runWith(nil, args...)
		if status != 0 || !strings.Contains(help, "Usage:") {
			t.Errorf("%s: status %d: %s", line, status, errs)
		}
		command, _, _ := strings.Cut(line, " -")
		helps[command] = help
	}
	for command, help := range helps {
		_, listed, _ := strings.Cut(help, "\nFlags:\n")
		for _, flag := range regexp.MustCompile(`(?m)^  (?:-\w,|   ) (--[\w-]+)`).FindAllStringSubmatch(listed, -1) {
			isIt := func(line string) bool { return strings.HasPrefix(line+" ", command+" "+flag[1]+" ") }
			if flag[1] != "--help" && !slices.ContainsFunc(lines, isIt) {
				t.Errorf("testdata/flags.txt lacks `%s %s`", command, flag[1])
			}
		}
	}
}
