package instrument

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Record implements trial.Recorder.
func (t opt) Record(ctx context.Context, c trial.Case, starts func(index int)) ([]trial.Stage, trial.Outcome, error) {
	steps := c.Pipeline.Steps()
	names := slices.Clone(impliedPasses)
	for _, step := range steps {
		names = append(names, step.Pass.Name)
		if text := step.Pass.Head(); strings.Contains(text, lowAnalysis) || strings.Contains(text, highAnalysis) || strings.HasPrefix(text, "default<") {
			return nil, trial.Outcome{}, nil
		}
	}
	files := optFiles(t.job.NewFile() + ".d")
	defer func() { _ = os.RemoveAll(string(files)) }() // or it goes with the scratch folder
	var log *changeLog
	var outcome trial.Outcome
	var err error
	for _, scope := range scopesFor(c) {
		flags := append([]string{"-print-changed", "-filter-passes=" + strings.Join(names, ",")}, scope...)
		if log, outcome, err = t.watch(ctx, c, flags, files, starts); err != nil {
			return nil, outcome, err
		}
		if log.initial != nil {
			break
		}
	}
	done := log.place / 2
	// If all passes ran and the tool failed, one has broken the IR. Only a run for each shows which.
	if log.initial == nil || log.err != nil || outcome.OK() != (done == len(steps)) || !outcome.OK() && log.place%2 == 0 {
		return nil, outcome, nil
	}
	output, err := trial.Read(outcome.IR)
	if outcome.OK() {
		log.check(string(output))
	}
	return log.stages(c.Pipeline, done, log.usages(files.path("times"))), outcome, err
}

// scopesFor returns the ways to see all that a loop pass does, the best first. Before release 20
// opt can only print the whole module for that, which beyond a small one is slower than a run for each pass.
func scopesFor(c trial.Case) [][]string {
	const smallModule = 16 << 10
	if !slices.ContainsFunc(c.Pipeline.Steps(), func(step passtree.Step) bool { return levelOf(step) == "loop" }) {
		return [][]string{nil}
	}
	scopes := [][]string{{"-print-loop-func-scope"}}
	if input, err := trial.Read(c.Input); err == nil && len(input) <= smallModule {
		scopes = append(scopes, []string{"-print-module-scope"})
	}
	return scopes
}

// optFiles is the folder for what opt reports.
type optFiles string

func (f optFiles) path(name string) string { return filepath.Join(string(f), name) }

// printed returns the printers' files in order. Each name starts with the number of a pass's run.
func (f optFiles) printed() []string {
	entries, _ := os.ReadDir(f.path("printed")) // it is missing if no printer ran
	numberOf := func(entry os.DirEntry) int {
		digits, _, _ := strings.Cut(entry.Name(), "-")
		number, _ := strconv.Atoi(digits)
		return number
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(numberOf(a), numberOf(b)) })
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(f.path("printed"), entry.Name())
	}
	return paths
}

// watch runs the marked pipeline, and then reads its log.
func (t opt) watch(ctx context.Context, c trial.Case, flags []string, files optFiles, starts func(index int)) (*changeLog, trial.Outcome, error) {
	if err := os.MkdirAll(string(files), 0o700); err != nil {
		return nil, trial.Outcome{}, err
	}
	kept, err := os.Create(files.path("log"))
	if err != nil {
		return nil, trial.Outcome{}, err
	}
	defer kept.Close()
	steps := c.Pipeline.Steps()
	marker := newMarker(len(steps))
	at, shown := placeReader{width: marker.width}, time.Time{}
	show := func() {
		if shown = time.Now(); at.missing == 0 && at.place/2 < len(steps) {
			starts(at.place / 2)
		}
	}
	run := runOf(c.With(marker.pipeline(c.Pipeline)))
	run.Flags = append(slices.Clone(flags), "-print-after="+printers, "-ir-dump-directory="+files.path("printed"), // standard error has no buffer
		"-time-trace", "-time-trace-granularity=0", "-time-trace-file="+files.path("times"))
	run.Stderr = unhurried{io.MultiWriter(kept, linesTo(func(line string) {
		// A place changes faster than a terminal can show.
		if _, class, isTitle := titleOf(line); isTitle && at.read(class) && time.Since(shown) > 50*time.Millisecond {
			show()
		}
	}))}
	outcome, err := t.run(ctx, run)
	if show(); err != nil {
		return nil, outcome, err
	}

	log := newChangeLog(steps, files.printed())
	if _, err = kept.Seek(0, io.SeekStart); err == nil {
		_, err = io.Copy(&lineWriter{whole: true, visit: func(line string) error { log.read(line); return nil }}, kept)
	}
	log.endDump()
	return log, outcome, err
}

