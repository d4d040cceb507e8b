package commands

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/keytext/keydiff"
	"github.com/pipeopt/pipeopt/internal/source/paste"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
)

// differ is one run of `diff`.
type differ struct {
	*App
	files          fileOperands
	anchor         string
	parts          KeyParts
	ignoreDefaults bool
}

// DiffCommand returns `diff`.
func (a *App) DiffCommand() *cobra.Command {
	d := &differ{App: a}
	cmd := &cobra.Command{
		Use:     "diff A B",
		GroupID: GroupPipelines,
		Short:   "Show why the keys of two pipelines differ",
		Long: `Compare two pipelines by meaning, and show the passes and options that differ.

A and B are each text in quotes, a file, or - for standard input. Each holds a pipeline,
a whole command, a dump, a reproducer, a log with one of those, or the output of
"key --explain". Of a command, only the pipeline is compared. The flags for key parts
apply to pipelines; a saved key text has its own.

It prints nothing and exits with 0 if the keys are equal. It exits with 1 if they
differ, and with 2 on invalid input or any other trouble.`,
		RunE: d.run,
	}
	flags := cmd.Flags()
	d.files.flags = flags
	flags.VarP(&d.files, "from-file", "f", "read A or B from `FILE`, whatever its name looks like")
	flags.StringVar(&d.anchor, "anchor", "", "wrap each pipeline in `OP`(...), unless that is its outer anchor")
	flags.BoolVar(&d.ignoreDefaults, "ignore-defaults", false, "take an option that is given at its default as not given")
	ArgumentsAre(cmd, SpecsOrFiles)
	FlagsTake(cmd, Files, "from-file")
	FlagsTake(cmd, Anchors, "anchor")
	d.parts.Bind(cmd)
	return cmd
}

func (d *differ) run(cmd *cobra.Command, args []string) error {
	operands := d.files.among(args)
	if len(operands) != 2 {
		return console.UsageError(cmd, "diff takes two pipelines, not %d; if one holds spaces, put quotes around it", len(operands))
	}
	if operands[0].text == "-" && operands[1].text == "-" {
		return console.UsageError(cmd, "only one of A and B can be standard input")
	}
	parts, err := d.parts.Collect()
	if err != nil {
		return console.ExitError{Status: console.ExitTrouble, Err: err}
	}
	// Both are read before either is resolved, since a command can select the catalog.
	a := d.read(cmd, operands[0], "<A>")
	b := d.read(cmd, operands[1], "<B>")
	_, err = d.Registry()
	if err = cmp.Or(err, d.selectCatalog(a.spec), d.selectCatalog(b.spec)); err != nil {
		return console.ExitError{Status: console.ExitTrouble, Err: err}
	}
	before, errA := d.keyText(a, parts)
	d.ShowError(errA)
	after, errB := d.keyText(b, parts)
	d.ShowError(errB)
	if errA != nil || errB != nil {
		return console.Exit(console.ExitTrouble)
	}
	changes := d.compare(before, after)
	if len(changes) == 0 {
		return nil
	}
	showKeyChanges(d.Stdout, changes)
	return console.Exit(1)
}

func (d *differ) compare(before, after string) []keydiff.Change {
	switch {
	case before == after:
		return nil
	case d.ignoreDefaults:
		return keydiff.CompareIgnoringDefaults(Grammar(), before, after, d.toolDefault)
	}
	return keydiff.Compare(Grammar(), before, after)
}

// toolDefault implements keydiff.Defaults for the selected catalog.
func (d *differ) toolDefault(pass, tool, option string) string {
	entry := d.release.Passes().Lookup(pass)
	if entry == nil || entry.Tool != tool {
		return ""
	}
	f := entry.Lookup(option)
	if f == nil || !f.ToolDefault.Present {
		return ""
	}
	return keytext.Literal(f, f.ToolDefault)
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

// side is A or B as it was read: a saved key text, or else a pipeline, or an error.
type side struct {
	saved string
	spec  paste.Pipeline
	err   error
}

func (d *differ) read(cmd *cobra.Command, o operand, name string) side {
	isFile, err := d.isFile(cmd, o)
	var s side
	switch {
	case err != nil:
		s.err = err
	case isFile:
		return d.readFile(o.text)
	case keytext.IsKeyText(o.text):
		s.saved, s.err = keytext.Restore(o.text, name)
	default:
		s.spec, s.err = d.readSpecText(o.text, name)
	}
	return s
}

// hasArguments matches a flag or a response file, as in a command.
var hasArguments = lazy.Regexp(`(^|\s)(--?[a-zA-Z]|@)`)

func (d *differ) isFile(cmd *cobra.Command, o operand) (bool, error) {
	if o.isFile || o.text == "-" {
		return true, nil
	}
	info, err := os.Stat(o.text)
	exists := err == nil && !info.IsDir()
	// A mistyped path must not pass for an unknown pass.
	likePath := strings.ContainsAny(o.text, `./\`) && !strings.ContainsAny(o.text, "(){}<>,\n") && !hasArguments().MatchString(o.text)
	if !exists && !likePath {
		return false, nil
	}
	isPass := false
	if syntax.IsName(o.text) {
		fit, err := d.Fit("")
		if err != nil {
			return false, err
		}
		isPass = fit.Passes().Lookup(o.text) != nil
	}
	if exists && isPass {
		return false, console.UsageError(cmd, "%s is both a pass and a file; write `%[2]s{}` or `./%[2]s`", printable.Quote(o.text), o.text)
	}
	return !isPass, nil
}

// readFile reads a file, or standard input for "-". Its start tells what it holds.
func (d *differ) readFile(path string) side {
	in, err := d.open(path)
	if err != nil {
		return side{err: err}
	}
	defer in.close() //nolint:errcheck // it was only read
	var start bytes.Buffer
	decoded, _ := io.ReadAll(io.LimitReader(textfile.Decode(io.TeeReader(in, &start)), 1024)) // a failure will come again
	all := io.MultiReader(&start, in)
	var s side
	if !keytext.IsKeyText(string(decoded)) {
		s.spec, s.err = d.replayed(d.pasteReader().Read(all, in.name, in.limit))
		return s
	}
	text, err := textfile.Read(all, in.name, keytext.MaxSize)
	if err != nil {
		return side{err: err}
	}
	s.saved, s.err = keytext.Restore(text, in.name)
	return s
}

func (d *differ) keyText(s side, parts []pipeline.KeyPart) (string, error) {
	if s.err != nil || s.saved != "" {
		return s.saved, s.err
	}
	p, err := d.resolve(s.spec, d.anchor)
	if err != nil {
		return "", err
	}
	key, err := p.Key(parts...)
	return key.Text(), err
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
