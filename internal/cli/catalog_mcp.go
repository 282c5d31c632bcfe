package cli

import "github.com/spf13/cobra"

func (c *catalogApp) mcpCommand() *cobra.Command { return nil }
