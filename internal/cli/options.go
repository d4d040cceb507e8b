package cli

import (
	"cmp"
	"encoding/json"
	"flag"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/layered"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
	"github.com/pipeopt/pipeopt/passes/nnpa"
	"github.com/pipeopt/pipeopt/pipeline/config"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func (a *app) optionsCommand() *cobra.Command {
	var from optionSources
	var parts keyParts
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "options NAME [-- FLAGS]",
		Short: "Load one set of options from a file, the environment, settings and flags",
		Long: `Load the options of one pass or pipeline, and show each value, its origin, and the key.
From the lowest, the sources are: defaults, --config, --env, --settings, FLAGS.

FLAGS are read as gflags does for glow and nuphar, and as llvm::cl does for all else.
"-- --help" lists them.`,
		Example: `  pipeopt options glow -- --glow_global_fp16 --noglow_log_partition --enable-DRT
  NUPHAR_CODEGEN_TARGET=avx2 pipeopt options nuphar --env --settings 'nuphar_fast_math:polynormial_math'
  pipeopt options nnpa --config nnpa.json --json -- -O3 --mcpu=z16 --EmitZLowIR`,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&from.files, "config", nil, "read a JSON `FILE` of options; a later one overrides an earlier one")
	flags.BoolVar(&from.env, "env", false, "read the variables that have the options' names in upper case")
	flags.StringVar(&from.prefix, "env-prefix", "", "like --env, with `TEXT` before each name")
	flags.StringArrayVar(&from.texts, "settings", nil, "read `TEXT`: \"key:value, key:value\", or options as in a spec")
	flags.StringVar(&from.program, "program", "", "the `NAME` that the sections of a flag file are matched against (default NAME)")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	parts.bind(cmd)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return usageError(cmd, "%v; the flags for the pass or pipeline go after --", err)
	})
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, from.flags = args[:dash], args[dash:]
		}
		if len(args) != 1 {
			return usageError(cmd, "options takes one NAME, not %d; the flags for the pass or pipeline go after --", len(args))
		}
		entry, err := a.entry(args[0])
		if err != nil {
			return err
		}
		if entry.Lookup("help") == nil && (slices.Contains(from.flags, "--help") || slices.Contains(from.flags, "-help")) {
			set := flag.NewFlagSet(entry.Name, flag.ContinueOnError)
			layered.Bind(entry, set)
			a.stdout.printf("%s", cmp.Or(layered.Usage(set), "It takes no options.\n"))
			return nil
		}
		added, err := parts.collect()
		if err != nil {
			return err
		}
		found, err := a.loadOptions(entry, from)
		if err != nil {
			return err
		}
		key, err := found.Pipeline.Key(added...)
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
var startsWithSetting = regexp.MustCompile(`^\s*[\w.$-]+\s*:`)

// of returns the sources, with the habits of the system that entry is, if it is one.
func (from optionSources) of(entry *model.Entry) []layered.Source {
	system := entry.Name
	if entry.Home != nil {
		system = ""
	}
	var sources []layered.Source
	for _, path := range from.files {
		sources = append(sources, config.File(path))
	}
	if from.env || from.prefix != "" {
		sources = append(sources, config.Env(from.prefix))
	}
	for _, text := range from.texts {
		if system == "nuphar" || startsWithSetting.MatchString(text) {
			sources = append(sources, config.Settings(text))
		} else {
			sources = append(sources, config.Spec(text))
		}
	}
	switch system {
	case "glow", "nuphar":
		return append(sources, config.GFlags(cmp.Or(from.program, system), from.flags))
	case "nnpa":
		if from.env {
			sources = append(sources, nnpa.Env())
		}
		return append(sources, nnpa.Flags(from.flags))
	}
	return append(sources, config.LLVM{}.Flags(from.flags))
}

func (a *app) loadOptions(entry *model.Entry, from optionSources) (layered.Result, error) {
	found, err := layered.Load(entry, entry.Defaults, append(from.of(entry), config.Using(a.passes)))
	for _, d := range found.Warnings {
		a.show(d)
	}
	if len(found.Args) > 0 {
		a.show(diag.Diagnostic{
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

func (a *app) showOptions(found layered.Result, key *string, asJSON bool) error {
	n := nodeOf(found.Pipeline.Steps()[0])
	canonical := a.orWarn(found.Pipeline.Text())
	if asJSON {
		options, err := jsonvalue.Options(n.Entry.Schema, n.Values)
		if err != nil {
			return err
		}
		out := optionsOutput{n.Name, canonical, key, options, map[string]config.Origin{}}
		for i, origin := range found.Origins {
			out.Origins[n.Entry.Fields[i].Name] = config.Origin{Layer: config.Layer(origin.Layer.String()), Place: origin.Place}
		}
		return writeJSON(a.stdout, out)
	}
	rows := optionRows(n)
	for i, origin := range found.Origins {
		if last := &rows[i].cells[len(rows[i].cells)-1]; origin.Layer != layered.LayerDefault {
			*last = origin.Layer.String() + " " + origin.Place + strings.TrimPrefix(*last, "given")
		}
	}
	a.stdout.printf("%s%s\n", a.stdout.paint(bold, printable.Line(n.Name)), a.stdout.paint(faint, note(n)))
	a.stdout.table("  ", rows)
	a.stdout.printf("\n")
	a.stdout.table("", []row{
		{cells: []string{"canonical", orNone(canonical)}},
		{style: bold, cells: []string{"key", orNone(key)}},
	})
	return nil
}
