package cached

import (
	"fmt"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// Reason is why a command is not cached, as `pipeopt cache stats` counts it.
type Reason string

// The reasons. docs/cache.md lists them.
const (
	UnknownTool    Reason = "unknown-tool"
	NoIdentity     Reason = "no-identity"
	Information    Reason = "information"
	Timing         Reason = "timing"
	Host           Reason = "host"
	SideOutput     Reason = "side-output"
	HiddenInput    Reason = "hidden-input"
	OtherProgram   Reason = "other-program"
	UnusableInput  Reason = "unusable-input"
	UnusableOutput Reason = "unusable-output"
	InputChanged   Reason = "input-changed"
	Unwatched      Reason = "unwatched"
)

// Refusal says why a command cannot be cached soundly.
type Refusal struct {
	Reason Reason
	Detail string // safe to print
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s (%s)", r.Detail, r.Reason) }

func refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{reason, printable.Line(fmt.Sprintf(format, args...))}
}

func quote(text string) string { return printable.Quote(text) }
