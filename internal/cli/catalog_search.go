package cli

import "github.com/spf13/cobra"

func (c *catalogApp) searchCommand() *cobra.Command { return nil }
