package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/lint"
)

func (a *app) convertCommand() *cobra.Command {
	var options card.ConvertOptions
	cmd := &cobra.Command{
		Use:   "convert INPUT... --to 1.0|0.3|dual",
		Short: "Write cards in another layout, with their auth intact",
		Long: `Rewrites a card for 1.0 clients, for 0.3 clients, or for both. Each endpoint keeps the protocol version
that it speaks. What the layout can't hold is listed; losing auth, an endpoint or a signature exits 1.`,
		Example: `  agentcard convert agent-card.json --to dual --endpoint 1.0=https://agent.example.com/a2a/v1
  agentcard convert agent-card.json --to 1.0 --base-url https://staging.example.com -o staging.json
  agentcard convert cards/ --to dual --write`,
		Args: wantArgs(1, -1, anInput),
	}
	to := choiceFlag(cmd, "to", "", "the layout to write", "1.0", "0.3", "dual")
	requireFlags(cmd, "to")
	endpoints := cmd.Flags().StringArray("endpoint", nil, "declare that the server also answers at `VERSION[,BINDING]=URL`; the binding is JSONRPC if not given")
	cmd.Flags().StringVar(&options.BaseURL, "base-url", "", "move every endpoint to this `origin`")
	cmd.Flags().BoolVar(&options.AllowLoss, "allow-loss", false, "convert even if auth, an endpoint or a signature is lost")
	destination := destinationFlags(cmd)
	a.addRemoteFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if _, err := card.ParseBaseURL(options.BaseURL); err != nil && options.BaseURL != "" {
			return usageError{err}
		}
		for _, endpoint := range *endpoints {
			i, err := parseEndpoint(endpoint)
			if err != nil {
				return err
			}
			options.Add = append(options.Add, i)
		}
		return a.rewriteCards(args, destination, func(in input.Input) rewritten { return convert(in.Card, card.Layout(*to), options) })
	}
	return cmd
}

func parseEndpoint(flag string) (card.Interface, error) {
	kind, url, _ := strings.Cut(flag, "=")
	version, binding, _ := strings.Cut(kind, ",")
	i := card.Interface{URL: url, Binding: binding, ProtocolVersion: version}
	release, ok := spec.ParseRelease(version)
	if address, err := i.Address(); !ok || !release.Exists() || err != nil || address.Host == "" {
		return i, usagef("--endpoint %q: write the version and an absolute URL, as in 1.0=https://agent.example.com/a2a", flag)
	}
	if binding != "" && !slices.Contains(spec.Bindings, binding) && !strings.Contains(binding, ":") {
		return i, usagef("--endpoint %q: the binding is JSONRPC, HTTP+JSON, GRPC or a URI", flag)
	}
	return i, nil
}

func convert(c *card.Card, to card.Layout, options card.ConvertOptions) rewritten {
	conversion, err := card.Convert(c, to, options)
	if stopped, ok := errors.AsType[*card.LossError](err); ok {
		return rewritten{notes: describeLosses("would lose", stopped.Losses), err: denial{errors.New("not converted; --allow-loss converts it all the same")}}
	}
	if errors.Is(err, card.ErrNoEndpoint) {
		err = fmt.Errorf("%w; declare one with --endpoint 1.0=URL or --endpoint 0.3=URL", err)
	}
	if err != nil {
		return rewritten{err: denial{err}}
	}
	result := conversion.Card
	notes := append(describeLosses("lost", conversion.Losses), conversion.Notes...)
	for _, legacy := range []bool{false, true} {
		version, layout := spec.CurrentProtocol, card.Layout10
		if legacy {
			version, layout = "0.3", card.Layout03
		}
		if (to == layout || to == card.LayoutDual) && !slices.ContainsFunc(result.Interfaces, func(i card.Interface) bool { return i.IsLegacy() == legacy }) {
			notes = append(notes, fmt.Sprintf("if the server does speak %s, declare where with --endpoint %[1]s=URL", version))
		}
	}
	findings := lint.Check(result, lint.Options{}).Findings
	if i := slices.IndexFunc(findings, func(f lint.Finding) bool { return f.Severity == lint.Error }); i >= 0 {
		notes = append(notes, "the result fails `agentcard lint`: "+findings[i].Message)
	}
	return rewritten{text: result.Bytes(), notes: notes}
}

func describeLosses(verb string, losses []card.Loss) []string {
	var lines []string
	for _, loss := range losses {
		lines = append(lines, fmt.Sprintf("%s %s at %s: %s", verb, loss.Kind, cmp.Or(loss.Pointer, "the top"), loss.Message))
	}
	return lines
}
