package cli

import (
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
)

// remoteFlags say how URLs are fetched.
type remoteFlags struct{}

// addRemoteFlags lets a command take URLs as inputs.
func (a *app) addRemoteFlags(*cobra.Command) {}

// fetcher returns how the running command reads a URL, or nil if it takes none.
func (a *app) fetcher() (func(address string) (*card.Card, string, error), error) {
	_ = a.remote
	return nil, nil
}
