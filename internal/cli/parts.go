package cli

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/pipeline"
)

// keyParts holds the flags that add parts to a key.
type keyParts struct{}

func (*keyParts) bind(*cobra.Command) {}

func (*keyParts) collect() ([]pipeline.KeyPart, error) { return nil, nil }
