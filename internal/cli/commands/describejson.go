package commands

import (
	"encoding/json"
	"slices"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
	"github.com/pipeopt/pipeopt/internal/resolve"
)

// entryJSON is what `describe --json` prints, and `list --json` an array of.
// Programs depend on these fields.
type entryJSON struct {
	Name          string       `json:"name"`
	Kind          string       `json:"kind"`
	Owner         string       `json:"owner,omitempty"`
	Anchor        string       `json:"anchor,omitempty"`
	Levels        []string     `json:"levels,omitempty"`
	Holds         string       `json:"holds,omitempty"`
	Needs         string       `json:"needs,omitempty"`
	Unschedulable []string     `json:"unschedulable,omitempty"`
	Aliases       []string     `json:"aliases,omitempty"`
	Help          string       `json:"help,omitempty"`
	Deprecated    string       `json:"deprecated,omitempty"`
	Version       string       `json:"version,omitempty"`
	Tool          string       `json:"tool,omitempty"`
	Options       []optionJSON `json:"options"`
}

type optionJSON struct {
	Name          string          `json:"name"`
	Type          string          `json:"type"`
	Default       json.RawMessage `json:"default"`
	Values        []string        `json:"values,omitempty"`
	Words         []string        `json:"words,omitempty"`
	Open          bool            `json:"open,omitempty"`
	Min           string          `json:"min,omitempty"`
	Max           string          `json:"max,omitempty"`
	Required      bool            `json:"required,omitempty"`
	Aliases       []string        `json:"aliases,omitempty"`
	OldNames      []string        `json:"old_names,omitempty"`
	NoKey         bool            `json:"no_key,omitempty"`
	File          bool            `json:"file,omitempty"`
	HoldsPipeline bool            `json:"holds_pipeline,omitempty"`
	Host          []string        `json:"host,omitempty"`
	Group         string          `json:"group,omitempty"`
	Help          string          `json:"help,omitempty"`
	Deprecated    string          `json:"deprecated,omitempty"`
	Options       []optionJSON    `json:"options,omitempty"` // of a struct
}

func (a *App) entryJSON(e *model.Entry) (entryJSON, error) {
	options, err := optionsJSON(e.Schema)
	for i := range options {
		options[i].Words = resolve.LanguageOf(e.Home).Words(e.Declared[i])
	}
	return entryJSON{
		Levels: e.Levels, Holds: e.Holds, Needs: e.Needs,
		Name: e.Name, Kind: kindOf(e), Owner: a.ownerOf(e), Anchor: e.Anchor, Unschedulable: e.Unschedulable,
		Aliases: e.Aliases, Help: e.Help, Deprecated: e.Deprecated, Version: e.Version, Tool: e.Tool, Options: options,
	}, err
}

func optionsJSON(schema *model.Schema) ([]optionJSON, error) {
	options := []optionJSON{}
	for _, f := range schema.Declared {
		option := optionJSON{
			Name: f.Name, Type: f.Type(), Values: slices.Concat(f.Enum, f.Allowed), Open: f.Open, Min: f.Min, Max: f.Max, Required: f.Required,
			Aliases: f.Aliases, OldNames: f.OldNames, NoKey: f.NoKey, File: f.File, HoldsPipeline: f.HoldsPipeline,
			Host: f.Host, Group: f.Group, Help: f.Help, Deprecated: f.Deprecated,
		}
		value := f.Default
		if f.ToolDefault.Present {
			value = f.ToolDefault
		}
		var err error
		if option.Default, err = jsonvalue.Value(f, value); err != nil {
			return nil, err
		}
		if f.Struct != nil {
			if option.Options, err = optionsJSON(f.Struct); err != nil {
				return nil, err
			}
		}
		options = append(options, option)
	}
	return options, nil
}
