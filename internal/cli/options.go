package cli

import "github.com/spf13/cobra"

func (a *app) optionsCommand() *cobra.Command { return &cobra.Command{Use: "options", Hidden: true} }
