package catalog

import (
	"context"
	"time"

	"github.com/agentcard/agentcard/internal/catalog/database"
)

// A writer is a transaction that holds the catalog's one write lock. It gathers rows, and writes them together.
type writer struct {
	*database.Tx
	catalog *Catalog
	seq     int64
	at      time.Time
	by      string

	agents, revisions, changes [][]any
	gathered                   map[string]bool
}

// write runs work under the write lock, and commits all of it or nothing.
func (c *Catalog) write(ctx context.Context, work func(*writer) error) error {
	return c.db.Write(ctx, func(tx *database.Tx) error {
		w := &writer{Tx: tx, catalog: c, by: PrincipalOf(ctx).signature(), gathered: map[string]bool{}}
		if err := tx.LockRow(ctx, "SELECT seq FROM catalog", &w.seq); err != nil {
			return err
		}
		first := w.seq
		w.at = now()
		if err := work(w); err != nil {
			return err
		}
		if err := w.flush(ctx); err != nil || w.seq == first {
			return err
		}
		_, err := tx.ExecContext(ctx, "UPDATE catalog SET seq = $1", w.seq)
		return err
	})
}

// touch must come before an agent is read or put a second time in one transaction.
func (w *writer) touch(ctx context.Context, id string) error {
	if w.gathered[id] {
		return w.flush(ctx)
	}
	return nil
}

func (w *writer) flush(ctx context.Context) error {
	err := w.Insert(ctx, "INSERT INTO agents (id, seq, removed, derived, url_hash, checked_at, patience, facets, search_text, record)",
		`ON CONFLICT (id) DO UPDATE SET seq = excluded.seq, removed = excluded.removed, derived = excluded.derived, url_hash = excluded.url_hash,
		checked_at = excluded.checked_at, patience = excluded.patience, claimed_until = 0,
		facets = excluded.facets, search_text = excluded.search_text, record = excluded.record`, w.agents)
	if err == nil {
		err = w.Insert(ctx, "INSERT INTO revisions (agent, revision, record, card)",
			"ON CONFLICT (agent, revision) DO UPDATE SET record = excluded.record, card = excluded.card", w.revisions)
	}
	if err == nil {
		err = w.Insert(ctx, "INSERT INTO changes (seq, agent, namespace, kind, breaking, record)", "", w.changes)
	}
	w.agents, w.revisions, w.changes = nil, nil, nil
	clear(w.gathered)
	return err
}

// putAgent writes an agent, whose latest card is c, where followers will find it.
func (w *writer) putAgent(agent *storedAgent, c reading) {
	w.seq++
	w.gathered[agent.ID] = true
	w.agents = append(w.agents, []any{
		agent.ID, w.seq, bit(agent.IsRemoved()), derivation(), agent.sourceKey(), checkedAt(&agent.Agent), patience(agent.Health),
		facetLines(&agent.Agent, c.Card), searchText(c.Card), encode(agent),
	})
}

// rewriteAgent is putAgent for an agent whose latest card is stored already.
func (w *writer) rewriteAgent(ctx context.Context, agent *storedAgent) error {
	latest, _, err := loadCard(ctx, w, &agent.Agent, 0)
	if err != nil {
		return err
	}
	shown := w.catalog.read(latest)
	agent.describe(shown)
	w.putAgent(agent, shown)
	return nil
}

// putQuietly writes an agent in which nothing has changed that followers hold.
func (w *writer) putQuietly(ctx context.Context, agent *storedAgent) error {
	_, err := w.ExecContext(ctx, "UPDATE agents SET checked_at = $1, patience = $2, claimed_until = 0, record = $3 WHERE id = $4",
		checkedAt(&agent.Agent), patience(agent.Health), encode(agent), agent.ID)
	return err
}

func (w *writer) putRevision(id string, revision Revision, card []byte) {
	w.gathered[id] = true
	w.revisions = append(w.revisions, []any{id, revision.Revision, encode(revision), card})
}

// announce adds a change to the feed.
func (w *writer) announce(kind ChangeKind, agent *Agent, breaking bool, summary string) {
	w.seq++
	w.putChange(Change{
		Seq: w.seq, Kind: kind, Agent: agent.ID, Name: clip(agent.Name, maxValueBytes), Namespace: agent.Namespace,
		Revision: agent.Revision, Breaking: breaking, Summary: summary, At: w.at, By: w.by,
	})
}

func (w *writer) putChange(change Change) {
	w.changes = append(w.changes, []any{change.Seq, change.Agent, NamespaceKey(change.Namespace), string(change.Kind), bit(change.Breaking), encode(change)})
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
