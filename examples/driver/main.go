// Driver is a small compiler driver with a cache, made to be copied. It lowers
// linalg on tensors to the LLVM dialect with mlir-opt:
//
//	driver -explain -vectorize -tile-sizes 16,16 testdata/sum.mlir |
//		mlir-runner-22 -e main --entry-point-result=f32
//
// lower.go declares the options and the passes, and job.go keys and compiles.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/pipeline/cache"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

// A command is what the command line asks for.
type command struct {
	input, output string
	spec          string
	flags         config.Source
	tool, toolID  string
	cache         cache.Options
	explain       bool
}

func run(args []string, stdout, stderr io.Writer) int {
	var c command
	set := flag.NewFlagSet("driver [flags] INPUT", flag.ContinueOnError)
	set.SetOutput(stderr)
	set.StringVar(&c.output, "o", "", "Write to this `file`, not to standard output")
	set.StringVar(&c.spec, "spec", "", "Options as `text`, such as 'lower{vectorize unroll=2}'")
	set.StringVar(&c.tool, "tool", "mlir-opt-22", "The `program` that compiles")
	set.StringVar(&c.toolID, "tool-id", "", "A `text` that stands for the tool in the key")
	set.StringVar(&c.cache.Dir, "cache", "", "The cache's `folder`, if not the user's own")
	set.StringVar(&c.cache.Remote, "remote", "", "The `URL` or folder of a cache that machines share")
	set.BoolVar(&c.explain, "explain", false, "Say whether the cache had the output, and if not, what changed")
	c.flags = config.Bind(lower, set)

	switch err := set.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case set.NArg() != 1:
		fmt.Fprintln(stderr, "driver: give one input file, after the flags; -help lists them")
		return 2
	}
	c.input = set.Arg(0)
	if err := c.build(stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "driver:", err)
		return 1
	}
	return 0
}

func (c *command) build(stdout, stderr io.Writer) error {
	o := lower.New()
	loaded, err := config.Load(lower, &o, config.Env("DRIVER_"), config.Spec(c.spec), c.flags)
	for _, warning := range loaded.Warnings {
		fmt.Fprintln(stderr, warning)
	}
	if err != nil {
		return err
	}
	j, err := newJob(&o, c.input, c.tool, c.toolID)
	if err != nil {
		return err
	}
	output, err := c.cached(j, stderr)
	if err != nil {
		return err
	}

	if c.output != "" {
		return os.WriteFile(c.output, output, 0o666)
	}
	_, err = stdout.Write(output)
	return err
}

// cached returns the job's output, and compiles only if the cache lacks it.
func (c *command) cached(j *job, stderr io.Writer) ([]byte, error) {
	store, err := cache.Open(c.cache)
	if err != nil {
		return nil, err
	}
	key, err := j.key()
	if err != nil {
		return nil, err
	}
	output, hit, err := store.Do(context.Background(), key, func(context.Context) ([]byte, error) {
		return j.compile(key, stderr)
	})
	if err != nil {
		return nil, err
	}
	changes, err := store.Compare(c.input, key)
	if c.explain && hit {
		fmt.Fprintf(stderr, "hit %x\n", key.Digest())
	} else if c.explain {
		fmt.Fprintf(stderr, "miss %x\n%s\n", key.Digest(), strings.Join(changes, "\n"))
	}
	return output, err
}
