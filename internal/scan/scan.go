// Package scan looks at a site as a calling agent would, and says why a caller would fail there.
package scan

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/secret"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/sign"
)

// A Status is a check's verdict.
type Status string

// The verdicts. Skip is for what doesn't apply, or can't be told.
const (
	Pass Status = "pass"
	Warn Status = "warn"
	Fail Status = "fail"
	Skip Status = "skip"
)

// A Check is one question about a site, answered. Its texts may hold a stranger's.
type Check struct {
	ID      string `json:"id"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Interface names the endpoint that a probe called.
	Interface string `json:"interface,omitempty"`
	// Details are the single findings behind the message.
	Details []string `json:"details,omitempty"`
}

// A Target is the report on one address.
type Target struct {
	Address string `json:"address"`
	// CardURL is the URL that answered with the card, and Name the agent's.
	CardURL string `json:"cardUrl"`
	Name    string `json:"name,omitempty"`
	// Basic is the verdict of the first four checks, and Status the worst of all.
	Basic    Status             `json:"basic"`
	Status   Status             `json:"status"`
	Attempts []discover.Summary `json:"attempts"`
	Checks   []Check            `json:"checks"`
	// Error is set if the address itself was refused.
	Error *card.Refusal `json:"error,omitzero"`
}

// A Scanner scans sites. Set its fields before the first scan; only Client is needed.
type Scanner struct {
	Client *discover.Client
	// Header is sent to the origin of each address that is scanned.
	Header http.Header
	// Probe also calls the card's interfaces.
	Probe bool
	// Expect is the source that the live card must not have drifted from.
	Expect *card.Card
	// Keys check signatures, in place of those that a card points to.
	Keys *sign.KeySet
	// Severities overrides the lint rules' own.
	Severities map[string]lint.Severity
	// Concurrency and PerHost limit how many addresses [Scanner.All] scans at once.
	// A scan makes one request at a time.
	Concurrency, PerHost int

	hosts sync.Map // origin → func() host
}

// Scan runs every check on an address that the user gave in person.
func (s *Scanner) Scan(ctx context.Context, address string) Target {
	v := s.visit(ctx, address)
	t := Target{Address: discover.Redact(address), Basic: Pass, Attempts: discover.Summarize(v.attempts), Checks: v.basicChecks()}
	if _, err := discover.ParseAddress(address); err != nil {
		t.Error = refusalIn(err)
	}
	if slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Status != Pass }) {
		t.Basic = Fail
	}
	if v.card != nil {
		t.CardURL, t.Name = v.found.Response.URL, fmt.Sprintf("%.120s", secret.MaskText(v.card.Name))
	}
	t.Checks = append(t.Checks, v.otherChecks(ctx)...)
	t.Status = worst(t.Checks...).Status
	return t
}

func (v *visit) otherChecks(ctx context.Context) []Check {
	var checks []Check
	run := func(id string, possible bool, check func() Check) {
		result := skipped("there is no card to check")
		if possible {
			result = check()
		}
		checks = append(checks, result.named(id))
	}
	hasCard := v.card != nil
	run("paths", hasCard || v.legacy.Card != nil, v.paths)
	run("content-type", hasCard, v.contentType)
	run("https", hasCard, v.https)
	run("public", hasCard || wantsAuth(v.found.Status()), func() Check { return v.public(ctx) })
	run("cors", hasCard, func() Check { return v.cors(ctx) })
	run("caching", hasCard, func() Check { return v.caching(ctx) })
	run("lint", hasCard, v.lint)
	run("clients", hasCard, v.clients)
	run("signature", hasCard, func() Check { return v.signature(ctx) })
	run("endpoint", hasCard, v.endpoints)
	if v.host != nil && hasCard {
		run("listing", true, v.listing)
	}
	if v.Expect != nil {
		run("expect", hasCard, v.drift)
	}
	if v.Probe && hasCard {
		checks = append(checks, v.probeAll(ctx)...)
	}
	return checks
}

func passed(message string) Check  { return Check{Status: Pass, Message: message} }
func skipped(message string) Check { return Check{Status: Skip, Message: message} }
func warned(message, remedy string) Check {
	return Check{Status: Warn, Message: message, Remedy: remedy}
}
func failed(message, remedy string) Check {
	return Check{Status: Fail, Message: message, Remedy: remedy}
}

func (c Check) named(id string) Check {
	c.ID = id
	return c
}

// with adds details, but no more than a person would read.
func (c Check) with(details []string) Check {
	const most = 10
	for _, detail := range details[:min(len(details), most)] {
		c.Details = append(c.Details, fmt.Sprintf("%.400s", detail))
	}
	if len(details) > most {
		c.Details = append(c.Details, fmt.Sprintf("and %d more", len(details)-most))
	}
	return c
}

func (s Status) weight() int { return slices.Index([]Status{Skip, Pass, Warn, Fail}, s) }

// worst returns the first of the checks with the worst verdict.
func worst(checks ...Check) Check {
	return slices.MaxFunc(checks, func(a, b Check) int { return a.Status.weight() - b.Status.weight() })
}

// merge makes one check of several answers to its question: the worst, with the other faults as details.
func merge(checks ...Check) Check {
	result := worst(checks...)
	seen := map[string]bool{result.Message: true}
	var others []string
	for _, c := range checks {
		if c.Remedy != "" && c.Status != Skip && !seen[c.Message] {
			seen[c.Message] = true
			others = append(others, strings.TrimSuffix(c.Message+"; "+c.Remedy, "; "+result.Remedy))
		}
	}
	return result.with(others)
}

// shownURL makes a URL that a card or a server gave fit for a report.
func shownURL(url string) string { return fmt.Sprintf("%.200s", secret.MaskText(discover.Redact(url))) }
