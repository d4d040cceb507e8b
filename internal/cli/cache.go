package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/tools/store"
)

func (a *app) cacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cache",
		GroupID: commands.GroupProject,
		Short:   "Show, trim or clear the local cache of run",
		Example: `  pipeopt cache stats
  pipeopt cache trim --max-size 1G`,
		Args: console.Takes(0, "stats, trim or clear"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return console.UsageError(cmd, "give stats, trim or clear")
		},
	}

	var asJSON bool
	stats := storeCommand("stats", "Show the counts since the last clear, and the size", func(s *store.Store) error {
		stats, err := s.Stats()
		if err != nil {
			return err
		}
		if asJSON {
			return console.WriteJSON(a.Stdout, stats)
		}
		a.showStats(stats)
		return nil
	})
	stats.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	trim := storeCommand("trim", "Remove the entries used longest ago, until a tenth of the limit is free", func(s *store.Store) error {
		return a.showRemoved(s.Trim())
	})
	empty := storeCommand("clear", "Remove all entries and counts", func(s *store.Store) error {
		return a.showRemoved(s.Clear())
	})
	cmd.AddCommand(stats, trim, empty)
	return cmd
}

// storeCommand returns a subcommand that works on the local store.
func storeCommand(name, short string, run func(*store.Store) error) *cobra.Command {
	var where storeFlags
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: "  pipeopt cache " + name + " --cache-dir build/cache",
		Args:    console.Takes(0, "no arguments; a folder goes after --cache-dir"),
		RunE: func(*cobra.Command, []string) error {
			s, err := where.open(nil)
			if err != nil {
				return err
			}
			return run(s)
		},
	}
	where.bindLocal(cmd)
	commands.ArgumentsAre(cmd, commands.Words)
	return cmd
}

func (a *app) showRemoved(size int64, err error) error {
	if err == nil {
		a.Stdout.Printf("removed %s\n", formatSize(size))
	}
	return err
}

func (a *app) showStats(s store.Stats) {
	line := func(name string, value any) { a.Stdout.Printf("%-20s %v\n", printable.Line(name), value) }
	unlessZero := func(name string, n int64) {
		if n > 0 {
			line(name, n)
		}
	}
	line("folder", printable.Line(s.Folder))
	line("hits", s.Hits)
	unlessZero("  remote", s.RemoteHits)
	line("misses", s.Misses)
	unlessZero("  failed", s.Failures)
	line("uncacheable", s.Uncacheable)
	for _, reason := range slices.Sorted(maps.Keys(s.Reasons)) {
		line("  "+reason, s.Reasons[reason])
	}
	unlessZero("differences", s.Differences)
	unlessZero("store errors", s.StoreErrors)
	line("entries", s.Entries)
	line("size", fmt.Sprintf("%s of %s", formatSize(s.Bytes), formatSize(s.MaxBytes)))
}
