package cmdline

import (
	"path"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

// MarkVague notes which words are computed, as from a variable. Only a reader of scripts knows that.
func (inv *Invocation) MarkVague(isVague func(word int) bool) {
	for i, arg := range inv.Args {
		inv.Args[i].Vague, inv.Args[i].VagueValue = isVague(arg.Index), isVague(arg.ValueIndex)
	}
}

// HidesPasses returns the index of the first word that is computed and could stand for passes.
// fed says that the command gets its input on standard input.
func (inv *Invocation) HidesPasses(fed bool) (word int, found bool) {
	isOnlyInput := len(inv.All(Input)) == 1 && !fed
	for _, arg := range inv.Args {
		namesArguments := strings.HasPrefix(arg.Value, "@")
		// What a flag of unknown kind seems to take may as well stand on its own.
		if arg.Guessed && arg.ValueIndex > arg.Index && !isComputedPath(arg.Value, false) && (arg.VagueValue || namesArguments) {
			return arg.ValueIndex, true
		}
		switch arg.Role {
		case Output, Separator:
		case Pipeline:
			if arg.VagueValue {
				return arg.ValueIndex, true
			}
		case Input:
			if namesArguments || arg.Vague && !isComputedPath(arg.Value, isOnlyInput) {
				return arg.Index, true
			}
		case Own:
			if arg.Vague && arg.Guessed && strings.ContainsAny(arg.Name, "$%") { // it may be any flag
				return arg.Index, true
			}
		default:
			if arg.Vague {
				return arg.Index, true
			}
		}
	}
	return 0, false
}

var flagsVariable = lazy.Regexp(`(?i)flag|arg[sv]|opts|option|pass|pipeline|extra`)

// isComputedPath reports whether a word with a variable in it is a file, by its
// form or because the command has no other input.
func isComputedPath(word string, alone bool) bool {
	if !strings.Contains(word, "$") {
		return false
	}
	return strings.Contains(word, "/") || path.Ext(word) != "" || alone && !flagsVariable().MatchString(word)
}
