package catalog

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/catalog/database"
	"github.com/agentcard/agentcard/internal/report"
)

const (
	// claimSize agents are fetched at a time, and claimLife is how long other replicas leave them alone.
	claimSize = 2 * parallelFetches
	claimLife = 2 * time.Minute
	// maxDoublings bounds the backoff from a source that keeps failing.
	maxDoublings  = 4
	leastPatience = 900
)

// checkedAt returns when an agent's card was last fetched, or nil if it isn't to be refreshed.
func checkedAt(agent *Agent) any {
	if agent.Source.URL == "" || agent.IsRemoved() {
		return nil
	}
	return agent.Health.CheckedAt.UnixMilli()
}

// patience returns the wait for the next refresh, in thousandths of the interval, which is the
// server's to choose. The jitter spreads out what was imported together.
func patience(health Health) int {
	return (leastPatience + rand.IntN(200)) << min(max(health.Failures-1, 0), maxDoublings)
}

func (c *Catalog) due(ctx context.Context, q database.Querier, limit int) ([]*storedAgent, error) {
	at, every := now().UnixMilli(), c.options.RefreshEvery.Milliseconds()
	return records[*storedAgent](ctx, q, `SELECT record FROM agents
		WHERE checked_at <= $1 AND checked_at + patience * $2 / 1000 <= $3 AND claimed_until <= $3 ORDER BY checked_at LIMIT $4`,
		at-leastPatience*every/1000, every, at, limit)
}

// Refresh fetches the agents' cards again now, and with no ids those of all that came from a URL.
// A failure, or a card that is refused, marks the agent's health and keeps its last good card.
func (c *Catalog) Refresh(ctx context.Context, ids []string) ([]ImportResult, error) {
	p, err := Require(ctx, Write)
	if err != nil {
		return nil, err
	}
	var agents []*storedAgent
	if len(ids) == 0 {
		if agents, err = records[*storedAgent](ctx, c.db, "SELECT record FROM agents WHERE checked_at IS NOT NULL ORDER BY seq"); err != nil {
			return nil, err
		}
		agents = slices.DeleteFunc(agents, func(a *storedAgent) bool { return !p.sees(a.Namespace) })
	}
	for _, id := range ids {
		switch agent, err := loadAgent(ctx, c.db, Write, id); {
		case err != nil:
			return nil, err
		case agent.Address == "":
			return nil, errorf(http.StatusConflict, "%s came from no URL, so there is nothing to fetch; import its card again", id)
		case agent.IsRemoved():
			return nil, errorf(http.StatusConflict, "%s is removed; undelete it first", id)
		default:
			agents = append(agents, agent)
		}
	}
	return c.refresh(ctx, agents)
}

// RefreshDue claims some agents whose time has come, and refreshes them. No two processes claim the
// same one. It returns no results when none is due.
func (c *Catalog) RefreshDue(ctx context.Context) ([]ImportResult, error) {
	if _, err := RequireWhole(ctx, Write); err != nil {
		return nil, err
	}
	agents, err := c.due(ctx, c.db, 1)
	if err != nil || len(agents) == 0 { // an idle server takes no lock
		return nil, err
	}
	claim := func(ctx context.Context, w *writer, until time.Time) error {
		for _, agent := range agents {
			if _, err := w.ExecContext(ctx, "UPDATE agents SET claimed_until = $1 WHERE id = $2", until.UnixMilli(), agent.ID); err != nil {
				return err
			}
		}
		return nil
	}
	err = c.write(ctx, func(w *writer) error {
		if agents, err = c.due(ctx, w, claimSize); err != nil {
			return err
		}
		return claim(ctx, w, w.at.Add(claimLife))
	})
	if err != nil {
		return nil, err
	}
	results, err := c.refresh(ctx, agents)
	if agents = agents[len(results):]; err != nil { // hand back the rest; if that fails too, the claim runs out
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = c.write(ctx, func(w *writer) error { return claim(ctx, w, w.at) })
	}
	return results, err
}

func (c *Catalog) refresh(ctx context.Context, agents []*storedAgent) ([]ImportResult, error) {
	listings := map[string]func() ([]discover.Listed, error){}
	return c.take(ctx, mapped(agents, func(agent *storedAgent) *arrival {
		a := c.fromURL(agent.Address, agent.Validators)
		a.refreshes, a.agent.ID = agent, agent.ID
		if a.setAddress(agent.Address, agent.Source.Entry); agent.Source.Entry != "" {
			if listings[agent.Address] == nil {
				listings[agent.Address] = sync.OnceValues(func() ([]discover.Listed, error) { return c.options.Fetcher.List(ctx, agent.Address) })
			}
			a.get = fromListing(listings[agent.Address])
		}
		return a
	}), ImportRequest{})
}

// fromListing gets a card that stands inside a listing.
func fromListing(list func() ([]discover.Listed, error)) func(context.Context, *arrival) error {
	return func(_ context.Context, a *arrival) error {
		entries, err := list()
		i := slices.IndexFunc(entries, func(e discover.Listed) bool { return e.Identifier == a.agent.Source.Entry })
		switch {
		case err != nil:
			return err
		case i < 0:
			return errors.New("the listing no longer has this entry")
		case entries[i].URL != "":
			return fmt.Errorf("the listing now points to %s; import that with --replace", discover.Redact(entries[i].URL))
		}
		a.card = entries[i].Card
		return entries[i].Err
	}
}

func (l *ledger) enterRefresh(ctx context.Context, a *arrival) error {
	began, old := a.refreshes, l.agents[a.refreshes.ID]
	if old == nil || old.IsRemoved() || old.Digest != began.Digest || old.Revision != began.Revision || !old.isFrom(began) {
		// Another write came first, and what was fetched may be older than it.
		a.result = ImportResult{Source: a.result.Source, ID: began.ID, Outcome: Unchanged}
		if old != nil {
			a.result.Revision, a.result.Fingerprint = old.Revision, old.Fingerprint
		}
		return nil
	}
	refusal := a.result.Error
	if refusal == nil {
		a.agent.Namespace = old.Namespace
		return l.enter(ctx, a, old, false)
	}
	next := *old
	next.Health = Health{Status: CardRefused, CheckedAt: l.w.at, Message: clip(refusal.Error(), 5*maxValueBytes), Failures: old.Health.Failures + 1}
	if refusal.Code == report.IOFailed {
		next.Health.Status, next.Health.Message = Unreachable, clip(refusal.Message, 5*maxValueBytes)
	}
	l.note(ctx, &next)
	if err := l.w.touch(ctx, old.ID); err != nil {
		return err
	}
	if next.Health.Status == old.Health.Status {
		return l.w.putQuietly(ctx, &next)
	}
	return l.w.rewriteAgent(ctx, &next)
}
