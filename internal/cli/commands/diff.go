package commands

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/keytext/keydiff"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
)

func (a *App) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diff A B",
		GroupID: GroupKeys,
		Short:   "Show why the keys of two pipelines differ",
		Long: `Compare two pipelines by meaning, and show the passes and options that differ.

A and B are each a pipeline in quotes, a file, or - for standard input. A file holds
a pipeline or the output of "key --explain". The flags for key parts apply
to pipelines; a saved key text has its own.

It prints nothing and exits with 0 if the keys are equal. It exits with 1 if they
differ, and with 2 on invalid input or any other trouble.`,
	}
	files := &fileOperands{flags: cmd.Flags()}
	var anchor string
	var parts KeyParts
	cmd.Flags().VarP(files, "from-file", "f", "read A or B from `FILE`, whatever its name looks like")
	cmd.Flags().StringVar(&anchor, "anchor", "", "wrap each pipeline in `OP`(...), unless that is its outer anchor")
	ArgumentsAre(cmd, SpecsOrFiles)
	FlagsTake(cmd, Files, "from-file")
	FlagsTake(cmd, Anchors, "anchor")
	parts.Bind(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		operands := files.among(args)
		if len(operands) != 2 {
			return console.UsageError(cmd, "diff takes two pipelines, not %d; if one holds spaces, put quotes around it", len(operands))
		}
		if operands[0].text == "-" && operands[1].text == "-" {
			return console.UsageError(cmd, "only one of A and B can be standard input")
		}
		added, err := parts.Collect()
		if err == nil {
			_, err = a.Registry()
		}
		if err != nil {
			return console.ExitError{Status: console.ExitTrouble, Err: err}
		}
		var texts [2]string
		for i, name := range []string{"<A>", "<B>"} {
			texts[i], err = a.keyText(cmd, operands[i], name, anchor, added)
			a.ShowError(err)
		}
		switch {
		case slices.Contains(texts[:], ""):
			return console.Exit(console.ExitTrouble)
		case texts[0] == texts[1]:
			return nil
		}
		showKeyChanges(a.Stdout, keydiff.Compare(texts[0], texts[1]))
		return console.Exit(1)
	}
	return cmd
}

// operand is A or B.
type operand struct {
	text   string
	isFile bool // for certain
}

// fileOperands is the flag -f. It notes where each use stands among the arguments.
type fileOperands struct {
	flags *pflag.FlagSet
	paths []string
	after []int
}

func (f *fileOperands) Set(path string) error {
	f.paths, f.after = append(f.paths, path), append(f.after, f.flags.NArg())
	return nil
}

func (*fileOperands) String() string { return "" }
func (*fileOperands) Type() string   { return "string" }

func (f *fileOperands) among(args []string) (operands []operand) {
	for _, arg := range args {
		operands = append(operands, operand{text: arg})
	}
	for i, path := range f.paths {
		operands = slices.Insert(operands, f.after[i]+i, operand{path, true})
	}
	return operands
}

// keyText returns the key text of an operand, or "" and an error.
func (a *App) keyText(cmd *cobra.Command, o operand, name, anchor string, parts []pipeline.KeyPart) (string, error) {
	s := spec{name: name, text: o.text}
	info, err := os.Stat(o.text)
	exists := err == nil && !info.IsDir()
	isPass := model.TableOf(a.release.Registry).Lookup(o.text) != nil
	// A mistyped path must not pass for an unknown pass.
	likePath := strings.ContainsAny(o.text, `./\`) && !strings.ContainsAny(o.text, "(){}<>,\n")
	switch {
	case !o.isFile && exists && isPass:
		return "", console.UsageError(cmd, "%s is both a pass and a file; write `%[2]s{}` or `./%[2]s`", printable.Quote(o.text), o.text)
	case o.isFile || o.text == "-" || exists || likePath && !isPass:
		if s, err = a.readOperand(o.text); err != nil {
			return "", err
		}
	}
	if keytext.IsKeyText(s.text) {
		return keytext.Restore(s.text, s.name)
	}
	p, err := a.resolve(s, anchor)
	if err != nil {
		return "", err
	}
	key, err := p.Key(parts...)
	return key.Text(), err
}

// readOperand reads a file, or standard input for "-". Its start tells which limit holds.
func (a *App) readOperand(path string) (s spec, err error) {
	s.name = "<stdin>"
	in := a.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return s, err
		}
		defer file.Close()
		s.name, in = path, file
	}
	var start strings.Builder
	decoded, _ := io.ReadAll(io.LimitReader(textfile.Decode(io.TeeReader(in, &start)), 1024)) // a failure will come again
	limit := syntax.MaxSize
	if keytext.IsKeyText(string(decoded)) {
		limit = keytext.MaxSize
	}
	s.text, err = textfile.Read(io.MultiReader(strings.NewReader(start.String()), in), s.name, limit)
	return s, err
}

func showKeyChanges(s *console.Stream, changes []keydiff.Change) {
	styles := map[keydiff.Kind]console.Style{keydiff.Added: console.Green, keydiff.Removed: console.Red, keydiff.Moved: console.Yellow}
	place := ""
	for _, c := range changes {
		if c.Place != place {
			place = c.Place
			s.Printf("%s\n", s.Paint(console.Bold, printable.Line(place)))
		}
		indent := "  "
		if place == "" {
			indent = ""
		}
		s.Printf("%s%s\n", indent, s.Paint(styles[c.Kind], printable.Line(c.Text)))
	}
}
