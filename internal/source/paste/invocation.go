package paste

import (
	"errors"
	"os/exec"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// flagsName stands in diagnostics for arguments, joined by spaces.
const flagsName = "<flags>"

// errNoPipeline is the result for a command that runs no passes.
var errNoPipeline = errors.New("no pipeline")

// Arguments finds the pipeline in the arguments after "--", which are a whole
// command or flags for passes.
func (r Reader) Arguments(args []string) (Pipeline, error) {
	whole, err := r.IsCommand(args)
	if err != nil {
		return Pipeline{}, err
	}
	if !whole {
		return flags(args)
	}
	found, err := r.command(flagsName, shellCommand{program: args[0], args: wordsOf(args)[1:]})
	if errors.Is(err, errNoPipeline) {
		err = report.Fail(report.Empty, "give a command that has a pipeline or flags for passes",
			"this command of %s runs no passes", printable.Quote(cmdline.BaseName(args[0])))
	}
	return found, err
}

// programName matches what could be the path of a program, or a variable for one.
var programName = lazy.Regexp(`^[\w./~$%][\w./\\~$%{}:+-]*$`)

// IsCommand reports whether arguments start with a program. A pass that has lost
// its dashes must not be taken for one, since it would be dropped in silence.
func (r Reader) IsCommand(args []string) (bool, error) {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[0], "@") {
		return false, nil
	}
	program := args[0]
	if cmdline.FamilyOf(program) != cmdline.Other {
		return true, nil
	}
	if cmdline.NamesIR(program) {
		return false, nil
	}
	tool, err := r.Tool("")
	if err != nil || tool.IsPass(program) {
		return false, err
	}
	if _, err := exec.LookPath(program); err == nil {
		return true, nil
	}
	hasFiles := tool.Read(program, args[1:]).All(cmdline.Input, cmdline.Output, cmdline.Pipeline) != nil
	return programName().MatchString(program) && (hasFiles || strings.ContainsAny(program, `/\$%`)), nil
}

// flags takes flags without a program. They go to the parser as they are, so that
// whatever is no pass is an error rather than missing from a key.
func flags(args []string) (Pipeline, error) {
	expanded, err := expand(args)
	if err != nil {
		return Pipeline{}, err
	}
	return Pipeline{Form: Flags, Name: flagsName, Flags: append([]string{}, expanded.Words...)}, nil
}

// expand refuses a response file that is missing, which the tool would take for its input.
func expand(args []string) (*cmdline.Expansion, error) {
	expanded, err := cmdline.Expand(args, "")
	if err == nil && len(expanded.Missing) > 0 {
		err = errors.New("there is no response file " + printable.Quote(expanded.Missing[0]) +
			"; a relative path starts at the working folder, even inside another response file")
	}
	return expanded, err
}

// wordsOf returns words whose place is in themselves, joined by spaces.
func wordsOf(args []string) []extract.Word {
	line := origin.Of(strings.Join(args, " "))
	words := make([]extract.Word, len(args))
	start := 0
	for i, arg := range args {
		words[i].Text = line.Slice(start, start+len(arg))
		start += len(arg) + 1
	}
	return words
}

func textsOf(words []extract.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.String()
	}
	return texts
}

// call is a command whose response files have been read.
type call struct {
	*cmdline.Invocation
	name  string // of the text that the words lie in
	words []extract.Word
	fed   bool // on standard input
}

// command takes the pipeline out of a command.
func (r Reader) command(name string, whole shellCommand) (Pipeline, error) {
	program, words := whole.program, whole.args
	tool, err := r.Tool(program)
	if err != nil {
		return Pipeline{}, err
	}
	expanded, err := expand(textsOf(words))
	if err != nil {
		return Pipeline{}, err
	}
	c := call{Invocation: tool.Read(program, expanded.Words), name: name, words: words, fed: whole.fed}
	if len(expanded.Files) > 0 {
		// Diagnostics have to show the words that came out of the files.
		c.name = flagsName
		c.words = wordsOf(expanded.Words)
		for i, from := range expanded.From {
			c.words[i].Vague = words[from].Vague
		}
	}
	c.MarkVague(func(word int) bool { return c.words[word].Vague })
	found, err := c.pipeline()
	found.Program = program
	return found, err
}

func (c call) pipeline() (Pipeline, error) {
	chosen := c.Passes()
	inputs := c.All(cmdline.Input)
	switch {
	case c.On("run-reproducer") && len(chosen) == 0 && len(inputs) == 1 && !inputs[0].Vague && inputs[0].Value != "-":
		return Pipeline{Form: Command, Name: c.name, Family: c.Family, Replays: inputs[0].Value}, nil
	case len(chosen) == 0:
		return Pipeline{}, errNoPipeline
	}
	if err := c.checkWhole(); err != nil {
		return Pipeline{}, err
	}

	found := Pipeline{Form: Command, Name: c.name, Family: c.Family, Doubts: c.doubts()}
	if only := chosen[0]; len(chosen) == 1 && only.Role == cmdline.Pipeline && only.Value != "" {
		found.place = c.words[only.ValueIndex].From(only.ValueOffset)
		found.Text = only.Value
		return found, nil
	}
	var texts []origin.Text
	for _, arg := range chosen {
		for _, word := range c.words[arg.Index : arg.ValueIndex+1] {
			texts = append(texts, word.Text)
			found.Flags = append(found.Flags, word.String())
		}
	}
	found.place = origin.Join(texts)
	return found, nil
}

// doubts warns of each unknown flag that only the word after it keeps from being a pass.
func (c call) doubts() []diag.Diagnostic {
	if c.HasWholePipeline() || !c.Family.PassFlagsTakeOptions() {
		return nil
	}
	var doubts []diag.Diagnostic
	for _, arg := range c.All(cmdline.Own) {
		if role, _ := c.Tool().Lookup(arg.Name); role == cmdline.Unknown && len(doubts) < report.Most {
			doubts = append(doubts, pointAt(c.name, c.words[arg.Index].Text, diag.SeverityWarning, report.BadFlag,
				"this is left out, as a flag of the tool's own with the value "+printable.Quote(arg.Value),
				"if it is a pass, join its options to it with `=`"))
		}
	}
	return doubts
}

// checkWhole refuses a command that its tool would, or whose flags may not be all of its pipeline.
func (c call) checkWhole() error {
	if replay, given := c.Flag("run-reproducer"); given && c.On(replay.Name) {
		return fail(c.name, c.words[replay.Index].Text, report.BadFlag,
			"the command runs the passes of a reproducer as well as its own", "give the reproducer, or leave this flag out")
	}
	if at, hides := c.hidesPasses(); hides {
		return fail(c.name, c.words[at].Text, report.BadFlag, "it is not known what this stands for",
			"write its value out, or have the shell do that: put the command after -- without quotes")
	}
	if faults := c.WordFaults(); faults != nil {
		return fail(c.name, c.words[faults[0].Arg.Index].Text, report.BadFlag, faults[0].Message, faults[0].Hint)
	}
	return nil
}

// hidesPasses returns the index of a computed word that could change the pipeline. Beside a whole
// pipeline the tool refuses flags for passes, so only that text counts.
func (c call) hidesPasses() (word int, found bool) {
	if text, hasText := c.Last(cmdline.Pipeline); hasText {
		return text.ValueIndex, text.VagueValue
	}
	return c.HidesPasses(c.fed)
}
