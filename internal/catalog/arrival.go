package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/sign"
)

// An arrival is one card on its way in.
type arrival struct {
	// get sets card, and for a URL also the source in agent. It is nil where they are set already.
	get   func(context.Context, *arrival) error
	card  *card.Card
	shown reading
	// agent is as the card and its source describe it. Its ID is set only where the caller chose one.
	agent storedAgent
	// refreshes is the agent as it stood when its refresh began.
	refreshes *storedAgent
	// item is the place in the request of the item that gave it.
	item   int
	remote bool
	result ImportResult
}

const (
	parallelFetches = 16
	// batchBytes ends a batch of large cards early.
	batchBytes = 16 << 20
)

func (a *arrival) refuse(err error) { a.result.Outcome, a.result.Error = Refused, report.Refusal(err) }

func (a *arrival) refusef(code card.Code, format string, args ...any) {
	a.refuse(&card.Refusal{Code: code, Message: fmt.Sprintf(format, args...)})
}

func (a *arrival) needsEntry() bool { return a.result.Error == nil || a.refreshes != nil }

func (a *arrival) setAddress(address, entry string) {
	a.agent.Address, a.agent.Source = address, Source{URL: discover.Redact(address), Entry: entry}
	a.result.Source = a.agent.Source.String()
}

// together calls work with 0, 1 and so on, on several goroutines, until count or until one returns
// false. It returns the number of calls.
func together(workers, count int, work func(i int) (more bool)) int {
	var next atomic.Int64
	var stop atomic.Bool
	var group sync.WaitGroup
	for range min(workers, count) {
		group.Go(func() {
			for !stop.Load() {
				if i := int(next.Add(1)) - 1; i >= count || !work(i) {
					stop.Store(true)
				}
			}
		})
	}
	group.Wait()
	return min(int(next.Load()), count)
}

// expand gives each item its arrivals. It reads listings, and leaves the cards that they name for later.
func (c *Catalog) expand(ctx context.Context, items []Item) []*arrival {
	lists := make([][]*arrival, len(items))
	together(parallelFetches, len(items), func(i int) bool {
		switch item := items[i]; {
		case item.Discover != "":
			lists[i] = c.discover(ctx, item)
		case item.URL != "":
			lists[i] = []*arrival{c.fromURL(item.URL, discover.Validators{})}
		default:
			lists[i] = []*arrival{fromText(item)}
		}
		for _, a := range lists[i] {
			a.agent.ID, a.item = items[i].ID, i
		}
		return true
	})
	return slices.Concat(lists...)
}

func fromText(item Item) *arrival {
	a := &arrival{card: item.Parsed}
	a.agent.Source.Path = item.Path
	a.result.Source = cmp.Or(item.Label, a.agent.Source.String())
	if a.card == nil {
		a.get = func(_ context.Context, a *arrival) (err error) {
			a.card, err = card.Parse(item.Card)
			return err
		}
	}
	return a
}

func (c *Catalog) fromURL(address string, since discover.Validators) *arrival {
	a := &arrival{remote: true, result: ImportResult{Source: discover.Redact(address)}}
	a.get = func(ctx context.Context, a *arrival) error {
		found, err := c.options.Fetcher.Fetch(ctx, address, since)
		if err != nil {
			return err
		}
		if a.setFound(found); found.NotModified { // the policy and the trusted keys may have changed all the same
			a.card, _, err = loadCard(ctx, c.db, &a.refreshes.Agent, 0)
		}
		return err
	}
	return a
}

func (a *arrival) setFound(found *discover.Result) {
	a.card, a.agent.Validators = found.Card, found.Validators
	a.setAddress(found.Request.URL, "")
}

