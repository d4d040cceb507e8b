package cli

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/jsonvalue"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/report"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func (a *app) parseCommand() *cobra.Command {
	var expand, asJSON bool
	cmd := &cobra.Command{
		Use:   "parse SPEC",
		Short: "Show a pipeline's tree, options and key",
		Long:  `Show a pipeline as a tree, with the value of every option, whether it was given, and the key.`,
		Example: `  pipeopt parse 'pipeline<vectorize=true reduction-2d-tile-sizes=4,4>'
  pipeopt parse 'builtin.module(func.func(cse,canonicalize{max-iterations=3}))'
  pipeopt parse --json -f lower.pipeline`,
	}
	cmd.Flags().BoolVar(&expand, "expand", false, "show the passes of each pipeline declared in Go")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return a.specCommand(cmd, func(p *pipeline.Pipeline) error {
		var out parseOutput
		key, err := p.Key()
		out.Key = a.orWarn(key.String(), err)
		out.Canonical = a.orWarn(p.Text())
		if asJSON {
			if out.Steps, err = jsonSteps(p.Steps(), expand); err != nil {
				return err
			}
			return writeJSON(a.stdout, out)
		}
		tree{a.stdout, expand}.top(p.Steps())
		a.stdout.table("", []row{
			{cells: []string{"canonical", orNone(out.Canonical)}},
			{style: bold, cells: []string{"key", orNone(out.Key)}},
		})
		return nil
	})
}

// orWarn returns text, or nil after a warning that says why there is none.
func (a *app) orWarn(text string, err error) *string {
	if err == nil {
		return &text
	}
	why := &diag.Error{Diagnostics: []diag.Diagnostic{{Code: report.NoKey, Message: err.Error()}}}
	errors.As(err, &why)
	for _, d := range why.Diagnostics {
		d.Severity = diag.SeverityWarning
		a.show(d)
	}
	return nil
}

func orNone(text *string) string {
	if text == nil {
		return "none"
	}
	return *text
}

// parseOutput is what --json prints. Programs depend on these fields.
type parseOutput struct {
	Canonical *string    `json:"canonical"`
	Key       *string    `json:"key"`
	Steps     []jsonStep `json:"steps"`
}

type jsonStep struct {
	Name    string          `json:"name"`
	Kind    pipeline.Kind   `json:"kind"`
	Options json.RawMessage `json:"options"`
	Given   []string        `json:"given"`
	Raw     *string         `json:"raw,omitempty"` // the options of what is unknown
	Steps   []jsonStep      `json:"steps"`
}

func jsonSteps(steps []pipeline.Step, expand bool) ([]jsonStep, error) {
	out := make([]jsonStep, len(steps))
	for i, step := range steps {
		n := nodeOf(step)
		s := jsonStep{Name: n.Name, Kind: step.Kind(), Options: json.RawMessage("{}"), Given: []string{}, Steps: []jsonStep{}}
		var err error
		if n.Entry != nil {
			s.Options, err = jsonvalue.Options(n.Entry.Schema, n.Values)
		} else if !n.Anchor || n.Groups != "" {
			s.Raw = &n.Groups
		}
		for j, v := range n.Values {
			if v.Given {
				s.Given = append(s.Given, n.Entry.Fields[j].Name)
			}
		}
		if err == nil && (n.Anchor || expand) {
			s.Steps, err = jsonSteps(step.Steps(), expand)
		}
		if err != nil {
			return nil, err
		}
		out[i] = s
	}
	return out, nil
}

// nodeOf returns the node behind a step of a pipeline, which always has one.
func nodeOf(step pipeline.Step) *model.Node {
	nodes, _ := model.NodesOf(step)
	return nodes[0]
}
