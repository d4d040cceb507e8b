package cli

import (
	"context"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// withToolHelp returns an entry of a built-in catalog with the sentences that the installed
// tool has for it. Without that tool, it returns the entry as it is.
func withToolHelp(ctx context.Context, program string, entry *model.Entry) *model.Entry {
	path, err := process.Find(program)
	if err != nil {
		return entry
	}
	result, err := process.Run(ctx, process.Command{Path: path, Args: []string{"--help"}, Timeout: probe.DefaultTimeout})
	if err != nil {
		return entry
	}
	return probe.WithHelp(entry, string(result.Stdout))
}
