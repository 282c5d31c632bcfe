package cli

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/sign"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify INPUT [--jwks FILE|URL | --key FILE]",
		Short: "Check a card's signatures, and say what they leave uncovered",
		Long: `Accepts the signatures of every official SDK, and exits 0 only if they cover everything of meaning.
Without --jwks or --key, a card that is fetched over https is checked with the keys that its jku names
on that same origin.`,
		Example: `  agentcard verify agent-card.json --jwks jwks.json
  agentcard verify https://agent.example.com --key public.pem
  agentcard verify https://agent.example.com`,
		Args: wantArgs(1, 1, "one card: "+anInput),
	}
	source := keyFlags(cmd, "the public key")
	jwks := cmd.Flags().String("jwks", "", "trust the key set in this `file`, or at this URL")
	refuseEmpty(cmd, "jwks")
	cmd.MarkFlagsMutuallyExclusive("jwks", "key", "key-env")
	allowPartial := cmd.Flags().Bool("allow-partial", false, "exit 0 even if a matching signature leaves fields uncovered")
	format := formatFlag(cmd)
	a.addRemoteFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		pinned, err := a.pinnedKeys(source, *jwks, args[0])
		if err != nil {
			return err
		}
		in, err := a.readCard(args[0])
		if err != nil {
			return err
		}
		if in.Err != nil {
			return a.refuse(in.Path, in.Err, *format)
		}
		v := report.Verified{Path: in.Path}
		if pinned != nil {
			v.Result = sign.Verify(in.Card, pinned)
		} else if err := a.verifyByJKU(&v, in, args[0]); err != nil {
			return a.refuse(in.Path, err, *format)
		}
		v.Rejections = v.Result.Rejections()
		if v.Status != sign.Valid && (v.Status != sign.Partial || !*allowPartial) {
			a.fail(exitNo)
		}
		if *format == "json" {
			return a.printJSON(v)
		}
		return a.print(report.AppendVerified(nil, a.palette(a.stdout), v))
	}
	return cmd
}

// pinnedKeys returns the keys that the user chose to trust, or nil.
func (a *app) pinnedKeys(source *keySource, jwks, cardArg string) (*sign.KeySet, error) {
	switch {
	case jwks == "":
		return source.public()
	case !input.IsURL(jwks):
		return (&keySource{file: jwks}).public()
	}
	client, err := a.clientFor(jwks)
	if err != nil {
		return nil, err
	}
	if input.IsURL(cardArg) { // then --header is meant for the card's origin, which need not be this one
		if client, err = a.clientFor(cardArg); err != nil {
			return nil, err
		}
		client = client.Trusting(jwks, nil)
	}
	if strings.HasPrefix(strings.ToLower(jwks), "http:") {
		a.notef("the keys come over plain http, so anyone on the way could swap them")
	}
	data, err := client.Get(a.ctx, jwks)
	if err != nil {
		return nil, err
	}
	keys, err := sign.ParseKeySet(data)
	if err != nil {
		return nil, usagef("%s: %w", discover.Redact(jwks), err)
	}
	return keys, nil
}

// verifyByJKU checks a card with the keys that its own origin serves. It fails only if a key set
// that could have decided the matter is out of reach.
func (a *app) verifyByJKU(v *report.Verified, in input.Input, typed string) error {
	var sets []*sign.KeySet
	var unreachable error
	why := "give --jwks or --key: a jku is followed only for a card that is fetched over https from that same origin"
	for _, jku := range sign.KeySetURLs(in.Card, in.URL) {
		client, err := a.clientFor(typed)
		if err != nil {
			return err
		}
		shown := discover.Redact(jku)
		switch r, err := client.Do(a.ctx, discover.Request{URL: jku}); {
		case err != nil:
			unreachable = err
		case !sign.MayFollow(in.URL, r.URL):
			why = fmt.Sprintf("the jku %s redirects to another origin, whose keys are not trusted; give --jwks or --key", shown)
		case r.Status != http.StatusOK:
			why = fmt.Sprintf("the jku %s answers HTTP %d", shown, r.Status)
		default:
			keys, err := sign.ParseKeySet(r.Body)
			if err != nil {
				why = fmt.Sprintf("the jku %s is no key set: %v", shown, err)
				continue
			}
			sets, v.KeysFrom, why = append(sets, keys), append(v.KeysFrom, shown), "it is not in the key set at "+shown
		}
	}
	if v.Result = sign.Verify(in.Card, sets...); v.Status != sign.UnknownKey {
		return nil
	}
	v.Reason += "; " + why
	return unreachable
}
