package cli

import (
	"github.com/pipeopt/pipeopt/internal/tools/trace"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// traceJSON is the output of `trace --json`. Passes are numbered from 1.
type traceJSON struct {
	Input    trial.Counts     `json:"input_ops"`
	Passes   []tracedPassJSON `json:"passes"`
	Failure  *failureJSON     `json:"failure,omitempty"`
	Messages string           `json:"messages,omitempty"`
	Notes    []string         `json:"notes,omitempty"`
	Lowering *loweringJSON    `json:"lowering,omitempty"`
}

type tracedPassJSON struct {
	Number    int          `json:"number"`
	Name      string       `json:"name"`
	Text      string       `json:"text"`
	Ran       bool         `json:"ran"`
	Changed   bool         `json:"changed"`
	Failed    bool         `json:"failed"`
	Seconds   *float64     `json:"seconds,omitempty"`
	Ops       int          `json:"ops"`
	Came      trial.Counts `json:"came"`
	Went      trial.Counts `json:"went"`
	Functions []string     `json:"functions"`
	Implied   bool         `json:"implied,omitempty"`
}

type failureJSON struct {
	Number int    `json:"number,omitempty"`
	Name   string `json:"name,omitempty"`
	Ending string `json:"ending"`
}

type loweringJSON struct {
	To         []string       `json:"to"`
	Left       []leftoverJSON `json:"left"`
	Problem    string         `json:"problem,omitempty"`
	Mended     string         `json:"mended,omitempty"`
	MendedLeft trial.Counts   `json:"mended_left,omitempty"`
	Needs      []string       `json:"needs,omitempty"` // of the mended pipeline, if there is one
	Unchecked  []string       `json:"unchecked,omitempty"`
}

type leftoverJSON struct {
	Op        string    `json:"op"`
	Count     int       `json:"count"`
	FromInput bool      `json:"from_input"`
	MadeBy    []rowJSON `json:"made_by"`
	LoweredBy []string  `json:"lowered_by"`
	TooEarly  *rowJSON  `json:"too_early,omitempty"`
}

type rowJSON struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
}

func traceJSONOf(r *trace.Report) traceJSON {
	out := traceJSON{Input: r.Input.Ops, Passes: []tracedPassJSON{}, Messages: r.Messages, Notes: r.Notes}
	for i, pass := range r.Passes {
		row := tracedPassJSON{
			Number: i + 1, Name: pass.Pass.Name, Text: pass.String(),
			Ran: pass.Ran, Changed: pass.Changed, Failed: pass.Failed,
			Ops: pass.After.Ops.Total(), Came: pass.Came(), Went: pass.Went(),
			Functions: append([]string{}, pass.Functions...), Implied: pass.Implied,
		}
		if pass.Timed {
			seconds := pass.Time.Seconds()
			row.Seconds = &seconds
		}
		out.Passes = append(out.Passes, row)
	}
	if r.Failure != nil {
		out.Failure = &failureJSON{Ending: r.Failure.Ending.String()}
		if r.Failure.Pass != nil {
			out.Failure.Number = len(r.Passes)
			out.Failure.Name = r.Failure.Pass.Pass.Name
		}
	}
	if r.Lowering != nil {
		out.Lowering = loweringJSONOf(r)
	}
	return out
}

func loweringJSONOf(r *trace.Report) *loweringJSON {
	rowOf := func(index int) rowJSON { return rowJSON{Number: index + 1, Name: r.Passes[index].Pass.Name} }
	out := &loweringJSON{To: r.Lowering.To, Problem: r.Lowering.Proof.Problem, Left: []leftoverJSON{}, MendedLeft: r.Lowering.MendedLeft}
	proof := r.Lowering.Proof
	if r.Lowering.Mended != nil {
		out.Mended, proof = r.Lowering.Mended.String(), r.Lowering.MendedProof
	}
	out.Needs, out.Unchecked = proof.Needs, proof.Unchecked
	for _, l := range r.Lowering.Left {
		left := leftoverJSON{Op: l.Op, Count: l.Count, FromInput: l.FromInput, MadeBy: []rowJSON{}, LoweredBy: []string{}}
		for _, index := range l.MadeBy {
			left.MadeBy = append(left.MadeBy, rowOf(index))
		}
		for _, step := range l.LoweredBy {
			left.LoweredBy = append(left.LoweredBy, step.String())
		}
		if l.TooEarly != nil {
			early := rowOf(l.TooEarly.Pass)
			left.TooEarly = &early
		}
		out.Left = append(out.Left, left)
	}
	return out
}
