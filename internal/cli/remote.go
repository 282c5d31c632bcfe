package cli

import (
	"errors"
	"net/http"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
)

// remoteFlags say how URLs are fetched.
type remoteFlags struct {
	options            discover.Options
	headers, allowNets []string
	// taken is set when the running command has these flags.
	taken bool

	client *discover.Client
	header http.Header
}

// addRemoteFlags lets a command take URLs as inputs. It takes the command's PreRunE.
func (a *app) addRemoteFlags(cmd *cobra.Command) {
	r, flags := &a.remote, cmd.Flags()
	flags.StringArrayVarP(&r.headers, "header", "H", nil, "send \"`Name: value`\" to the address that you give, and to no other origin")
	flags.StringSliceVar(&r.allowNets, "allow-net", nil, "let redirects and cards lead to this private range (`CIDR`)")
	flags.StringVar(&r.options.CAFile, "ca-file", "", "also trust the certificate authorities in this PEM `file`")
	flags.StringVar(&r.options.CertFile, "cert", "", "show the client certificate in this PEM `file`")
	flags.StringVar(&r.options.KeyFile, "cert-key", "", "the PEM `file` with the client certificate's key")
	flags.DurationVar(&r.options.Timeout, "timeout", discover.DefaultTimeout, "the time that one request may take")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		r.taken = true
		return nil
	}
}

// guardedClient returns the client for addresses that a card names. Call it before starting goroutines.
func (a *app) guardedClient() (*discover.Client, error) {
	r := &a.remote
	if r.client != nil {
		return r.client, nil
	}
	if r.options.Timeout <= 0 {
		return nil, usagef("--timeout must be more than 0, such as 10s")
	}
	r.header = http.Header{}
	for _, line := range r.headers {
		name, value, ok := strings.Cut(line, ":")
		if value = strings.TrimSpace(value); !ok || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, usagef(`write --header as "Name: value", on one line`) // and don't repeat what may be a credential
		}
		r.header.Add(name, value)
	}
	for _, text := range r.allowNets {
		prefix, err := discover.ParseNet(text)
		if err != nil {
			return nil, usagef("--allow-net: %w", err)
		}
		r.options.AllowNets = append(r.options.AllowNets, prefix)
	}
	var err error
	if r.client, err = discover.New(r.options); err != nil {
		return nil, usageError{err}
	}
	return r.client, nil
}

// clientFor returns the client for an address that the user typed: its host is allowed, and its origin gets --header.
func (a *app) clientFor(address string) (*discover.Client, error) {
	client, err := a.guardedClient()
	if err != nil {
		return nil, err
	}
	return client.Trusting(address, a.remote.header), nil
}

// fetcher returns how the running command reads a URL, or nil if it takes none.
func (a *app) fetcher() (func(address string) (*card.Card, string, error), error) {
	if !a.remote.taken {
		return nil, nil
	}
	client, err := a.guardedClient()
	return func(address string) (*card.Card, string, error) {
		found, err := client.Trusting(address, a.remote.header).Discover(a.ctx, address, discover.Validators{})
		if err != nil {
			return nil, "", withoutAddress(address, err)
		}
		return found.Card, found.Response.URL, nil
	}, err
}

// withoutAddress is for an error that is printed after its address, which it then need not repeat.
func withoutAddress(address string, err error) error {
	if failure, ok := errors.AsType[*discover.Error](err); ok && failure.URL == discover.Redact(address) {
		return errors.New(failure.Cause + "; " + failure.Remedy)
	}
	return err
}
