package scan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/sign"
)

func (v *visit) lint() Check {
	if v.found.Card == nil {
		return failed(explain(v.found.Err))
	}
	// The endpoint check knows where the card came from, and so whether a local address is a fault.
	severities := map[string]lint.Severity{"a2a.local-endpoint": lint.Off}
	maps.Copy(severities, v.Severities)
	r := lint.Check(v.card, lint.Options{Severities: severities})
	var details []string
	remedy := "mend the card's source; `agentcard lint` shows each place"
	for _, severity := range []lint.Severity{lint.Error, lint.Warning} {
		for _, f := range r.Findings {
			if f.Severity == severity {
				details = append(details, fmt.Sprintf("%s [%s]", f.Message, f.Rule))
				if f.Fix != nil && f.Fix.Safe {
					remedy = "run `agentcard lint --fix` on the card's source, and mend what it leaves"
				}
			}
		}
	}
	message := fmt.Sprintf("%s and %s under A2A %s, grade %s", report.Count(r.Count(lint.Error), "error"), report.Count(r.Count(lint.Warning), "warning"), r.Spec, r.Grade)
	switch {
	case r.Fails(lint.Error):
		return failed(message, remedy).with(details)
	case r.Fails(lint.Warning):
		return warned(message, remedy).with(details)
	}
	return passed(message)
}

// cardFor returns the card that a client gets. Only JavaScript 1.x always sends A2A-Version.
func (v *visit) cardFor(client card.Client) *card.Card {
	if client == card.JS10 {
		return cmp.Or(v.variant(), v.card)
	}
	return v.card
}

func (v *visit) canUse(client card.Client) bool {
	return slices.ContainsFunc(v.predictions(), func(p card.Prediction) bool { return p.Client == client && p.Verdict != card.Unusable })
}

// predictions holds each client to the card that it gets.
func (v *visit) predictions() []card.Prediction {
	predictions := v.card.Clients()
	i := slices.IndexFunc(predictions, func(p card.Prediction) bool { return p.Client == card.JS10 })
	if variant := v.variant(); variant != nil {
		predictions[i] = variant.Clients()[i]
	} else if status := v.versioned.Status(); v.found.Card != nil && v.versioned.Card == nil && status != 0 && status < http.StatusTooManyRequests {
		predictions[i] = card.Prediction{Client: card.JS10, Verdict: card.Unusable, Reason: "it sends A2A-Version: 1.0, and gets " + outcome(v.versioned), Remedy: "serve the card whatever that header says"}
	}
	return predictions
}

func (v *visit) clients() Check {
	speaksLegacy := slices.ContainsFunc(v.card.Interfaces, card.Interface.IsLegacy)
	var able, unable, details []string
	var matters *card.Prediction
	for _, p := range v.predictions() {
		if p.Verdict == card.OK {
			able = append(able, string(p.Client))
			continue
		}
		unable, details = append(unable, string(p.Client)), append(details, fmt.Sprintf("%s: %s: %s", p.Client, p.Verdict, p.Reason))
		isLegacy := p.Client == card.Go03 || p.Client == card.JS03 || p.Client == card.Python03
		if matters == nil && (speaksLegacy || !isLegacy) {
			matters = &p
		}
	}
	switch {
	case unable == nil:
		return passed("every official SDK can use the card")
	case matters == nil:
		return passed(strings.Join(able, ", ") + " can use the card, and the agent doesn't speak 0.3")
	}
	remedy := fmt.Sprintf("for %s, %s; %s", matters.Client, matters.Reason, matters.Remedy)
	if able == nil {
		return failed("no official SDK can use the card as it is written", remedy).with(details)
	}
	return warned(strings.Join(unable, ", ")+" can't use the card as it is written", remedy).with(details)
}

func (v *visit) signature(ctx context.Context) Check {
	check := v.signatureOf(ctx, v.card)
	if variant := v.variant(); variant != nil {
		other := v.signatureOf(ctx, variant)
		other.Message = "for clients that send A2A-Version, " + other.Message
		return worst(check, other)
	}
	return check
}

func (v *visit) signatureOf(ctx context.Context, c *card.Card) Check {
	const signAgain = "sign the card with `agentcard sign`, and serve exactly that file"
	keys, whose := []*sign.KeySet{v.Keys}, "a key that you gave"
	var keyFaults []string
	if v.Keys == nil {
		keys, keyFaults = v.keysOfSite(ctx, c)
		whose = "a key that the site publishes"
	}
	result := sign.Verify(c, keys...)
	switch {
	case result.Status == sign.Unsigned && v.Keys == nil:
		return skipped("the card is not signed")
	case result.Status == sign.UnknownKey && keyFaults != nil:
		return warned("the card is signed, but its keys can't be read", "publish the key set at the signature's jku").with(keyFaults)
	case result.Status == sign.UnknownKey && keys == nil:
		return Check{Status: Skip, Message: "the card is signed, but points to no keys on its own https origin", Remedy: "pass the keys that you trust with --jwks"}
	case result.Status == sign.Partial:
		return failed("the signature leaves parts of the card open for anyone to write", signAgain).with(result.Uncovered)
	case result.Status != sign.Valid:
		return failed(string(result.Status)+": "+result.Reason, signAgain)
	}
	var details []string
	for _, rejection := range result.Rejections() {
		if v.cardFor(rejection.Client) == c && v.canUse(rejection.Client) {
			details = append(details, rejection.String())
		}
	}
	if details != nil {
		return warned("signed by "+whose+", but some SDKs reject the signature", "if callers verify with those, see `agentcard sign --for`").with(details)
	}
	return passed("signed by " + whose)
}

// keysOfSite fetches the key sets that the signatures point to on the card's own origin.
func (v *visit) keysOfSite(ctx context.Context, c *card.Card) (keys []*sign.KeySet, faults []string) {
	cardURL := v.found.Response.URL
	for _, url := range sign.KeySetURLs(c, cardURL) {
		r, err := v.client.Do(ctx, discover.Request{URL: url})
		var set *sign.KeySet
		switch {
		case err != nil:
		case r.Status != http.StatusOK:
			err = fmt.Errorf("HTTP %d", r.Status)
		case !sign.MayFollow(cardURL, r.URL):
			err = fmt.Errorf("it redirects to another origin, %s", r.URL)
		default:
			set, err = sign.ParseKeySet(r.Body)
		}
		if err != nil {
			faults = append(faults, shownURL(url)+": "+causeOf(err))
		} else {
			keys = append(keys, set)
		}
	}
	return keys, faults
}
