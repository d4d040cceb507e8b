// Package migration knows what became of the passes, options and operations of
// upstream MLIR from one release to the next.
package migration

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Migration says what became of a pass, an option or a value of upstream MLIR.
type Migration struct {
	Last   int    // the last release that we have seen take the old text
	Pass   string // by its name in the new release, if the option is what changed
	Option string // empty if the pass itself is gone
	Value  string // if not empty, only this value of the option is meant

	// New is the name of the pass or option that takes the place of the old one. With
	// a `=`, it is a whole option that takes the place of the old name and value.
	New string
	// With holds options for the pass New, which `check --verify` tries.
	With string
	Drop bool // the option can simply be left out

	// Certain says that New or Drop gives the same code, as a test with both tools shows.
	// That does not hold where the option Unless is given too.
	Certain bool
	Unless  string

	Advice string // what else there is to say
}

// NewName returns the name of the pass or option in New.
func (m Migration) NewName() string {
	name, _, _ := strings.Cut(m.New, "=")
	return name
}

// Hint says what to do, for people.
func (m Migration) Hint() string {
	var steps []string
	switch {
	case m.Drop:
		steps = append(steps, "remove it")
	case m.New != m.NewName():
		steps = append(steps, "write "+printable.Quote(m.New))
	case m.With != "":
		steps = append(steps, "write `"+m.New+"{"+m.With+"}`")
	case m.New != "" && m.Certain:
		steps = append(steps, "its new name is "+printable.Quote(m.New))
	case m.New != "":
		steps = append(steps, printable.Quote(m.New)+" takes its place")
	}
	if m.Advice != "" {
		steps = append(steps, m.Advice)
	}
	return strings.Join(steps, "; ")
}

// Retired returns what became of a pass, or of an option with that value, which a
// release lacks. The release is 0 if it is not known.
func Retired(pass, option, value string, release int) (Migration, bool) {
	if asBool, problem := (&model.Field{Kind: model.Bool}).ParseScalar(value); problem == nil {
		value = asBool
	}
	for _, m := range migrations {
		matches := m.Pass == pass && m.Option == option && (m.Value == "" || m.Value == value)
		if matches && (release == 0 || release > m.Last) {
			return m, true
		}
	}
	return Migration{}, false
}

// RenamedAnchor returns the new name of an operation, or "".
func RenamedAnchor(name string) string { return renamedAnchors[name] }

// JobChange says that a pass keeps its name, but leaves a part of its work to others.
// Whether that matters depends on the IR, so no mend for it is certain.
type JobChange struct {
	Last int // the last release that we have seen do the work
	Pass string
	Work string // what it no longer does, to follow "no longer"

	// Add lists the passes that do the work now, after Pass or else Before it. There is
	// nothing to add if the pipeline has all of them, or one of Instead.
	Add     []string
	Before  bool
	Instead []string
	// Option, if Add is empty, has the pass do the work itself.
	Option string
	// Unless is an option that shows that the user has made a choice.
	Unless string
	// Unseen says that the dialects of the output do not show whether the work was needed.
	Unseen bool
}

// JobChanges returns those that lie between two releases.
func JobChanges(from, to int) []JobChange {
	return slices.DeleteFunc(slices.Clone(jobChanges), func(c JobChange) bool { return from == 0 || c.Last < from || c.Last >= to })
}

// DefaultCanBeKept reports whether giving an option its old default is known to keep
// the code as it was.
func DefaultCanBeKept(pass, option string) bool {
	return changedDefaults[passOption{pass, option}]
}

// ReleaseOf returns the major release of the first catalog in a table, or 0.
func ReleaseOf(table model.Table) int {
	for _, layer := range model.Tables(table) {
		if catalog, ok := layer.(interface{ Tool() string }); ok {
			release, _ := syntax.LLVMRelease(catalog.Tool())
			return release
		}
	}
	return 0
}

// JobIsUnseen reports whether a pass can leave work undone and still give the same dialects.
func JobIsUnseen(pass string) bool {
	return slices.ContainsFunc(jobChanges, func(c JobChange) bool { return c.Pass == pass && c.Unseen })
}

// DefaultFollows returns the option that, if it is given, overrode the old default of another.
func DefaultFollows(pass, option string) string {
	return map[passOption]string{{"nvvm-attach-target", "features"}: "chip"}[passOption{pass, option}]
}
