package cli

import "github.com/pipeopt/pipeopt/internal/tools/tune"

// tunedJSON is the output of `tune --json`.
type tunedJSON struct {
	Pipeline  string       `json:"pipeline"`
	Score     float64      `json:"score"`
	OwnScore  float64      `json:"own_score"`
	Better    bool         `json:"better"`
	Confirmed bool         `json:"confirmed"`
	Exhausted bool         `json:"exhausted"`
	Trials    []trialJSON  `json:"trials"`
	Effects   []effectJSON `json:"effects"`
	Reduce    string       `json:"reduce,omitempty"`
}

type trialJSON struct {
	Number   int               `json:"number"`
	Pipeline string            `json:"pipeline,omitempty"`
	Values   map[string]string `json:"values,omitempty"`
	Result   tune.Fate         `json:"result"`
	Score    *float64          `json:"score,omitempty"`
	Again    []float64         `json:"again,omitempty"`
	SameAs   *int              `json:"same_as,omitempty"`
	Problem  string            `json:"problem,omitempty"`
	Messages string            `json:"messages,omitempty"`
}

type effectJSON struct {
	Name       string  `json:"name"`
	Best       string  `json:"best"`
	BestScore  float64 `json:"best_score"`
	Worst      string  `json:"worst"`
	WorstScore float64 `json:"worst_score"`
}

func tunedJSONOf(r *tune.Result, reduceCommand string) tunedJSON {
	best := r.Best()
	out := tunedJSON{
		Pipeline: best.Text, Score: best.Score(), OwnScore: r.Own().Score(), Better: r.Confirmed && best != r.Own(),
		Confirmed: r.Confirmed, Exhausted: r.Exhausted(), Effects: []effectJSON{}, Reduce: reduceCommand,
	}
	for _, t := range r.Trials {
		entry := trialJSON{Number: t.Number, Pipeline: t.Text, Values: map[string]string{}, Result: t.Fate, Again: t.Again, Problem: t.Problem, Messages: t.Messages}
		for i, value := range t.Values {
			entry.Values[r.Space.Axes[i].Name] = value
		}
		if score := t.Score(); t.HasScore() {
			entry.Score = &score
		}
		if t.SameAs != nil {
			entry.SameAs = &t.SameAs.Number
		}
		out.Trials = append(out.Trials, entry)
	}
	for _, e := range r.Effects() {
		out.Effects = append(out.Effects, effectJSON{e.Axis, e.Best.Value, e.Best.Score, e.Worst.Value, e.Worst.Score})
	}
	return out
}
