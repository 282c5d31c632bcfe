package cli

import "github.com/spf13/cobra"

func (a *app) keygenCommand() *cobra.Command { return nil }
