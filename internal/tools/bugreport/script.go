package bugreport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// script writes commands so that they need nothing outside their folder but installed programs.
type script struct {
	folder   *Folder
	copies   map[string]string // from the user's paths to those in the folder
	programs []string
	hasBin   bool
	err      error
}

// maxCopied is the size of the largest file that goes into a folder.
const maxCopied = 256 << 20

func (s *script) header() string {
	header := "#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit 125\n"
	if s.hasBin {
		header += "PATH=$PWD/bin:$PATH # a link there that leads nowhere is passed over\n"
	}
	return header + "for program in " + job.QuoteForScript(s.programs...) + `; do
  command -v "$program" >/dev/null || { echo "$program is not installed" >&2; exit 125; }
done
`
}

func (s *script) body(f Failure) string {
	if f.Reference != nil {
		return s.comparison(f)
	}
	line := s.pipe(f.Pipe)
	if f.Test != "" {
		line += " | " + job.QuoteForScript(job.Shell(s.localText(f.Test))...)
	}
	if f.Hangs > 0 {
		return fmt.Sprintf("timeout %d %s", int(math.Ceil(f.Hangs.Seconds())), job.QuoteForScript("sh", "-c", line))
	}
	return line
}

// comparison returns lines that print both results, and fail if they differ.
func (s *script) comparison(f Failure) string {
	var lines []string
	libraries := ""
	if f.Libraries != nil {
		lines = append(lines, "lib=${MLIR_LIB:-"+s.libraryFolder(f.Pipe[len(f.Pipe)-1][0], f.Libraries[0])+"}")
		for _, library := range f.Libraries {
			libraries += ` --shared-libs="$lib"/` + job.QuoteForScript(filepath.Base(library))
		}
	}
	status := ` echo "status $?";`
	if f.IgnoresStatus {
		status = ""
	}
	for i, pipe := range [][][]string{f.Reference, f.Pipe} {
		lines = append(lines, fmt.Sprintf(`%s=$({ %s%s;%s } | sed -E 's/%s/ADDRESS/g')`,
			[]string{"without", "with"}[i], s.pipe(pipe), libraries, status, f.Addresses))
	}
	return strings.Join(append(lines, `printf 'Without the passes:\n%s\nWith the passes:\n%s\n' "$without" "$with"`, `[ "$without" = "$with" ]`), "\n")
}

// libraryFolder returns shell text for the folder of a library. That goes by the runner where it
// can, so that it is right on other machines too.
func (s *script) libraryFolder(runner, library string) string {
	installed, _ := filepath.EvalSymlinks(runner) // it has been run
	if !isSameFile(library, filepath.Join(filepath.Dir(installed), "..", "lib", filepath.Base(library))) {
		return job.QuoteForScript(filepath.Dir(library))
	}
	return `$(dirname "$(readlink -f "$(command -v ` + job.QuoteForScript(s.program(runner)) + `)")")/../lib`
}

func (s *script) pipe(commands [][]string) string {
	var lines []string
	for _, command := range commands {
		words := append([]string{s.program(command[0])}, command[1:]...)
		if !slices.Contains(s.programs, words[0]) {
			s.programs = append(s.programs, words[0])
		}
		paths := cmdline.Tool{Family: cmdline.FamilyOf(command[0])}.Read(command[0], command[1:]).PossiblePaths()
		replacer := s.copyAll(paths)
		for i := 1; i < len(words); i++ {
			words[i] = replacer.Replace(words[i])
		}
		lines = append(lines, job.QuoteForScript(words...))
	}
	return strings.Join(lines, " | ")
}

// localText returns a shell command with the files that it names copied.
func (s *script) localText(command string) string {
	return s.copyAll(job.PathsInShell(command)).Replace(command)
}

// program returns the name by which the script starts a program. A script is copied, and any
// other program that PATH does not lead to gets a link, as it may need its installation.
func (s *script) program(program string) string {
	name := filepath.Base(program)
	path, err := s.folder.job.Find(program)
	if err != nil {
		return name
	}
	for _, common := range []string{name, name + s.folder.job.VersionSuffix()} {
		if onPath, err := process.Find(common); err == nil && isSameFile(onPath, path) {
			return common
		}
	}
	s.hasBin = true
	link := filepath.Join(s.folder.dir, "bin", name)
	if target, _ := filepath.Abs(link); target == path { // the folder of an earlier run is being reduced
		return name
	}
	_ = os.Remove(link) // if it stays, what follows fails
	if job.IsScript(path) {
		s.copyTo(path, filepath.Join("bin", name))
	} else {
		s.err = cmp.Or(s.err, os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(path, link))
	}
	return name
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a) // nil is the same file as no other
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// copyAll copies those of the paths that are files, and returns what puts the copies in their place.
func (s *script) copyAll(paths []string) *strings.Replacer {
	slices.SortFunc(paths, func(a, b string) int { return len(b) - len(a) }) // one may be a part of another
	var pairs []string
	for _, path := range paths {
		info, err := os.Stat(path)
		isFile := err == nil && info.Mode().IsRegular() && strings.ContainsAny(path, "./") && info.Size() <= maxCopied
		if !isFile || path == s.folder.Input().Path() {
			continue
		}
		if s.copies[path] == "" {
			s.copies[path] = fmt.Sprintf("files/%d-%s", len(s.copies)+1, unfitForName().ReplaceAllString(filepath.Base(path), "_"))
			s.copyTo(path, s.copies[path])
		}
		pairs = append(pairs, path, s.copies[path])
	}
	return strings.NewReplacer(pairs...)
}

var unfitForName = lazy.Regexp(`[^\w.+-]`)

func (s *script) copyTo(from, name string) {
	to := filepath.Join(s.folder.dir, name)
	content, err := os.ReadFile(from)
	s.err = cmp.Or(s.err, err, os.MkdirAll(filepath.Dir(to), 0o777))
	if s.err == nil {
		s.err = os.WriteFile(to, content, 0o777) // a test may be a program
	}
}

// tryElsewhere runs the script in a folder that has only what the script was given.
func (s *script) tryElsewhere(ctx context.Context, hangs time.Duration) (trial.Outcome, error) {
	j := s.folder.job
	elsewhere := j.NewFile() + ".d"
	errs := []error{os.Mkdir(elsewhere, 0o700)}
	for _, name := range []string{s.folder.Input().Path(), "bin", "files"} {
		target, err := filepath.Abs(filepath.Join(s.folder.dir, name))
		errs = append(errs, err, os.Symlink(target, filepath.Join(elsewhere, name)))
	}
	moved := filepath.Join(elsewhere, "reproduce.sh")
	if err := errors.Join(append(errs, trial.Write(trial.File(s.folder.Script), moved))...); err != nil {
		return trial.Outcome{}, nil //nolint:nilerr // without links or a shell, the script is only not confirmed
	}
	const patience = time.Minute
	return trial.Within(ctx, hangs+patience, func(ctx context.Context) (trial.Outcome, error) {
		return j.RunCompanion(ctx, trial.Text(""), "sh", moved)
	})
}
