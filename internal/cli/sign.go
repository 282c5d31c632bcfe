package cli

import "github.com/spf13/cobra"

func (a *app) signCommand() *cobra.Command { return nil }
