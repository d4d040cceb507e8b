package chain

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// Pipe is commands that each feed the next, as words.
type Pipe struct {
	Commands [][]string
	Input    string // the file that is redirected to the first, or ""
	Cut      string // why further commands are left out, or ""
	// Paths has each text that could name a file which it reads, even in a command that is left out.
	// Those of an earlier pipe that it goes on with are not repeated.
	Paths []string

	output string // the file that the last one writes
}

// InShell returns the pipes of a shell command.
func InShell(text string) []Pipe {
	c := collector{writes: map[string]int{}}
	extract.ShellCommands(extract.Whole(text), func(item extract.Item) { c.add(item, strings.NewReplacer()) })
	return c.pipes
}

// InTest returns the pipes of a lit test. substitutions are those of lit's configuration.
func InTest(path string, substitutions map[string]string) ([]Pipe, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	c := collector{writes: map[string]int{}}
	paths := extract.LitPaths(path)
	err = extract.Scan(file, substitutions, func(item extract.Item) { c.add(item, paths) })
	return c.pipes, err
}

type collector struct {
	pipes  []Pipe
	writes map[string]int // for each file, the pipe that has last ended in it
}

// mostCommands bounds a pipe, which RUN: lines that hand files on can make as long as their test.
const mostCommands = 64

func (c *collector) add(item extract.Item, paths *strings.Replacer) {
	if item.Kind != extract.Command {
		return
	}
	words := []string{paths.Replace(item.Text.String())}
	cut := ""
	for _, word := range append([]extract.Word{item.Text}, item.Args...) {
		if word.Vague {
			cut = "it is not known what " + printable.Quote(word.String()) + " stands for"
		}
	}
	for _, arg := range item.Args {
		words = append(words, paths.Replace(arg.String()))
	}
	if item.MayFail {
		cut = printable.Quote(words[0]) + " is expected to fail"
	}
	input := ""
	if item.Stdin != nil {
		input = paths.Replace(item.Stdin.String())
	}
	if !item.HasStdin || item.Stdin != nil {
		words = c.begin(words, input)
	}
	if c.pipes == nil {
		return
	}
	p := &c.pipes[len(c.pipes)-1]
	p.Paths = append(append(p.Paths, input), words...)
	p.Paths = append(p.Paths, cmdline.Tool{Family: cmdline.FamilyOf(words[0])}.Read(words[0], words[1:]).PossiblePaths()...)
	if len(p.Commands) == mostCommands {
		cut = fmt.Sprintf("it has more than %d commands", mostCommands)
	}
	if p.Cut = cmp.Or(p.Cut, cut); p.Cut != "" {
		return
	}
	p.output = ""
	if item.Stdout != nil {
		p.output = paths.Replace(item.Stdout.String())
	}
	if family := cmdline.FamilyOf(words[0]); family != cmdline.Other {
		command := cmdline.Tool{Family: family}.Read(words[0], words[1:])
		if output, named := command.Last(cmdline.Output); named {
			p.output = output.Value
			words = command.Without(func(arg cmdline.Arg) bool { return arg.Role == cmdline.Output }).Command()
		}
	}
	p.Commands = append(p.Commands, words)
	c.writes[p.output] = len(c.pipes) - 1
	if item.JoinsStderr {
		p.Cut = "the next command reads messages, and not only IR"
	}
}

// begin starts a pipe, unless the command reads the file that an earlier one ends in. It then
// goes on with that pipe, and returns the command without the file.
func (c *collector) begin(words []string, input string) []string {
	latest, at := -1, -1
	consider := func(file string, word int) {
		if pipe, written := c.writes[file]; written && file != "" && c.pipes[pipe].output == file && pipe > latest {
			latest, at = pipe, word
		}
	}
	for i := 1; i < len(words); i++ {
		consider(strings.TrimPrefix(words[i], "--input-file="), i)
	}
	consider(input, -1)
	if latest < 0 {
		c.pipes = append(c.pipes, Pipe{Input: input})
		return words
	}
	p := c.pipes[latest]
	c.pipes = append(c.pipes, Pipe{Commands: slices.Clip(p.Commands), Input: p.Input, Cut: p.Cut})
	if at > 0 {
		return slices.Delete(words, at, at+1)
	}
	return words
}
