package cli

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// verifyTimeout bounds one run of `check --verify`.
const verifyTimeout = time.Minute

// trier returns how `check --verify` runs a command. It runs no command twice.
func (a *app) trier(ctx context.Context) lint.Trier {
	known := map[string]lint.Tried{}
	return func(command []string) (lint.Tried, error) {
		key := job.Quote(command...)
		if tried, done := known[key]; done {
			return tried, nil
		}
		line := console.NewStatusLine(a.Stderr)
		line.Show(fmt.Sprintf("run %d: %s on %s", len(known)+1, command[0], printable.Line(filepath.Base(command[1]))))
		defer line.Show("")
		tried, err := tryCommand(ctx, command)
		if ctx.Err() != nil {
			return tried, console.Exit(exitInterrupted)
		}
		known[key] = tried
		return tried, err
	}
}

func tryCommand(ctx context.Context, command []string) (lint.Tried, error) {
	j, err := job.OpenAsTyped(command)
	if err != nil {
		return lint.Tried{}, fmt.Errorf("--verify needs the tools of both releases: %w", err)
	}
	defer j.Close()
	outcome, ops, err := instrument.SurveyAsTyped(ctx, j, verifyTimeout)
	switch {
	case err != nil:
		return lint.Tried{}, err
	case !outcome.OK():
		said, _, _ := strings.Cut(trial.Shorten(outcome.Messages), "\n")
		return lint.Tried{Failure: strings.TrimSuffix(outcome.Ending.String()+": "+printable.Line(said), ": ")}, nil
	}
	delete(ops, passtree.ModuleAnchor) // what is left of that dialect is casts
	return lint.Tried{Dialects: slices.Sorted(maps.Keys(ops.ByDialect()))}, nil
}
