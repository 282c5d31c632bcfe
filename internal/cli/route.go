package cli

import "github.com/spf13/cobra"

func (a *app) routeCommand() *cobra.Command { return nil }
