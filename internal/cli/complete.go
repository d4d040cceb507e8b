package cli

import "github.com/spf13/cobra"

func (a *app) addCompletion(*cobra.Command) {}