// discover returns the cards that a site lists, and then its own.
func (c *Catalog) discover(ctx context.Context, item Item) []*arrival {
	own := &arrival{result: ImportResult{Source: discover.Redact(item.Discover)}}
	found, err := c.options.Fetcher.Discover(ctx, item.Discover, discover.Validators{})
	if err == nil {
		own.setFound(found)
	} else {
		own.refuse(err)
	}
	namesOneCard := item.ID != "" || err == nil && strings.HasSuffix(strings.Split(item.Discover, "?")[0], ".json")
	if silent := found.Response == nil && err != nil; namesOneCard || silent {
		return []*arrival{own}
	}
	entries, listErr := c.options.Fetcher.List(ctx, item.Discover)
	if listErr != nil && !errors.Is(listErr, discover.ErrNoListing) {
		entries = append(entries, discover.Listed{Listing: item.Discover, Err: listErr})
	}
	var arrivals []*arrival
	for _, entry := range entries {
		a := &arrival{card: entry.Card}
		switch a.setAddress(entry.Listing, entry.Identifier); {
		case entry.Err != nil:
			a.refuse(entry.Err)
		case entry.Card != nil:
		case entry.URL == own.agent.Address:
			continue
		default:
			a = c.fromURL(entry.URL, discover.Validators{})
		}
		arrivals = append(arrivals, a)
	}
	if err == nil || len(arrivals) == 0 {
		arrivals = append(arrivals, own)
	}
	return arrivals
}

// examineSome examines the first arrivals, as many as make a batch, and returns them.
func (c *Catalog) examineSome(ctx context.Context, arrivals []*arrival, request ImportRequest) []*arrival {
	arrivals = arrivals[:min(len(arrivals), batchSize)]
	workers := runtime.GOMAXPROCS(0)
	if slices.ContainsFunc(arrivals, func(a *arrival) bool { return a.remote }) {
		workers = max(workers, parallelFetches)
	}
	var size atomic.Int64
	return arrivals[:together(workers, len(arrivals), func(i int) bool {
		a := arrivals[i]
		if a.get != nil {
			if err := a.get(ctx, a); err != nil {
				a.refuse(err)
			}
		}
		if a.result.Error != nil {
			return true
		}
		c.examine(a, request)
		return size.Add(int64(len(a.card.Doc().Source))) < batchBytes
	})]
}

// examine does all that needs no database, and so no lock.
func (c *Catalog) examine(a *arrival, request ImportRequest) {
	a.shown = c.read(a.card)
	checked, agent, r := a.shown.report, &a.agent, &a.result
	r.Format, r.Spec, r.Score, r.Grade = "A2A Agent Card", checked.Spec, checked.Score, checked.Grade
	if request.DryRun {
		r.Findings = checked.Findings
	}
	if refusal := cmp.Or(checkMeaning(a.card), checkExpansion(a.card)); refusal != nil {
		a.refuse(refusal)
		return
	}
	agent.describe(a.shown)
	agent.Fingerprint, agent.EndpointDigest = a.card.Fingerprint(), endpointDigest(a.card)
	agent.Namespace, agent.Signature, agent.Digest = namespaceOf(a.shown.Card), c.verify(a.card), digest(a.card.Doc().Source)
	r.ID, r.Name, r.Namespace, r.Version = cmp.Or(agent.ID, idOf(agent.Namespace, agent.Name)), agent.Name, agent.Namespace, agent.Version
	r.Fingerprint, r.Signature = agent.Fingerprint, agent.Signature
	for _, threshold := range []lint.Severity{c.options.FailOn, request.FailOn} {
		if checked.Fails(threshold) {
			first := checked.Findings[slices.IndexFunc(checked.Findings, func(f lint.Finding) bool { return f.Severity >= threshold })]
			r.Findings = checked.Findings
			a.refuse(&card.Refusal{Code: LintFailed, Line: first.Line, Column: first.Column, Message: fmt.Sprintf(
				"no finding of the severity %s or above is allowed, and %s says: %s; `agentcard lint --fix` repairs many", threshold, first.Rule, first.Message)})
			return
		}
	}
	if c.options.RequireSignature && agent.Signature.Status != string(sign.Valid) {
		a.refusef(SignatureRequired, "this catalog takes only cards with a valid signature from a key that it trusts, and this card's status is %s; sign it with `agentcard sign`", agent.Signature.Status)
	}
}
