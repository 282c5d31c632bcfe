package cli

import "github.com/spf13/cobra"

func (a *app) catalogCommand() *cobra.Command { return nil }
