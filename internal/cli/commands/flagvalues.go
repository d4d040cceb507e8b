package commands

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
)

// OneValue returns the value of a flag that refuses to be given two different
// ones, where pflag would drop the first in silence.
func OneValue(target *string) pflag.Value { return &oneValue{target: target} }

type oneValue struct {
	target *string
	given  bool
}

func (v *oneValue) Set(text string) error {
	if v.given && text != *v.target {
		return fmt.Errorf("it is already %s, and only one can be given", printable.Quote(*v.target))
	}
	*v.target = text
	v.given = true
	return nil
}

func (v *oneValue) String() string { return *v.target }
func (*oneValue) Type() string     { return "string" }

// noWarnValue is the flag --no-warn.
type noWarnValue struct{ app *App }

func (v noWarnValue) Set(text string) error {
	for _, code := range strings.Split(text, ",") {
		known := v.app.Codes == nil || code == "all" || slices.Contains(v.app.Codes, code)
		if !known && code != "" {
			hint := suggest.Hint(code, v.app.Codes, "a warning ends with its code, in square brackets")
			return errors.New("there is no code " + printable.Quote(code) + "; " + hint)
		}
		v.app.noWarn = append(v.app.noWarn, code)
	}
	return nil
}

func (v noWarnValue) String() string { return strings.Join(v.app.noWarn, ",") }
func (noWarnValue) Type() string     { return "strings" }

// AlsoNamed lets a flag be given by another name, which the help does not list.
func AlsoNamed(cmd *cobra.Command, name, other string) {
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, given string) pflag.NormalizedName {
		if given == other {
			given = name
		}
		return pflag.NormalizedName(given)
	})
}
