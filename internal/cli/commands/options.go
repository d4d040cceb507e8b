package commands

import (
	"cmp"
	"encoding/json"
	"flag"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/layered"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/pipeline/config"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// OptionsCommand returns `options`.
func (a *App) OptionsCommand() *cobra.Command {
	var from optionSources
	var parts KeyParts
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "options NAME [-- FLAGS]",
		GroupID: GroupPasses,
		Short:   "Load one set of options from a file, the environment, settings and flags",
		Long: `Load the options of one pass or pipeline, and show each value, its origin, and the key.
From the lowest, the sources are: defaults, --config, --env, --settings, FLAGS.

FLAGS look like --name=value, unless the pass or pipeline declares another style.
"-- --help" lists them.`,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&from.files, "config", nil, "read a JSON `FILE` of options; a later one overrides an earlier one")
	flags.BoolVar(&from.env, "env", false, "read the variables that have the options' names in upper case")
	flags.StringVar(&from.prefix, "env-prefix", "", "like --env, with `TEXT` before each name")
	flags.StringArrayVar(&from.texts, "settings", nil, "read `TEXT`: \"key:value, key:value\", or options as in a spec")
	flags.StringVar(&from.program, "program", "", "the `NAME` that the sections of a flag file are matched against (default NAME)")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	ArgumentsAre(cmd, OnePass)
	FlagsTake(cmd, Files, "config")
	parts.Bind(cmd)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return console.UsageError(cmd, "%v; the flags for the pass or pipeline go after --", err)
	})
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, from.flags = args[:dash], args[dash:]
		}
		if len(args) != 1 {
			return console.UsageError(cmd, "options takes one NAME, not %d; the flags for the pass or pipeline go after --", len(args))
		}
		entry, err := a.Entry(args[0])
		if err != nil {
			return err
		}
		if entry.Lookup("help") == nil && (slices.Contains(from.flags, "--help") || slices.Contains(from.flags, "-help")) {
			set := flag.NewFlagSet(entry.Name, flag.ContinueOnError)
			layered.Bind(entry, set)
			a.Stdout.Printf("%s", cmp.Or(layered.Usage(set), "It takes no options.\n"))
			return nil
		}
		added, err := parts.Collect()
		if err != nil {
			return err
		}
		found, err := a.loadOptions(entry, from)
		if err != nil {
			return err
		}
		key, err := PipelineOf(found.Nodes).Key(added...)
		return a.showOptions(found, a.orWarn(key.String(), err), asJSON)
	}
	return cmd
}

// optionSources holds the flags that say where options come from.
type optionSources struct {
	files, texts, flags []string
	prefix, program     string
	env                 bool
}

// startsWithSetting matches "key:", which no spec starts with.
var startsWithSetting = lazy.Regexp(`^\s*[\w.$-]+\s*:`)

// of returns the sources, read in the style of entry.
func (from optionSources) of(entry *model.Entry) []layered.Source {
	style := styleOf(entry)
	var sources []layered.Source
	for _, path := range from.files {
		sources = append(sources, config.File(path))
	}
	if from.env || from.prefix != "" {
		sources = append(sources, config.Env(from.prefix))
	}
	if from.env && style.FlagsVariable != "" {
		sources = append(sources, style.LLVM.EnvFlags(style.FlagsVariable))
	}
	for _, text := range from.texts {
		if style.OnlySettings || startsWithSetting().MatchString(text) {
			sources = append(sources, config.Settings(text))
		} else {
			sources = append(sources, config.Spec(text))
		}
	}
	if style.GFlags {
		return append(sources, config.GFlags(cmp.Or(from.program, entry.Name), from.flags))
	}
	return append(sources, style.LLVM.Flags(from.flags))
}

// styleOf returns the style that the option struct of entry declares, if it has one.
func styleOf(entry *model.Entry) config.Style {
	if entry.GoType == nil {
		return config.Style{}
	}
	styled, ok := reflect.New(entry.GoType).Interface().(interface{ FlagStyle() config.Style })
	if !ok {
		return config.Style{}
	}
	return styled.FlagStyle()
}

func (a *App) loadOptions(entry *model.Entry, from optionSources) (layered.Result, error) {
	found, err := layered.Load(Grammar(), entry, entry.Defaults, append(from.of(entry), layered.Using(a.release.Passes())))
	for _, d := range found.Warnings {
		a.Show(d)
	}
	if len(found.Args) > 0 {
		a.Show(diag.Diagnostic{
			Severity: diag.SeverityWarning, Code: report.NotAFlag, File: "<flags>",
			Message: "what is no flag is ignored: " + printable.Quote(strings.Join(found.Args, " ")),
			Hint:    "a switch takes its value after `=`; to add an input to the key, use --file NAME=PATH",
		})
	}
	return found, err
}

// optionsOutput is what --json prints. Programs depend on these fields.
type optionsOutput struct {
	Name      string                   `json:"name"`
	Canonical *string                  `json:"canonical"`
	Key       *string                  `json:"key"`
	Options   json.RawMessage          `json:"options"`
	Origins   map[string]config.Origin `json:"origins"`
}

func (a *App) showOptions(found layered.Result, key *string, asJSON bool) error {
	n := found.Nodes[0]
	canonical := a.orWarn(resolve.Text(found.Nodes))
	if asJSON {
		options, err := jsonvalue.Options(n.Entry.Schema, n.Values)
		if err != nil {
			return err
		}
		out := optionsOutput{n.Name, canonical, key, options, map[string]config.Origin{}}
		for i, origin := range found.Origins {
			out.Origins[n.Entry.Fields[i].Name] = config.Origin{Layer: config.Layer(origin.Layer.String()), Place: origin.Place}
		}
		return console.WriteJSON(a.Stdout, out)
	}
	rows := optionRows(n)
	for i, origin := range found.Origins {
		if last := &rows[i].Cells[len(rows[i].Cells)-1]; origin.Layer != layered.LayerDefault {
			*last = origin.Layer.String() + " " + origin.Place + strings.TrimPrefix(*last, "given")
		}
	}
	a.Stdout.Printf("%s%s\n", a.Stdout.Paint(console.Bold, printable.Line(n.Name)), a.Stdout.Paint(console.Faint, note(n)))
	a.Stdout.Table("  ", rows)
	a.Stdout.Printf("\n")
	a.Stdout.Table("", []console.Row{
		{Cells: []string{"canonical", orNone(canonical)}},
		{Style: console.Bold, Cells: []string{"key", orNone(key)}},
	})
	return nil
}
