package results

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Behaviour is what a program printed and returned.
type Behaviour struct {
	Ending  trial.Ending
	Printed string // without addresses
}

// These patterns, for Go and for sed -E, match what a comparison leaves out. A checksum can look
// like an address, so the second is only for a program in which such a number varies by itself.
const (
	memrefAddress = "base@ = 0x[0-9a-fA-F]+"
	anyAddress    = "0x[0-9a-fA-F]{6,}"
)

var token = lazy.Regexp(`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\S`)

// Difference returns the first way in which two behaviours differ, or "". Numbers that are not
// both integers may differ by the tolerance, as a share of the larger one or of 1.
func Difference(want, got Behaviour, tolerance float64) string {
	if want.Ending != got.Ending {
		return "without the passes it " + want.Ending.String() + ", and with them it " + got.Ending.String()
	}
	a, b := strings.Split(want.Printed, "\n"), strings.Split(got.Printed, "\n")
	isClose := func(x, y string) bool {
		u, uErr := strconv.ParseFloat(x, 64)
		v, vErr := strconv.ParseFloat(y, 64)
		return x == y || uErr == nil && vErr == nil && strings.ContainsAny(x+y, ".eE") && math.Abs(u-v) <= tolerance*max(math.Abs(u), math.Abs(v), 1)
	}
	for i := range max(len(a), len(b)) {
		a, b = append(a, ""), append(b, "")
		if a[i] != b[i] && !slices.EqualFunc(token().FindAllString(a[i], -1), token().FindAllString(b[i], -1), isClose) {
			return fmt.Sprintf("line %d is %s without the passes, and %s with them", i+1, printable.Quote(a[i]), printable.Quote(b[i]))
		}
	}
	return ""
}