// usages adds up each row's times from the file of -time-trace, which a crash does not leave.
func (l *changeLog) usages(path string) map[row]trial.Usage {
	type event struct {
		Name, Ph string
		Dur      int64 // in microseconds
	}
	var file struct{ TraceEvents []event }
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &file) // the rows then have no times
	byClass := map[string][]event{}
	for _, e := range file.TraceEvents { // they are in the order in which they ended, as the log is
		if e.Ph == "X" {
			byClass[e.Name] = append(byClass[e.Name], e)
		}
	}
	runs := map[string]int{}
	for _, run := range l.runs {
		runs[run.class]++
	}
	usages, next := map[row]trial.Usage{}, map[string]int{}
	for _, run := range l.runs {
		usage := usages[run.row]
		usage.Ran = true
		if events := byClass[run.class]; len(events) == runs[run.class] {
			usage.Timed, usage.Time = true, usage.Time+time.Duration(events[next[run.class]].Dur)*time.Microsecond
			next[run.class]++
		}
		usages[run.row] = usage
	}
	return usages
}

// stages returns the input, and the rows before the step with the index done.
func (l *changeLog) stages(p passtree.Pipeline, done int, usages map[row]trial.Usage) []trial.Stage {
	a := assembly{changeLog: l, shown: maps.Clone(l.initial), ops: trial.Counts{}}
	input := a.stage(row{place: -1})
	for _, name := range l.names {
		a.count(l.initial[name], +1)
		if attributes, _, _ := strings.Cut(l.initial[name], "\n"); name != outside && attributes != "" && attributes[0] == ';' && strings.Contains(attributes, " optnone") {
			input.Watched.Skipped = append(input.Watched.Skipped, name)
		}
	}
	input.Ops, input.Watched.Prefix = maps.Clone(a.ops), p.First(0)
	stages := []trial.Stage{input}
	steps := p.Steps()
	for n := range min(done+1, len(steps)) {
		prefix := p.First(n + 1)
		for i, name := range impliedPasses {
			if at := (row{2 * n, name}); l.changed[at] && levelOf(steps[n]) == "loop" {
				stage, with := a.stage(at), p.With(withImplied(prefix.Nodes, impliedPasses[:i+1])...)
				upToIt := with.Steps()
				stage.Usage, stage.Watched.Prefix, stage.Watched.Implied = usages[at], with, &upToIt[len(upToIt)-1]
				stages = append(stages, stage)
			}
		}
		if at := (row{place: 2*n + 1}); n < done {
			stage := a.stage(at)
			stage.Usage, stage.Watched.Prefix = usages[at], prefix
			stages = append(stages, stage)
		}
	}
	return stages
}

// assembly puts the functions together for one row after another.
type assembly struct {
	*changeLog
	shown map[string]string // each function after the rows so far
	ops   trial.Counts
}

const laterRun = "; The same function, when this pass ran on it again:\n"

func (a *assembly) stage(at row) trial.Stage {
	var before, after pieces
	watched := &trial.Watched{Changed: a.changed[at]}
	for _, name := range a.names {
		edited := false
		for _, e := range a.edits[name] {
			if e.row != at {
				continue
			}
			switch {
			case !edited:
				before, after = append(before, e.before), append(after, e.after)
			case e.before == after[len(after)-1]:
				after[len(after)-1] = e.after
			default: // another pass has come between, whose work must not show as this one's
				before, after = append(before, laterRun, e.before), append(after, laterRun, e.after)
			}
			a.count(e.before, -1)
			a.count(e.after, +1)
			edited, a.shown[name] = true, e.after
		}
		if !edited {
			before, after = append(before, a.shown[name]), append(after, a.shown[name])
		} else if name != outside {
			watched.Functions = append(watched.Functions, name)
		}
	}
	watched.Before = before
	ops := maps.Clone(a.ops)
	maps.DeleteFunc(ops, func(_ string, n int) bool { return n == 0 })
	return trial.Stage{IR: after, Ops: ops, Watched: watched}
}

func (a *assembly) count(text string, sign int) {
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if name := instructionOf(line); name != "" {
			a.ops[name] += sign
		}
	}
}

// pieces is IR whose texts are shared with other stages.
type pieces []string

// Open implements trial.IR.
func (p pieces) Open() (io.ReadCloser, error) {
	readers := make([]io.Reader, len(p))
	for i, text := range p {
		readers[i] = strings.NewReader(text)
	}
	return io.NopCloser(io.MultiReader(readers...)), nil
}
