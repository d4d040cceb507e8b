package tablegen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// tblgen is an installed llvm-tblgen.
type tblgen struct {
	path     string
	includes []string // the user's
	own      string   // the folder of MLIR's files in the same installation
	timeout  time.Duration
}

// Debian puts the release into the program's name. These are the ones looked for.
const oldestRelease, newestRelease = 16, 40

// maxDump bounds the JSON of one file. That of a large dialect has 30 MiB.
const maxDump = 128 << 20

// findTblgen prefers a program that has MLIR's files beside it, and then the newest.
func findTblgen(config Config) (tblgen, error) {
	names := []string{config.Tblgen}
	if config.Tblgen == "" {
		names = []string{"llvm-tblgen"}
		for release := newestRelease; release >= oldestRelease; release-- {
			names = append(names, fmt.Sprintf("llvm-tblgen-%d", release))
		}
	}
	var found []tblgen
	for _, name := range names {
		path, err := process.Find(name)
		if err != nil {
			continue
		}
		installed, err := filepath.EvalSymlinks(path)
		if err != nil {
			return tblgen{}, err
		}
		own := filepath.Join(filepath.Dir(installed), "..", "include")
		found = append(found, tblgen{path: path, includes: config.Includes, own: own, timeout: config.Timeout})
	}
	if len(found) == 0 {
		return tblgen{}, fmt.Errorf("there is no program %s; install Debian's llvm-22 and libmlir-22-dev, or name one with --tblgen",
			printable.Quote(names[0]))
	}
	best := slices.IndexFunc(found, func(t tblgen) bool { return isRegular(filepath.Join(t.own, passBase)) })
	return found[max(best, 0)], nil
}

// refusal is the error for a file that llvm-tblgen ran on and could not read.
type refusal struct{ reason string }

func (r *refusal) Error() string { return r.reason }

func asRefusal(err error) *refusal {
	var r *refusal
	errors.As(err, &r)
	return r
}

// dump returns the records of a file, and of all that it includes.
func (t tblgen) dump(ctx context.Context, file string, macros ...string) (records, error) {
	args := []string{"--dump-json"}
	for _, macro := range macros {
		args = append(args, "-D"+macro)
	}
	for _, dir := range slices.Concat(t.includes, likelyIncludes(file), []string{t.own}) {
		args = append(args, "-I", absolute(dir))
	}
	result, err := process.Run(ctx, process.Command{
		Path: t.path, Args: append(args, absolute(file)), Env: process.NoBacktrace(), MaxOutput: maxDump, Timeout: t.timeout,
	})
	if err != nil {
		return nil, err
	}
	if !result.OK() {
		return nil, &refusal{"llvm-tblgen " + result.String() + firstError(string(result.Stderr))}
	}
	var all records
	if err := json.Unmarshal(result.Stdout, &all); err != nil {
		return nil, fmt.Errorf("%s does not print TableGen's JSON: %w", t.path, err)
	}
	return all, nil
}

// absolute also keeps a path from being read as a flag or a response file.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return "." + string(filepath.Separator) + path
}

func firstError(stderr string) string {
	if complaints := trial.Complaints(stderr); complaints != nil {
		return ": " + printable.Line(complaints[0])
	}
	return ""
}
