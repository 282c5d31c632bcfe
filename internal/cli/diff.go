package cli

import "github.com/spf13/cobra"

func (a *app) diffCommand() *cobra.Command { return nil }
