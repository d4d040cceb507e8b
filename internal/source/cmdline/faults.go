package cmdline

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
)

// Fault is a reason why the tool refuses a command, whatever its passes mean.
type Fault struct {
	Arg           Arg
	Message, Hint string

	// Guessed marks a word that is a fault unless there is a file of that odd name.
	Guessed bool
}

func (f Fault) Error() string { return f.Message + "; " + f.Hint }

// Faults returns those of [Invocation.WordFaults] and of [Invocation.PassFaults].
func (inv *Invocation) Faults() []Fault { return append(inv.WordFaults(), inv.PassFaults()...) }

// WordFaults reports those outside [Invocation.Passes]: a flag that lacks its value, and
// a word that is neither a flag nor the one input.
func (inv *Invocation) WordFaults() []Fault {
	var faults []Fault
	for _, arg := range inv.Args {
		if arg.Unfinished && arg.Role != Pipeline {
			faults = append(faults, inv.unfinished(arg))
		}
	}
	if stray, found := inv.stray(); found {
		faults = append(faults, stray)
	}
	return faults
}

func (inv *Invocation) stray() (Fault, bool) {
	var lastPass string
	var files []Arg
	for _, arg := range inv.Args {
		if arg.Role == Pass || arg.Role == Unknown {
			lastPass = arg.Name
		}
		if arg.Role != Input || arg.Guessed || arg.Vague {
			continue
		}
		if arg.LooksLikeFlag() || inv.looksLikeOption(lastPass, arg.Value) {
			fault := inv.strayFault(arg)
			fault.Guessed = len(inv.All(Input)) == 1
			return fault, true
		}
		files = append(files, arg)
	}
	if len(files) < 2 {
		return Fault{}, false
	}
	// A word with one of lit's substitutions, such as %s, is meant as a file.
	odd := slices.IndexFunc(files, func(arg Arg) bool { return !NamesIR(arg.Value) && !strings.Contains(arg.Value, "%") })
	if odd < 0 {
		odd = 1
	}
	return inv.strayFault(files[odd]), true
}

func (inv *Invocation) strayFault(arg Arg) Fault {
	hint := `a pass's options need quotes, as in --pass="a=1 b=2", and the tool reads one input`
	if arg.LooksLikeFlag() {
		hint = "every word after `--` is an input; remove the `--`"
	} else if strings.HasPrefix(arg.Value, "@") {
		hint = "there is no response file of that name"
	}
	return badFlag(arg, hint, "%s is neither a flag nor the one input", inv.quote(arg))
}

// LooksLikeFlag reports whether an input, which then follows "--", was likely meant as a flag.
func (a Arg) LooksLikeFlag() bool {
	flag, isFlag := SplitFlag(a.Value)
	return a.Role == Input && isFlag && path.Ext(flag.Name) == ""
}

var assignment = lazy.Regexp(`^[a-zA-Z][\w-]*=`)

// looksLikeOption reports whether a missing quote has likely cut a word off from its pass.
func (inv *Invocation) looksLikeOption(pass, word string) bool {
	if strings.Contains(word, "=") {
		return assignment().MatchString(word) && !NamesIR(word)
	}
	if inv.tool.Passes == nil {
		return false
	}
	entry := inv.tool.Passes.Lookup(pass)
	return entry != nil && entry.Lookup(word) != nil
}

// PassFaults reports the flags among [Invocation.Passes] that do not go together, and
// those that can be no pass.
func (inv *Invocation) PassFaults() []Fault {
	text, hasText := inv.Last(Pipeline)
	whole := inv.HasWholePipeline()
	traits := familyTraits[inv.Family]
	var faults []Fault
	level, mixed := "", false
	for _, arg := range inv.Passes() {
		switchedOn := arg.Role == Level && slices.Contains(trueWords, arg.Value)
		misfitValue := arg.HasValue && !traits.passOptions && !switchedOn
		switch {
		case len(faults) > report.Most:
			return faults
		case arg.Unfinished:
			faults = append(faults, inv.unfinished(arg))
		case arg.Role == Pipeline:
		case arg.Role == Unknown && (whole || misfitValue):
			faults = append(faults, inv.unknownFlag(arg))
		case hasText && mixed:
		case hasText:
			hint := "move it into the pipeline"
			if arg.Role == Level {
				hint += ", as `default<" + arg.Name + ">`"
			}
			faults = append(faults, badFlag(text, hint, "%s cannot be mixed with %s", inv.quote(arg), traits.pipelineFlag))
			mixed = true // the others have the same cause
		case misfitValue:
			faults = append(faults, badFlag(arg, "remove the value", "%s takes no value", printable.Quote("-"+arg.Name)))
		case arg.Role == Level && level != "" && arg.Name != level:
			hint := "remove one of them, or run both with `-passes='default<" + level + ">,default<" + arg.Name + ">'`"
			faults = append(faults, badFlag(arg, hint, "opt takes only one level, but is given `-%s` and `-%s`", level, arg.Name))
		case arg.Role == Level:
			level = arg.Name
		}
	}
	return faults
}

func (inv *Invocation) unfinished(arg Arg) Fault {
	return badFlag(arg, "give it one after `=`", "%s needs a value", inv.quote(arg))
}

func (inv *Invocation) unknownFlag(arg Arg) Fault {
	dashes := inv.Words[arg.Index][:arg.NameOffset]
	hint := "the catalog's tool does not have it"
	if meant := suggest.Nearest(arg.Name, inv.tool.Names()); meant != "" {
		hint = "did you mean " + printable.Quote(dashes+meant) + "?"
	}
	return badFlag(arg, hint, "unknown flag %s", printable.Quote(dashes+arg.Name))
}

func badFlag(arg Arg, hint, format string, args ...any) Fault {
	return Fault{Arg: arg, Message: fmt.Sprintf(format, args...), Hint: hint}
}

func (inv *Invocation) quote(arg Arg) string { return printable.Quote(inv.Words[arg.Index]) }
