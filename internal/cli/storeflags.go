package cli

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/tools/store"
)

// storeFlags say where the cache is. The variables are not made the flags' defaults,
// because the help would then print a password.
type storeFlags struct{ cmd *cobra.Command }

func (s *storeFlags) bindLocal(cmd *cobra.Command) {
	s.cmd = cmd
	flags := cmd.Flags()
	flags.String("cache-dir", "", "keep the local cache in `DIR` (default $PIPEOPT_CACHE_DIR, else pipeopt/cache in the user's cache folder)")
	flags.String("max-size", "", "keep the local cache below `SIZE`, such as 500M (default $PIPEOPT_MAX_SIZE, else 5G)")
	commands.FlagsTake(cmd, commands.Files, "cache-dir")
}

func (s *storeFlags) bindRemote(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("remote", "", "share results through a redis://, rediss://, http:// or https:// `URL`, or a folder (default $PIPEOPT_REMOTE)")
	flags.Bool("remote-read-only", false, "never write to the remote store (default $PIPEOPT_REMOTE_READ_ONLY)")
	commands.FlagsTake(cmd, commands.Files, "remote")
}

// setting returns a flag's value if it is given, even as empty, and else the variable's.
func (s *storeFlags) setting(name, variable string) string {
	flag := s.cmd.Flags().Lookup(name)
	switch {
	case flag == nil:
		return ""
	case flag.Changed:
		return flag.Value.String()
	}
	return os.Getenv(variable)
}

func (s *storeFlags) open(onError func(error)) (*store.Store, error) {
	options := store.Options{
		Dir:     s.setting("cache-dir", "PIPEOPT_CACHE_DIR"),
		Remote:  s.setting("remote", "PIPEOPT_REMOTE"),
		OnError: onError,
	}
	var err error
	readOnly := cmp.Or(s.setting("remote-read-only", "PIPEOPT_REMOTE_READ_ONLY"), "false")
	if options.RemoteReadOnly, err = strconv.ParseBool(readOnly); err != nil {
		return nil, fmt.Errorf("PIPEOPT_REMOTE_READ_ONLY takes true, false, 1 or 0, not %s", printable.Quote(readOnly))
	}
	if size := s.setting("max-size", "PIPEOPT_MAX_SIZE"); size != "" {
		if options.MaxSize, err = parseSize(size); err != nil {
			return nil, err
		}
	}
	return store.Open(options)
}

// sizeUnits are the powers of 1024, from the first.
const sizeUnits = "KMGT"

// parseSize reads a number of bytes, such as 4096, 500M, 500MB or 1.5GiB.
func parseSize(text string) (int64, error) {
	number := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), "B"), "I")
	unit := 1.0
	for i, letter := range sizeUnits {
		if rest, found := strings.CutSuffix(number, string(letter)); found {
			number = rest
			unit = float64(int64(1024) << (10 * i))
			break
		}
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size := value * unit
	inRange := size >= 1 && size < 1<<60
	if err != nil || !inRange {
		return 0, fmt.Errorf("the cache's size limit must be above zero, such as 500M or 5G, not %s", printable.Quote(text))
	}
	return int64(size), nil
}

func formatSize(size int64) string {
	if size < 1024 {
		return fmt.Sprintf("%d B", size)
	}
	value := float64(size) / 1024
	unit := 0
	for value >= 1024 && unit < len(sizeUnits)-1 {
		value /= 1024
		unit++
	}
	return fmt.Sprintf("%.1f %ciB", value, sizeUnits[unit])
}
