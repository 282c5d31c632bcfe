package scan

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/report"
)

func (v *visit) paths() Check {
	if v.card != nil && v.found.URL != v.current.URL && v.found.URL != v.legacy.URL {
		isThere := func(a discover.Attempt) bool { return a.Card != nil && differences(v.card, a.Card).Empty() }
		if !isThere(v.current) && !isThere(v.legacy) {
			return warned("the card is at no well-known path, so only callers who know its exact URL find it", "serve it at "+v.current.URL+" too")
		}
	}
	return merge(v.bothFiles(), v.place(), v.versionsAgree())
}

func (v *visit) bothFiles() Check {
	current, legacy := v.current, v.legacy
	switch {
	case current.Card == nil && legacy.Card == nil:
		return skipped("neither file is an Agent Card")
	case current.Card == nil:
		return warned("the card is only at the legacy path agent.json, so current clients won't find it: agent-card.json gives "+outcome(current), "serve it at "+current.URL+" too")
	case legacy.Card == nil:
		return warned("clients before A2A 0.3 ask only for the legacy path agent.json, which gives "+outcome(legacy), "serve the same card at "+legacy.URL)
	}
	return agreement(current.Card, legacy.Card, "agent-card.json and agent.json serve")
}

func (v *visit) versionsAgree() Check {
	if v.variant() == nil {
		return skipped("")
	}
	return agreement(v.card, v.variant(), "requests with and without A2A-Version get")
}

// agreement compares two cards that one site hands to different clients.
func agreement(a, b *card.Card, who string) Check {
	changes := differences(a, b)
	if changes.Empty() {
		return passed(who + " the same card")
	}
	check := failed(who+" different cards", "serve both from one source").with(describe(changes))
	if !slices.ContainsFunc(changes.Changes, func(c diff.Change) bool {
		return slices.ContainsFunc(c.Details, func(d diff.Detail) bool { return !strings.HasPrefix(d.Field, "interfaces") })
	}) {
		check.Status, check.Message = Warn, check.Message+", though only in their interfaces" // each generation may have its own
	}
	return check
}

// place says whether clients find the card from the addresses that people give them. No SDK looks in a second place.
func (v *visit) place() Check {
	path := strings.TrimRight(v.address.EscapedPath(), "/")
	switch {
	case v.card == nil:
	case v.prefix != "" && wantsAuth(v.host.status):
		return warned(fmt.Sprintf("the card is under the path %s, while the root answers HTTP %d to a client that is given only the host", v.prefix, v.host.status),
			"give callers the card's whole URL, or serve it without auth at the root too")
	case v.prefix == "" && path != "" && path != "/.well-known" && v.found.Request.URL != v.address.String() && !strings.HasSuffix(path, ".json"):
		return warned("the card is at the origin and not under the path "+path+", where most clients look if they are given this address",
			"give callers the address without the path, or serve the card under it too")
	}
	return skipped("")
}

func (v *visit) listing() Check {
	const remedy = "list the host's agents at " + ard.CatalogPath + " and " + ard.ARDPath + ", as `agentcard serve DIR` does"
	switch {
	case v.host.listErr == nil:
		return passed("the host lists " + report.Count(v.host.listed, "agent"))
	case !errors.Is(v.host.listErr, discover.ErrNoListing):
		return warned("the host's listing can't be read: "+causeOf(v.host.listErr), remedy)
	case v.host.hasCard:
		return skipped("the host has no listing, but a card at its root")
	}
	return warned("the card is under a path and the host has no listing, so nobody can find its agents from its name", remedy)
}

func (v *visit) drift() Check {
	const remedy = "deploy the source, or bring it up to date; `agentcard diff` shows every change"
	for _, live := range []*card.Card{v.card, v.variant()} {
		if live == nil {
			continue
		}
		changes := describe(differences(v.Expect, live))
		if len(v.Expect.Signatures) > 0 && len(live.Signatures) == 0 {
			changes = append(changes, "signatures: the source is signed, and the live card is not")
		}
		if changes != nil && live != v.card {
			return failed("the card for clients that send A2A-Version has drifted from the source", remedy).with(changes)
		} else if changes != nil {
			return failed("the live card has drifted from the source", remedy).with(changes)
		}
	}
	return passed("the live card says the same as the source")
}

// differences ignores what comes of writing a card in another layout, such as a field that 1.0 no longer has.
func differences(source, served *card.Card) diff.Result {
	if bytes.Equal(source.Bytes(), served.Bytes()) {
		return diff.Result{}
	}
	changes := diff.Meaning(source, served)
	if !changes.Empty() && source.Layout != served.Layout {
		if conversion, err := card.Convert(source, served.Layout, card.ConvertOptions{}); err == nil {
			return diff.Meaning(conversion.Card, served)
		}
	}
	return changes
}

func describe(result diff.Result) []string {
	var lines []string
	for _, change := range result.Changes {
		for _, detail := range change.Details {
			place := detail.Field
			if change.Skill != "" {
				place = strings.TrimSpace(fmt.Sprintf("skill %.80q %s", change.Skill, detail.Field))
			}
			lines = append(lines, place+": "+detail.Message)
		}
	}
	return lines
}
