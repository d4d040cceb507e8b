package commands

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// ParseCommand returns `parse`.
func (a *App) ParseCommand() *cobra.Command {
	var expand, asJSON bool
	cmd := &cobra.Command{
		Use:     "parse SPEC",
		GroupID: GroupPipelines,
		Short:   "Show a pipeline's tree, options and key",
		Long:    `Show a pipeline as a tree, with the value of every option, whether it was given, and the key.`,
	}
	cmd.Flags().BoolVar(&expand, "expand", false, "show the passes of each pipeline declared in Go")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return a.specCommand(cmd, func(p *pipeline.Pipeline) error {
		var out parseHead
		key, err := p.Key()
		out.Key = a.orWarn(key.String(), err)
		out.Canonical = a.orWarn(p.Text())
		if asJSON {
			return writeParseJSON(a.Stdout, out, p.Steps(), expand)
		}
		drawTree(a.Stdout, p.Steps(), expand)
		a.Stdout.Table("", []console.Row{
			{Cells: []string{"canonical", orNone(out.Canonical)}},
			{Style: console.Bold, Cells: []string{"key", orNone(out.Key)}},
		})
		return nil
	})
}

// orWarn returns text, or nil after a warning that says why there is none.
func (a *App) orWarn(text string, err error) *string {
	if err == nil {
		return &text
	}
	why := &diag.Error{Diagnostics: []diag.Diagnostic{{Code: report.NoKey, Message: err.Error()}}}
	errors.As(err, &why)
	for _, d := range why.Diagnostics {
		d.Severity = diag.SeverityWarning
		a.Show(d)
	}
	return nil
}

func orNone(text *string) string {
	if text == nil {
		return "none"
	}
	return *text
}

// nodeOf returns the node behind a step of a pipeline, which always has one.
func nodeOf(step pipeline.Step) *model.Node {
	nodes, _ := model.NodesOf(step)
	return nodes[0]
}

// memo holds what has been made of nodes that have no options of their own. A
// large pipeline repeats a few of them.
type memo[T any] map[memoKey]T

type memoKey struct {
	name   string
	entry  *model.Entry
	anchor bool
}

func (m memo[T]) get(n *model.Node, render func() T) T {
	if n.Groups != "" || n.Entry != nil && !n.Entry.SharesDefaults(n.Values) {
		return render()
	}
	key := memoKey{n.Name, n.Entry, n.Anchor}
	made, ok := m[key]
	if !ok {
		made = render()
		m[key] = made
	}
	return made
}
