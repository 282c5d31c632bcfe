package cli

import "github.com/spf13/cobra"

func (a *app) builderCommand() *cobra.Command { return nil }
