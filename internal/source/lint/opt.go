package lint

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/llvm"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file holds what differs for the commands of LLVM's opt.

// IsLLVM reports whether r describes LLVM's opt rather than a tool of MLIR.
func (r Release) IsLLVM() bool { return model.LanguageOf(model.TableOf(r.Registry)) != nil }

// readAsOpt has t read its commands as opt does.
func (t *tool) readAsOpt() {
	t.reader.Family = cmdline.Opt
	t.reader.IsPass = func(name string) bool {
		_, own := t.reader.Kinds[name]
		return !own && (llvm.IsPassFlag(model.TableOf(t.real.to), name) || t.hasLost(name))
	}
}

// judgeOpt checks a command of opt, in the way of judgeCommand.
//
// A catalog cannot list all of opt's flags: builds with assertions have more, and the
// legacy passes of the targets still have theirs. Beside -passes or a level, a flag
// that is not known is taken for one of opt's own. Otherwise it may be such a pass,
// with which the flags of all others work too.
func (f *file) judgeOpt(inv invocation, t *tool, why *doubt) {
	_, whole := inv.Last(cmdline.Pipeline)
	passes := inv.All(cmdline.Pass)
	byLevel := len(passes) == 1 && llvm.IsLevelFlag(passes[0].Name)
	if unknown := inv.All(cmdline.Unknown); unknown != nil && !whole && !byLevel {
		if why == nil {
			why = &doubt{UnknownPass, printable.Quote("-"+unknown[0].Name) + " is not in " + t.Name}
		}
		f.conclude(inv.item.Text.Text, nil, why)
		return
	}
	inv.Invocation = &cmdline.Invocation{Family: inv.Family, Args: inv.All(cmdline.Pipeline, cmdline.Pass)}
	words := inv.passWords(true)
	if words == nil || why != nil && !whole {
		f.conclude(inv.item.Text.Text, nil, why)
		return
	}
	s := subjectOf(inv, t, words)
	s.nested = false // no flag of opt's is nested by itself
	s.lenient = why != nil || t.allowUnknown || namesTargetPass(t, s.text.String())
	s.partial = why
	if why != nil {
		s.start = inv.item.Text.Text
	}
	f.judge(s)
}

func namesTargetPass(t *tool, text string) bool {
	names := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" =,()<>", r) })
	return slices.ContainsFunc(names, func(name string) bool {
		return llvm.IsTargetPass(name) && !t.hasPass(name) && !t.hasPass("require<"+name+">")
	})
}

// reportLegacyFlags reports and removes the error, if there is one, whose edit turns
// all the words of a command's pipeline into one.
func (f *file) reportLegacyFlags(s subject, found []diag.Diagnostic) (rest []diag.Diagnostic, reported bool) {
	at := slices.IndexFunc(found, func(d diag.Diagnostic) bool { return d.Code == report.LegacyFlags && !d.Edit.IsZero() })
	if at < 0 {
		return found, false
	}
	d := found[at]
	inText := d.Edit
	d.Edit = diag.Edit{}
	s.text.Place(&d)
	// Of a word in quotes, the quotes would be left.
	if !slices.ContainsFunc(s.words, func(word extract.Word) bool { return !word.Bare }) {
		texts := make([]origin.Text, len(s.words))
		for i, word := range s.words {
			texts[i] = word.Text
		}
		d.Edit = origin.Collapse(texts, inText.Text)
	}
	d.File = f.name
	f.report(d, s.text.Uses(inText, d.Edit)...)
	return slices.Delete(found, at, at+1), true
}

// switchBecameChoice warns of a parameter such as gvn's `no-memdep`, which turns one
// thing off in the old release, and in the new one also turns another on.
func (u *upgradeCheck) switchBecameChoice(option string, before, after use) (d diag.Diagnostic, due bool) {
	old, _ := before.value(option)
	word, taken := after.value(option)
	if old != "false" || !taken || !after.Entry.Lookup(option).Bare {
		return d, false
	}
	d = warning(before.At, report.ChangedMeaning,
		"`"+word+"` of `"+before.Name+"` is a switch in "+u.from+", but in "+u.to+" it also decides other parameters")
	d.Hint = "it is now one of " + strings.Join(after.Entry.Lookup(option).Enum, ", ") + ", of which the last counts"
	return d, true
}
