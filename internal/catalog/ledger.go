package catalog

import (
	"cmp"
	"context"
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
	folders folders

	agents   map[string]*storedAgent
	bySource map[any]string
	// entered holds the bytes of the latest cards that this ledger has taken.
	entered map[string]string
}

func newLedger(from database.Querier, request ImportRequest) *ledger {
	w, _ := from.(*writer)
	return &ledger{from, w, request.Replace, foldersOf(request.Folders), map[string]*storedAgent{}, map[any]string{}, map[string]string{}}
}

func (l *ledger) enterAll(ctx context.Context, arrivals []*arrival) error {
	var ids, sources []any
	for _, a := range arrivals {
		if a.refreshes != nil {
			a.result.ID = a.refreshes.ID
		}
		if a.needsEntry() {
			ids = append(ids, a.result.ID)
		}
		if l.goesBySource(a) {
			sources = append(sources, a.agent.sourceKey())
		}
	}
	agents, err := loadAgents(ctx, l.from, "id", ids)
	if err != nil {
		return err
	}
	atSources, err := loadAgents(ctx, l.from, "url_hash", sources)
	if err != nil {
		return err
	}
	maps.Copy(agents, atSources)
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

// goesBySource reports whether an arrival takes the id that its source has already. A card that was renamed
// at its URL is still the same agent, and the import of a directory has no way to repeat a file's --id.
func (l *ledger) goesBySource(a *arrival) bool {
	return a.agent.ID == "" && (a.agent.Address != "" || l.folders.have(a.agent.Source.Path))
}

// areSiblings reports whether two cards are from different files of the directories that are imported.
func (l *ledger) areSiblings(old, next *storedAgent) bool {
	return old != nil && old.Source.Path != next.Source.Path && l.folders.have(old.Source.Path) && l.folders.have(next.Source.Path)
}

// note keeps an agent's state. Of several that --id has put on one source, the source stands for the first by id.
func (l *ledger) note(ctx context.Context, agent *storedAgent) {
	l.agents[agent.ID] = agent
	key := agent.sourceKey()
	if other := l.bySource[key]; key != nil && PrincipalOf(ctx).sees(agent.Namespace) && (other == "" || agent.ID < other) {
		l.bySource[key] = agent.ID
	}
}

func (l *ledger) enterImport(ctx context.Context, a *arrival) error {
	p, id := PrincipalOf(ctx), a.result.ID
	old := l.agents[id]
	if l.goesBySource(a) && !old.isAt(&a.agent) {
		if bound := l.agents[l.bySource[a.agent.sourceKey()]]; bound.isAt(&a.agent) {
			old, id = bound, bound.ID
		}
	}
	sameSource := old != nil && old.isFrom(&a.agent)
	if sameSource && old.Address != "" && !l.replace {
		a.agent.Namespace = old.Namespace
	}
	switch {
	case old != nil && !p.sees(old.Namespace), !p.sees(a.agent.Namespace), old == nil && p.Namespace != "" && !strings.HasPrefix(id, p.Namespace+"/"):
		a.refusef(NamespaceNotAllowed, "the token is limited to the namespace %s; the card's provider.organization must name it, and the id must start with %s/", p.Namespace, p.Namespace)
	case l.areSiblings(old, &a.agent) && old.Fingerprint != a.agent.Fingerprint:
		a.refusef(card.SourceConflict, "the id %s belongs to %s, and one file of a directory doesn't replace another; import this file alone, once: with its own --id if it is another agent, and with --replace if it is the newer card", id, old.origin())
	case old != nil && !sameSource && !l.replace:
		a.refusef(card.SourceConflict, "the id %s belongs to %s; if this is another agent, give it its own id with --id, and if it is the same one from a new place, use --replace", id, old.origin())
	default:
		a.agent.ID = id
		return l.enter(ctx, a, old, old != nil && !sameSource)
	}
	return nil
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
	if l.entered[next.ID] != "" && l.areSiblings(old, next) { // of two copies the first keeps the id, since an edit to both comes first there
		next.Source.Path = old.Source.Path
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
