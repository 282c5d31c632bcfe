package cli

import "github.com/spf13/cobra"

func (a *app) lspCommand() *cobra.Command { return nil }
