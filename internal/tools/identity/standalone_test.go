package identity

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestStandaloneExecutables(t *testing.T) {
	for system, library := range map[string]string{"darwin": "/usr/lib/libSystem.B.dylib", "windows": "kernel32.dll"} {
		t.Run(system, func(t *testing.T) {
			dir := t.TempDir()
			source, path := filepath.Join(dir, "main.go"), filepath.Join(dir, "main.exe")
			if err := os.WriteFile(source, []byte("package main\nfunc main() {}\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			build := exec.Command("go", "build", "-o", path, source)
			build.Env = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=0")
			if out, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			program, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			identify := func(content []byte) (string, error) {
				if err := os.WriteFile(path, content, 0o600); err != nil {
					t.Fatal(err)
				}
				file, err := os.Open(path)
				if err != nil {
					t.Fatal(err)
				}
				defer file.Close()
				return standaloneIdentity(file)
			}

			first, err := identify(program)
			if err != nil {
				t.Fatal(err)
			}
			if second, err := identify(append(program, 0)); err != nil || second == first {
				t.Errorf("another build: got %s (%v), want another identity", second, err)
			}
			own := "own" + library[3:]
			_, err = identify(bytes.ReplaceAll(program, []byte(library), []byte(own)))
			if err == nil || !strings.Contains(err.Error(), own) {
				t.Errorf("linked with %s: got %v", own, err)
			}
			if _, err := identify([]byte("text")); err == nil {
				t.Error("a text file has an identity")
			}
		})
	}
}
