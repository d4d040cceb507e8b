package job

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// Run says how one start differs from the user's command. The zero value is that
// command, with its output thrown away.
type Run struct {
	Pipeline *Pipeline
	Input    string
	Output   string   // the file to write
	Flags    []string // to add, each one word
	Without  []string // names of flags to leave out

	Stderr    io.Writer // nil to collect it
	Timeout   time.Duration
	Backtrace bool // let a crash print its stack, which is slow
	Confined  bool // run in the scratch folder, for passes that the user did not choose

	passFlags []cmdline.Arg // if not nil, the only pass flags to keep
}

// AsText returns r, set to write all of the IR as text that the tool can read back.
func (j *Job) AsText(r Run) Run {
	r.Without = append([]string{
		"disable-output", "thinlto-bc", "emit-bytecode", "emit-bytecode-version", "verify-diagnostics",
		"mlir-elide-elementsattrs-if-larger", "mlir-elide-resource-strings-if-larger",
		"mlir-print-skip-regions", "mlir-pretty-debuginfo",
	}, r.Without...)
	if j.IsLLVM() {
		r.Flags = append([]string{"-S"}, r.Flags...)
	}
	return r
}

func (j *Job) invocation(r Run) *cmdline.Invocation {
	command := j.command
	if r.passFlags != nil {
		command = command.Without(func(arg cmdline.Arg) bool {
			return arg.Role == cmdline.Pass && !slices.Contains(r.passFlags, arg)
		})
	}
	command = command.WithoutFlags(r.Without...).WithFlags(r.Flags...)
	if r.Pipeline != nil {
		command = command.WithPipeline(r.Pipeline.String())
	}
	if r.Input != "" {
		command = command.WithInput(r.Input)
	}
	return command
}

// Run starts the tool, and is safe for concurrent use. It runs in the user's folder,
// since options may name files there. The error is that of [process.Run].
func (j *Job) Run(ctx context.Context, r Run) (process.Result, error) {
	invocation := j.invocation(r)
	if r.Output == "" {
		r.Output = j.NewFile()
		defer os.Remove(r.Output) //nolint:errcheck // the scratch folder goes anyway
	}
	if !invocation.On("disable-output") {
		invocation = invocation.WithOutput(r.Output)
	}

	command := j.Scratch.Confine(process.Command{Path: j.path, Args: invocation.Words, Stderr: r.Stderr, Timeout: r.Timeout})
	if r.Confined {
		command.Args = withAbsolutePlugins(invocation)
	} else {
		command.Dir = ""
	}
	if !r.Backtrace {
		command.Env = append(command.Env, process.NoBacktrace()...)
	}
	if j.piped && r.Input == "" {
		input, err := os.Open(j.input)
		if err != nil {
			return process.Result{}, err
		}
		defer input.Close()
		command.Stdin = input
	}
	j.starts.Add(1)
	return process.Run(ctx, command)
}

// withAbsolutePlugins returns words that also work in another folder.
func withAbsolutePlugins(invocation *cmdline.Invocation) []string {
	words := slices.Clone(invocation.Words)
	for _, arg := range invocation.Args {
		switch arg.Name {
		case "load-pass-plugin", "load-dialect-plugin", "irdl-file":
			path, err := filepath.Abs(arg.Value)
			if _, missing := os.Stat(path); err == nil && missing == nil {
				words[arg.ValueIndex] = words[arg.ValueIndex][:arg.ValueOffset] + path
			}
		}
	}
	return words
}

// CommandLine returns a run as one line for a shell. It writes to standard output.
func (j *Job) CommandLine(r Run) string { return Quote(j.invocation(r).Command()...) }

// Quote joins words for a shell.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		flag, isFlag := cmdline.SplitFlag(word)
		if isFlag && flag.HasValue { // as people write it: only the value in quotes
			quoted[i] = quoteWord(word[:flag.ValueOffset-1]) + "=" + quoteWord(flag.Value)
		} else {
			quoted[i] = quoteWord(word)
		}
	}
	return strings.Join(quoted, " ")
}

func quoteWord(word string) string {
	// This fails only for a NUL byte, which no argument can hold.
	quoted, _ := shell.Quote(word, shell.LangBash)
	return quoted
}

// Each calls do for every index below n, with at most workers calls at a time. After
// an error it starts no more, and returns that error.
func Each(n, workers int, do func(index int) error) error {
	var (
		group sync.WaitGroup
		mu    sync.Mutex
		next  int
		first error
	)
	take := func(previous error) (int, bool) {
		mu.Lock()
		defer mu.Unlock()
		if first == nil {
			first = previous
		}
		next++
		return next - 1, first == nil && next <= n
	}
	for range min(n, workers) {
		group.Add(1)
		go func() {
			defer group.Done()
			index, ok := take(nil)
			for ok {
				index, ok = take(do(index))
			}
		}()
	}
	group.Wait()
	return first
}
