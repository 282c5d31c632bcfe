package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/catalog/database"
)

// A ledger decides what each arrival means, given the database and the arrivals before it.
// On a [*writer] it saves what it decides; on the database itself it makes a dry run.
type ledger struct {
	from    database.Querier
	w       *writer
	replace bool

	agents map[string]*storedAgent
	byURL  map[any]string
	// entered holds the bytes of the latest cards that this ledger has taken.
	entered map[string]string
}

func newLedger(from database.Querier, replace bool) *ledger {
	w, _ := from.(*writer)
	return &ledger{from, w, replace, map[string]*storedAgent{}, map[any]string{}, map[string]string{}}
}

func (l *ledger) enterAll(ctx context.Context, arrivals []*arrival) error {
	var ids, urls []any
	for _, a := range arrivals {
		if a.refreshes != nil {
			a.result.ID = a.refreshes.ID
		}
		if a.needsEntry() {
			ids = append(ids, a.result.ID)
		}
		if a.agent.Address != "" && a.agent.ID == "" {
			urls = append(urls, urlHash(a.agent.Address, a.agent.Source.Entry))
		}
	}
	agents, err := loadAgents(ctx, l.from, "id", ids)
	if err != nil {
		return err
	}
	atURLs, err := loadAgents(ctx, l.from, "url_hash", urls)
	if err != nil {
		return err
	}
	maps.Copy(agents, atURLs)
	for id, agent := range agents {
		if l.agents[id] == nil {
			l.note(ctx, agent)
		}
	}
	for _, a := range arrivals {
		if !a.needsEntry() {
			continue
		}
		enter := l.enterImport
		if a.refreshes != nil {
			enter = l.enterRefresh
		}
		if err := enter(ctx, a); err != nil {
			return err
		}
	}
	return nil
}

// note keeps an agent's state. Of several that --id has put on one URL, the URL stands for the first by id.
func (l *ledger) note(ctx context.Context, agent *storedAgent) {
	l.agents[agent.ID] = agent
	key := urlHash(agent.Address, agent.Source.Entry)
	if other := l.byURL[key]; key != nil && PrincipalOf(ctx).sees(agent.Namespace) && (other == "" || agent.ID < other) {
		l.byURL[key] = agent.ID
	}
}

func (l *ledger) enterImport(ctx context.Context, a *arrival) error {
	p, id := PrincipalOf(ctx), a.result.ID
	old := l.agents[id]
	// A card that was renamed at its URL is still the same agent.
	if bound := l.agents[l.byURL[urlHash(a.agent.Address, a.agent.Source.Entry)]]; a.agent.ID == "" && bound != nil && bound.isFrom(&a.agent) && (old == nil || !old.isFrom(&a.agent)) {
		old, id = bound, bound.ID
	}
	sameSource := old != nil && old.isFrom(&a.agent)
	if sameSource && old.Address != "" && !l.replace {
		a.agent.Namespace = old.Namespace
	}
	switch {
	case old != nil && !p.sees(old.Namespace), !p.sees(a.agent.Namespace), old == nil && p.Namespace != "" && !strings.HasPrefix(id, p.Namespace+"/"):
		a.refusef(NamespaceNotAllowed, "the token is limited to the namespace %s; the card's provider.organization must name it, and the id must start with %s/", p.Namespace, p.Namespace)
	case old != nil && !sameSource && !l.replace:
		a.refusef(card.SourceConflict, "the id %s belongs to %s; if this is another agent, give it its own id with --id, and if it is the same one from a new place, use --replace", id, old.origin())
	default:
		a.agent.ID = id
		return l.enter(ctx, a, old, old != nil && !sameSource)
	}
	return nil
}

// isFrom reports whether a new card has the source that the agent's id is bound to.
func (old *storedAgent) isFrom(next *storedAgent) bool {
	if old.Address != "" || next.Address != "" {
		return old.Address == next.Address && old.Source.Entry == next.Source.Entry
	}
	same := func(a, b string) bool { return a != "" && a == b }
	return same(old.Source.Path, next.Source.Path) || same(old.EndpointDigest, next.EndpointDigest) || old.Fingerprint == next.Fingerprint
}

func (old *storedAgent) origin() string {
	text := "the card from " + old.Source.String()
	if old.Address == "" && old.Endpoint != "" {
		text += fmt.Sprintf(" with the endpoint %.200s", old.Endpoint)
	}
	if old.IsRemoved() {
		text += ", which is removed but not purged"
	}
	return text
}

// enter takes a card that has passed every check. old is nil for a new agent.
func (l *ledger) enter(ctx context.Context, a *arrival, old *storedAgent, rebound bool) error {
	next, r := new(a.agent), &a.result
	switch {
	case old == nil:
		r.Outcome, next.Revision = Created, 1
	case old.Fingerprint == next.Fingerprint:
		r.Outcome, next.Revision = Unchanged, old.Revision
	default:
		before, err := l.latestCard(ctx, old)
		if err != nil {
			return err
		}
		r.Outcome, next.Revision, r.Diff = Updated, old.Revision+1, new(diff.Compare(before, a.card))
	}
	if old != nil && !rebound && next.Address == "" {
		next.Source.Path = cmp.Or(next.Source.Path, old.Source.Path)
	}
	r.ID, r.Namespace, r.Revision, r.Undeleted = next.ID, next.Namespace, next.Revision, old != nil && old.IsRemoved()
	l.note(ctx, next)
	l.entered[next.ID] = a.card.Doc().Source
	if l.w == nil {
		return nil
	}
	return l.w.save(ctx, a, old, next, rebound)
}

func (l *ledger) latestCard(ctx context.Context, agent *storedAgent) (*card.Card, error) {
	if text, ok := l.entered[agent.ID]; ok {
		return card.Parse([]byte(text))
	}
	latest, _, err := loadCard(ctx, l.from, &agent.Agent, 0)
	return latest, err
}
