package lint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// A Trier runs a command, program first, and changes no file. Its error is for a trial that
// could not be made, which includes a program that is not installed.
type Trier func(command []string) (Tried, error)

// Tried is what a command came to.
type Tried struct {
	Failure  string   // empty for a success
	Dialects []string // of its output, sorted
}

// toolCommand is a command that an upgrade bears on.
type toolCommand struct {
	from, to string   // the programs of the two releases
	text     string   // as the file has it
	words    []string // nil if its input is not known
}

// verdict is what running a command on both tools has shown.
type verdict struct {
	problem *diag.Diagnostic // nil if the new tool does as the old one did
	advice  string           // what mends the problem, if anything was seen to
}

// amend returns the findings of a command as its verdict, which may be nil, leaves them.
func (v *verdict) amend(found []diag.Diagnostic) []diag.Diagnostic {
	isError := func(d diag.Diagnostic) bool { return d.Severity == diag.SeverityError && d.Edit.IsZero() }
	switch {
	case v == nil:
		return found
	case v.problem == nil: // the work that has moved to other passes is not needed here
		return slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
			return d.Code == report.ChangedJob && !migration.JobIsUnseen(d.Pass)
		})
	case slices.ContainsFunc(found, isError) && v.advice == "": // it would only say the same
		return found
	}
	d := *v.problem
	if v.advice != "" {
		d.Hint = "with --fix, this is mended by " + v.advice
	}
	return append(found, d)
}

// noteCommand numbers a command that an upgrade bears on, and returns its verdict or nil.
func (f *file) noteCommand(inv invocation, t *tool) *verdict {
	if f.config.Try == nil || t.from == nil || t.from.Catalog == nil || t.Catalog == nil {
		return nil
	}
	number := f.commandsSoFar
	f.commandsSoFar++
	if f.trial != nil {
		f.trial.commands = append(f.trial.commands, toolCommand{t.from.Catalog.Program(), t.Catalog.Program(), strings.Join(inv.Words, " "), f.wordsToRun(inv)})
		return nil
	}
	if f.verdicts[number] == nil {
		f.Summary.Unverified++
	} else {
		f.Summary.Verified++
		if tools := t.from.Catalog.Program() + " and " + t.Catalog.Program(); !strings.Contains(f.Summary.VerifiedOn, tools) {
			f.Summary.VerifiedOn = strings.TrimPrefix(f.Summary.VerifiedOn+", or "+tools, ", or ")
		}
	}
	return f.verdicts[number]
}

// wordsToRun returns the arguments of a command with an input that exists, or nil.
// A word that is all one variable is taken to be unset.
func (f *file) wordsToRun(inv invocation) []string {
	dir := filepath.Dir(f.name)
	litPaths := extract.LitPaths(f.name)
	var words, inputs []string
	for _, arg := range inv.Args {
		isVague := arg.Vague || arg.VagueValue
		switch {
		case arg.Role == cmdline.Output || arg.Effects().Has(cmdline.WritesFile):
		case arg.Role == cmdline.Input && isVague && wholeVariable().MatchString(arg.Value):
		case isVague:
			return nil
		case arg.Role == cmdline.Input:
			inputs = append(inputs, arg.Value)
		default:
			for _, word := range inv.WordsOf(arg) {
				words = append(words, litPaths.Replace(word))
			}
		}
	}
	if stdin := inv.item.Stdin; stdin != nil && (inputs == nil || inputs[0] == "-") {
		inputs = []string{stdin.String()}
	}
	if len(inputs) != 1 || inv.item.Elsewhere && !filepath.IsAbs(inputs[0]) && !strings.HasPrefix(inputs[0], "%") {
		return nil
	}
	for _, path := range []string{filepath.Join(dir, inputs[0]), litPaths.Replace(inputs[0])} {
		absolute, _ := filepath.Abs(path) // Stat fails if this does
		if info, err := os.Stat(absolute); err == nil && info.Mode().IsRegular() {
			return append([]string{absolute}, words...)
		}
	}
	return nil
}

var wholeVariable = lazy.Regexp(`^\$\w+$`)

// verification is a file after its commands have been run.
type verification struct {
	Mended                         // by the certain edits, and by the advice that was confirmed
	before, after map[int]*verdict // without that advice, and with it
}

func (v verification) verdicts(isMended bool) map[int]*verdict {
	if isMended {
		return v.after
	}
	return v.before
}

// draft is a file with some advice taken.
type draft struct {
	Mended
	commands []toolCommand
	advice   []*proposal // that is still open
	taken    []string
}

// mostDrafts bounds the search for the advice that mends one command.
const mostDrafts = 32

// verify runs each command of a file on the old tool and, mended, on the new one.
func (c *Checker) verify(in input, r io.ReadSeeker) (verification, error) {
	original := &trial{}
	if _, err := c.wantedEdits(in, r, original); err != nil {
		return verification{}, err
	}
	if !slices.ContainsFunc(original.commands, func(command toolCommand) bool { return command.words != nil }) {
		mended, err := c.mend(in, r)
		return verification{Mended: mended}, err
	}
	content, err := readToMend(r)
	if err != nil {
		return verification{}, err
	}
	v := verifier{Checker: c, in: in, old: make([]*Tried, len(original.commands))}
	for i, command := range original.commands {
		if v.old[i], err = v.tryOld(command); err != nil {
			return verification{}, err
		}
	}
	best, err := v.settle(draft{Mended: Mended{Name: in.name, Before: content, After: content}})
	if err != nil {
		return verification{}, err
	}
	before, err := v.judgeAll(best)
	for i := 0; i < len(v.old) && err == nil; i++ {
		if before[i] != nil && before[i].problem != nil {
			best, before[i].advice, err = v.search(best, i)
		}
	}
	if err != nil {
		return verification{}, err
	}
	after, err := v.judgeAll(best)
	return verification{best.Mended, before, after}, err
}

