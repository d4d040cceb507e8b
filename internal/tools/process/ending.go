package process

import (
	"fmt"
	"os"

	"github.com/pipeopt/pipeopt/internal/base/signals"
)

// How is the way in which a tool ended.
type How int

// The ways to end. The zero value is that of a tool that did not run to an end.
const (
	Exited   How = iota + 1 // by itself, with a status
	Signaled                // by a signal, as in a crash
	Hung                    // it reached the time limit
	Flooded                 // it printed more than is collected
)

// Ending says how a tool ended. Endings can be compared.
type Ending struct {
	How    How
	Status int       // if it exited
	Signal os.Signal // if it was signaled
}

// OK reports whether the tool exited with status 0.
func (e Ending) OK() bool { return e.How == Exited && e.Status == 0 }

// String returns words that can follow "the tool".
func (e Ending) String() string {
	switch e.How {
	case Exited:
		return fmt.Sprintf("ended with status %d", e.Status)
	case Signaled:
		return "died of " + signalName(e.Signal)
	case Hung:
		return "did not end in time"
	case Flooded:
		return "printed too much"
	}
	return "did not run to its end"
}

func endingOf(state *os.ProcessState) Ending {
	if signal := fatalSignal(state); signal != nil {
		return Ending{How: Signaled, Signal: signal}
	}
	return Ending{How: Exited, Status: state.ExitCode()}
}

// Interrupted reports whether the tool died of a signal that asks a program to stop.
func (e Ending) Interrupted() bool { return signals.IsInterrupt(e.Signal) }
