package gen

import (
	"bufio"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
)

// CheckReplaceable refuses a file that holds something other than the output of
// [Source]. Comments, such as a licence, may stand above the heading.
func CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if path == "-" || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil // there is nothing to lose, and writing reports what is wrong with the path
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan() && !strings.HasPrefix(lines.Text(), "package "); {
		if strings.TrimPrefix(lines.Text(), "\uFEFF") == heading {
			return nil
		}
	}
	return report.Fail(report.Invalid, "choose another file, or remove it first",
		"%s is not replaced, because `pipeopt catalog gen` did not write it", printable.Quote(path))
}
