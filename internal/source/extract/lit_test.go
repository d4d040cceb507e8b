package extract

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// TestAgreesWithLit has lit run commands that print their arguments.
func TestAgreesWithLit(t *testing.T) {
	lit := testenv.Tool(t, "lit-22")
	tests := []string{
		`// RUN: show -p='x{"y" z}' "-q=\"a\" b" c\ d a#b 5%% ''`,
		"// RUN: show -p=x(y(z{a=1,2}),w) 2>&1 < /dev/null -b && env X=1 show c",
		"// RUN: show '-p=x,\\  \n// a remark\n// RUN:  y' \\\n// RUN: -z\\\n// RUN:z",
		"# RUN: show a \\\r\n# RUN: b\r\n# END.\r\n# RUN: show c\r\n",
		"// DEFINE: %{o} = x=1\n// DEFINE: %{c} = show \\\n// DEFINE:   -p='a \\\n// DEFINE: %{o}'\n// RUN: %{c} %%{c}\n// REDEFINE: %{o} =\n// RUN: %{c}",
		"// DEFINE: %{a} = %{b}\n// DEFINE: %{b} = 1\n// RUN: show %{a} %{b}",
	}
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	write("show", "#!/bin/sh\nIFS='|'\nprintf '%s\\n' \"show|$*\" >>\"$(dirname \"$0\")/shown\"\n")
	write("lit.cfg", "import lit.formats\nconfig.name = 'a'\nconfig.suffixes = ['.mlir']\nconfig.test_format = lit.formats.ShTest(False)\n")
	var found []string
	for i, test := range tests {
		write(fmt.Sprintf("%d.mlir", i), test+"\n")
		found = append(found, strings.ReplaceAll(sketch(scan(t, test)), "?", ""))
	}
	cmd := exec.Command(lit, "-v", "-j1", "--order=lexical", "--path", dir, dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	shown, err := os.ReadFile(filepath.Join(dir, "shown"))
	if got := strings.Join(found, "\n") + "\n"; err != nil || got != string(shown) {
		t.Errorf("found\n%slit ran\n%s%v", got, shown, err)
	}
}
