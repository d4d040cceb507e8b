package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/catalog/upgrade"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
)

func (a *app) catalogDiffCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List what changed between two releases",
		Long: `List the passes and options that were removed or added between two catalogs, what takes
their place, and changed defaults, types, anchors and marks. It exits with 0 whatever it finds.

To see only what affects your files, use "pipeopt check --from OLD".`,
		Example: `  pipeopt catalog diff mlir-19 mlir-22
  pipeopt catalog diff mlir-22 my-opt.json --json`,
		Args: console.Takes(2, "two catalogs, the older first"),
		RunE: func(_ *cobra.Command, args []string) error {
			d, err := compareCatalogs(args[0], args[1], all)
			if err != nil {
				return err
			}
			if asJSON {
				return console.WriteJSON(a.Stdout, d)
			}
			d.write(a.Stdout)
			return nil
		},
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "show the test-* entries too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	commands.ArgumentsAre(cmd, commands.Catalogs)
	return cmd
}

// catalogDiff is the result of `pipeopt catalog diff`.
type catalogDiff struct {
	Old     string           `json:"old"` // the tool's version
	New     string           `json:"new"`
	Changes []upgrade.Change `json:"changes"`
	Hidden  int              `json:"hidden"` // changes of test-* entries that are left out
}

func compareCatalogs(oldName, newName string, all bool) (*catalogDiff, error) {
	from, err := builtin.Load(oldName)
	if err != nil {
		return nil, err
	}
	to, err := builtin.Load(newName)
	if err != nil {
		return nil, err
	}
	d := &catalogDiff{Old: from.ToolVersion(), New: to.ToolVersion(), Changes: []upgrade.Change{}}
	for _, c := range upgrade.Compare(model.TableOf(from), model.TableOf(to)) {
		if all || !strings.HasPrefix(c.Pass, "test-") {
			d.Changes = append(d.Changes, c)
		} else {
			d.Hidden++
		}
	}
	return d, nil
}

func (d *catalogDiff) write(out *console.Stream) {
	out.Printf("%s → %s\n", printable.Line(d.Old), printable.Line(d.New))
	// What can break a pipeline comes first.
	for _, section := range []struct {
		heading  string
		kind     upgrade.Kind
		ofOption bool
	}{
		{"Removed passes", upgrade.Removed, false},
		{"Removed options", upgrade.Removed, true},
		{"Passes whose job changed", upgrade.Job, false},
		{"Changed defaults", upgrade.Default, true},
		{"Changed types", upgrade.Type, true},
		{"Changed enum values", upgrade.Values, true},
		{"Changed anchors", upgrade.Anchor, false},
		{"Changed anchors that cannot run the pass", upgrade.Scheduling, false},
		{"Changed between pass and pipeline", upgrade.Role, false},
		{"Changed marks", upgrade.Mark, true},
		{"New passes", upgrade.Added, false},
		{"New options", upgrade.Added, true},
	} {
		var rows []console.Row
		for _, c := range d.Changes {
			if c.Kind == section.kind && (c.Option != "") == section.ofOption {
				rows = append(rows, catalogChangeRow(c))
			}
		}
		if rows != nil {
			out.Printf("\n%s (%d)\n", out.Paint(console.Bold, section.heading), len(rows))
			out.Table("  ", rows)
		}
	}
	if d.Hidden > 0 {
		out.Printf("\nChanges to test-* entries (%d) show with --all.\n", d.Hidden)
	} else if len(d.Changes) == 0 {
		out.Printf("\nNo pass or option differs.\n")
	}
}

func catalogChangeRow(c upgrade.Change) console.Row {
	subject := c.Pass
	if c.Option != "" {
		subject += "{" + c.Option + "}"
	}
	labelled := func(label, text string) string {
		if text == "" {
			return ""
		}
		return label + text
	}
	var detail string
	switch c.Kind {
	case upgrade.Removed:
		detail = cmp.Or(c.Advice, labelled("likely renamed to ", c.New))
	case upgrade.Added:
		detail = labelled("likely renamed from ", c.Old)
		if c.Advice != "" {
			detail = "in place of " + c.Old
		}
	case upgrade.Job:
		detail = c.Advice + "; add " + c.New
	case upgrade.Values:
		detail = strings.Trim(labelled("lost ", c.Old)+"; "+labelled("gained ", c.New), "; ")
	case upgrade.Anchor:
		detail = cmp.Or(c.Old, "anywhere") + " → " + cmp.Or(c.New, "anywhere")
	default:
		detail = cmp.Or(c.Old, "none") + " → " + cmp.Or(c.New, "none")
	}
	return console.Row{Cells: []string{subject, detail}}
}
