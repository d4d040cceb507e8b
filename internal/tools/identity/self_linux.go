package identity

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// runningExecutable opens the file that was started, even once it is replaced.
const runningExecutable = "/proc/self/exe"

func selfIdentity() (string, error) {
	executable, err := os.Readlink(runningExecutable)
	if err != nil {
		return "", err
	}
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return "", err
	}
	libraries, err := mappedLibraries(string(maps), executable)
	if err != nil {
		return "", err
	}
	files, err := openMemo().identify(append([]string{runningExecutable}, libraries...))
	if err != nil {
		return "", err
	}
	// Addresses differ from run to run, so the libraries have no order of their
	// own. The order that a user can change is that of LD_PRELOAD.
	digests := digestsOf(files)
	slices.Sort(digests[1:])
	return condense(os.Getenv("LD_PRELOAD"), digests), nil
}

// mappedLibraries returns the files besides the executable that are mapped as code.
func mappedLibraries(maps, executable string) ([]string, error) {
	var libraries []string
	for _, line := range strings.Split(maps, "\n") {
		fields := strings.SplitN(line, " ", 6) // range, permissions, offset, device, inode, path
		if len(fields) < 6 || !strings.Contains(fields[1], "x") {
			continue
		}
		path := strings.TrimLeft(fields[5], " ")
		switch {
		case !strings.HasPrefix(path, "/"), path == executable, slices.Contains(libraries, path):
		case hasAnyPrefix(path, "/memfd:", "/dev/zero", "/SYSV"): // memory, as a JIT compiler maps it
		case strings.HasSuffix(path, " (deleted)"):
			return nil, fmt.Errorf("%s was replaced or removed after it was loaded",
				printable.Line(strings.TrimSuffix(path, " (deleted)")))
		default:
			libraries = append(libraries, path)
		}
	}
	return libraries, nil
}
