package identity

import (
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// standaloneIdentity identifies a macOS or Windows executable by its content,
// provided that it links only what comes with the system.
func standaloneIdentity(file *os.File) (string, error) {
	libraries, err := linkedLibraries(file)
	if err != nil {
		return "", err
	}
	for _, library := range libraries {
		if !systemLibrary(library) {
			return "", fmt.Errorf("it links %s, and libraries can be followed on Linux only", printable.Quote(library))
		}
	}
	sum, err := content.Reader(file)
	if err != nil {
		return "", err
	}
	return condense("", []string{sum}), nil
}

func linkedLibraries(file *os.File) ([]string, error) {
	if program, err := macho.NewFile(file); err == nil {
		return program.ImportedLibraries()
	}
	program, err := pe.NewFile(file)
	if err != nil {
		return nil, errors.New("it is neither a Windows executable nor a macOS one for a single architecture")
	}
	symbols, err := program.ImportedSymbols() // pe's ImportedLibraries is always empty
	for i, symbol := range symbols {
		_, symbols[i], _ = strings.Cut(symbol, ":")
	}
	return symbols, err
}

func systemLibrary(name string) bool {
	return hasAnyPrefix(name, "/usr/lib/", "/System/Library/") ||
		hasAnyPrefix(strings.ToLower(name), "kernel32.dll", "msvcrt.dll", "ucrtbase.dll", "api-ms-win-")
}
