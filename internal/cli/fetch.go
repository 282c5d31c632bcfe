package cli

import "github.com/spf13/cobra"

func (a *app) fetchCommand() *cobra.Command { return nil }
