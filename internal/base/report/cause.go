package report

import (
	"fmt"
	"reflect"
)

// cause keeps a diagnostic comparable, with == and with go-cmp, whatever error it holds.
type cause struct{ error }

// Cause returns err as the Cause of a diagnostic.
func Cause(err error) error {
	if !reflect.ValueOf(err).Comparable() {
		err = fmt.Errorf("%w", err)
	}
	return cause{err}
}

func (c cause) Unwrap() error { return c.error }

func (c cause) Equal(other cause) bool { return c.Error() == other.Error() }
