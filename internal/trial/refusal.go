package trial

import (
	"errors"
)

// Refusal says that the tool did not do what is needed to go on.
type Refusal struct {
	Doing    string // as "print the pipeline"
	Ending   Ending
	Messages string // what it said
}

func (r *Refusal) Error() string {
	return "asked to " + r.Doing + ", " + r.Ending.Sentence()
}

// Refuse returns the error for an outcome that is of no use.
func Refuse(doing string, o Outcome) error {
	return &Refusal{Doing: doing, Ending: o.Ending, Messages: o.Messages}
}

// IsRefusal reports whether err is a [*Refusal].
func IsRefusal(err error) bool {
	var refusal *Refusal
	return errors.As(err, &refusal)
}
