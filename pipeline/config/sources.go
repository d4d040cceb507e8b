package config

import (
	"github.com/pipeopt/pipeopt/internal/layered"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Source is a place that values come from. It is read anew by each [Load].
type Source interface{ layered.Source }

// File reads a JSON object of options from a file. The empty path names none. If
// the file cannot be opened, [Load] returns that error.
func File(path string) Source { return layered.File(path) }

// JSON reads a JSON object of options, such as [Marshal] writes.
func JSON(data []byte) Source { return layered.JSON(data) }

// Env reads a variable for each option: prefix, then the name in upper case with
// `_` for `-`. With the prefix "MYCC_", vector-size comes from MYCC_VECTOR_SIZE.
func Env(prefix string) Source { return layered.Env(prefix) }

// Spec reads one element, such as "lower{vectorize tile-sizes=4,4}", or only what
// stands between its braces. It warns where it overrides the environment.
func Spec(text string) Source { return layered.Spec(text) }

// Settings reads "key:value, key:value". It warns where it overrides the environment.
func Settings(text string) Source { return layered.Settings(text) }

// Using gives [Load] the passes that an option's pipeline may name. It sets nothing.
func Using(registry *pipeline.Registry) Source {
	if registry == nil {
		return layered.Using(nil)
	}
	return layered.Using(model.TableOf(registry))
}