// verifier is the verification of one file.
type verifier struct {
	*Checker
	in  input
	old []*Tried // for each command; nil if it does not work on the old tool
}

func (v *verifier) try(program string, words []string) (tried Tried, err error) {
	tried, v.stopped = v.config.Try(append([]string{program}, words...))
	return tried, v.stopped
}

// mayStart keeps a catalog file from naming just any program.
func mayStart(program string) bool {
	return program == cmdline.BaseName(program) && cmdline.FamilyOf(program).RunsPasses()
}

func (v *verifier) tryOld(command toolCommand) (*Tried, error) {
	if command.words == nil || command.from == command.to || !mayStart(command.from) || !mayStart(command.to) {
		return nil, nil
	}
	tried, err := v.try(command.from, command.words)
	if err != nil || tried.Failure != "" {
		return nil, err
	}
	return &tried, nil
}

// settle makes the certain edits in a draft, and reads its commands and its advice.
func (v *verifier) settle(d draft) (draft, error) {
	certain, err := v.mend(v.in, bytes.NewReader(d.After))
	if err != nil {
		return d, err
	}
	if certain.Mends != nil {
		d.After, d.Mends = certain.After, slices.Concat(d.Mends, certain.Mends)
	}
	reading := &trial{takesAdvice: true}
	d.advice, err = v.wantedEdits(v.in, bytes.NewReader(d.After), reading)
	slices.SortStableFunc(d.advice, func(a, b *proposal) int { return len(a.Edit.Text) - len(b.Edit.Text) })
	if d.commands = reading.commands; err == nil && len(d.commands) != len(v.old) {
		err = errors.New("an edit has changed the number of its commands")
	}
	return d, err
}

func (v *verifier) judgeAll(d draft) (map[int]*verdict, error) {
	verdicts := map[int]*verdict{}
	for i := range d.commands {
		var err error
		if verdicts[i], err = v.judge(d, i); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// judge returns nil for a command that cannot be verified.
func (v *verifier) judge(d draft, number int) (*verdict, error) {
	old, command := v.old[number], d.commands[number]
	if old == nil || command.words == nil {
		return nil, nil
	}
	now, err := v.try(command.to, command.words)
	if err != nil {
		return nil, err
	}
	if now.Failure != "" {
		problem := failure(report.Span{}, report.NowFails, "this works on "+command.from+", but "+command.to+" "+now.Failure)
		return &verdict{problem: &problem}, nil
	}
	left := slices.DeleteFunc(slices.Clone(now.Dialects), func(dialect string) bool { return slices.Contains(old.Dialects, dialect) })
	if len(left) == 0 {
		return &verdict{}, nil
	}
	problem := warning(report.Span{}, report.NowLeaves, fmt.Sprintf("%s leaves `%s` in the output, and %s does not",
		command.to, printable.Line(strings.Join(left, "`, `")), command.from))
	if slices.Equal(old.Dialects, []string{"llvm"}) { // it was ready to translate, and no longer is
		problem.Severity = diag.SeverityError
	}
	return &verdict{problem: &problem}, nil
}

// search looks for the least advice that mends one command, and harms no other.
func (v *verifier) search(start draft, number int) (best draft, advice string, err error) {
	start.taken = nil
	seen := map[string]bool{}
	for queue := []draft{start}; len(queue) > 0; queue = queue[1:] {
		d := queue[0]
		if mends, err := v.mends(start, d, number); err != nil || mends {
			return d, cmp.Or(strings.Join(d.taken, ", and "), "the edit for another command"), err
		}
		for _, p := range d.advice {
			if !slices.Contains(p.commands, number) || len(seen) == mostDrafts {
				continue
			}
			next := draft{Mended: d.Mended, taken: append(slices.Clip(d.taken), "the advice on `"+p.Pass+"`")}
			next.Mends = append(slices.Clip(d.Mends), p.Diagnostic)
			next.After, err = textfile.Rewrite(d.After, func(text string) (string, error) { return applyEdits(text, next.Mends[len(d.Mends):]) })
			if err != nil || seen[string(next.After)] {
				continue
			}
			seen[string(next.After)] = true
			if next, err = v.settle(next); err != nil {
				return start, "", err
			}
			queue = append(queue, next)
		}
	}
	return start, "", nil
}

// mends reports whether d is confirmed for one command, and for all others that it changes.
func (v *verifier) mends(start, d draft, number int) (bool, error) {
	for i := range d.commands {
		if i != number && d.commands[i].text == start.commands[i].text {
			continue
		}
		if verdict, err := v.judge(d, i); err != nil || verdict == nil || verdict.problem != nil {
			return false, err
		}
	}
	return true, nil
}
