package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// leading has the commands that stand first in their groups. Cobra would sort them by name.
var leading = []string{"parse", "key", "check", "run", "list", "describe", "trace", "reduce"}

// useOverview makes the program's own help fit one screen. That of a command stays cobra's.
func useOverview(root *cobra.Command) {
	ofCommand := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		if cmd != root {
			return ofCommand(cmd)
		}
		_, err := io.WriteString(cmd.OutOrStderr(), overviewOf(root))
		return err
	})
}

func overviewOf(root *cobra.Command) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage: pipeopt COMMAND [flags]\n%s\n", root.Example)
	rank := func(cmd *cobra.Command) int {
		return slices.Index(append(slices.Clip(leading), cmd.Name()), cmd.Name())
	}
	all := slices.SortedStableFunc(slices.Values(root.Commands()), func(a, b *cobra.Command) int { return rank(a) - rank(b) })
	for _, group := range root.Groups() {
		fmt.Fprintf(&text, "\n%s\n", group.Title)
		for _, cmd := range all {
			if cmd.GroupID == group.ID {
				fmt.Fprintf(&text, "  %-10s%s\n", cmd.Name(), cmd.Short)
			}
		}
	}
	text.WriteString(`
"pipeopt COMMAND --help" has the flags, such as --catalog for another release or tool.
"pipeopt completion --help" sets up a shell, and "pipeopt --version" names this build.
The status is 0 on success, 1 on invalid input and 2 on any other trouble.
`)
	return text.String()
}
