package catalog

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/catalog/database"
)

// A storedAgent is the record of a row of agents.
type storedAgent struct {
	Agent
	// Digest is the SHA-256 of the latest card's bytes.
	Digest string `json:"digest"`
	// Address is Source.URL as it is requested. It can hold a credential, and is never shown.
	Address    string              `json:"address,omitempty"`
	Validators discover.Validators `json:"validators,omitzero"`
}

// A storedRevision is a row of revisions.
type storedRevision struct {
	Revision
	card []byte
}

// encode writes a record. Paths and error messages need not be UTF-8, and are mended.
func encode(record any) string {
	data, err := json.Marshal(record, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // records have only types that JSON holds
	}
	return string(data)
}

// decoded is the destination for a record's column.
type decoded struct{ into any }

func (d decoded) Scan(column any) error {
	if text, ok := column.(string); ok {
		column = []byte(text)
	}
	data, _ := column.([]byte)
	return json.Unmarshal(data, d.into)
}

// records runs a query for one column of records.
func records[T any](ctx context.Context, q database.Querier, query string, args ...any) ([]T, error) {
	all := []T{}
	err := database.Each(ctx, q, query, args, func(rows *sql.Rows) error {
		all = append(all, *new(T))
		return rows.Scan(decoded{&all[len(all)-1]})
	})
	return all, err
}

// idArgs leaves out what can't be an id, which PostgreSQL might refuse as text.
func idArgs(ids []string) []any {
	args := make([]any, 0, len(ids))
	for _, id := range ids {
		if isID(id) {
			args = append(args, id)
		}
	}
	return args
}

func loadAgents(ctx context.Context, q database.Querier, column string, keys []any) (map[string]*storedAgent, error) {
	agents := make(map[string]*storedAgent, len(keys))
	err := database.EachIn(ctx, q, "SELECT record FROM agents WHERE "+column+" IN", keys, func(rows *sql.Rows) error {
		agent := &storedAgent{}
		err := rows.Scan(decoded{agent})
		agents[agent.ID] = agent
		return err
	})
	return agents, err
}

// loadAgent returns an agent, removed or not, if the principal has the role and sees it.
func loadAgent(ctx context.Context, q database.Querier, role Role, id string) (*storedAgent, error) {
	p, err := Require(ctx, role)
	if err != nil {
		return nil, err
	}
	agents, err := loadAgents(ctx, q, "id", idArgs([]string{id}))
	if err != nil {
		return nil, err
	}
	if agent := agents[id]; agent != nil && p.sees(agent.Namespace) {
		return agent, nil
	}
	return nil, noSuchAgent(id)
}

// loadRevision returns a revision of an agent, and the latest for zero.
func loadRevision(ctx context.Context, q database.Querier, agent *Agent, number int) (*storedRevision, error) {
	if number == 0 {
		number = agent.Revision
	}
	if number < 0 || number > agent.Revision {
		return nil, errorf(http.StatusNotFound, "%s has no revision %d; its latest is %d", agent.ID, number, agent.Revision)
	}
	r := &storedRevision{}
	err := q.QueryRowContext(ctx, "SELECT record, card FROM revisions WHERE agent = $1 AND revision = $2", agent.ID, number).Scan(decoded{&r.Revision}, &r.card)
	if errors.Is(err, sql.ErrNoRows) { // purged just now
		err = noSuchAgent(agent.ID)
	}
	return r, err
}

func loadCard(ctx context.Context, q database.Querier, agent *Agent, number int) (*card.Card, *storedRevision, error) {
	revision, err := loadRevision(ctx, q, agent, number)
	if err != nil {
		return nil, nil, err
	}
	c, err := card.Parse(revision.card)
	return c, revision, err
}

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
		if err := tx.LockRow(ctx, "SELECT seq FROM catalog").Scan(&w.seq); err != nil {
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
	err := w.Insert(ctx, "INSERT INTO agents (id, seq, removed, derived, url_hash, refresh_at, facets, search_text, record)",
		`ON CONFLICT (id) DO UPDATE SET seq = excluded.seq, removed = excluded.removed, derived = excluded.derived, url_hash = excluded.url_hash,
		refresh_at = excluded.refresh_at, facets = excluded.facets, search_text = excluded.search_text, record = excluded.record`, w.agents)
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
func (w *writer) putAgent(agent *storedAgent, c *card.Card) {
	w.seq++
	w.gathered[agent.ID] = true
	w.agents = append(w.agents, []any{
		agent.ID, w.seq, bit(agent.IsRemoved()), derivation(), urlHash(agent.Address, agent.Source.Entry), w.catalog.nextRefresh(&agent.Agent),
		facetLines(&agent.Agent, c), searchText(c), encode(agent),
	})
}

// putQuietly writes an agent in which nothing has changed that followers hold.
func (w *writer) putQuietly(ctx context.Context, agent *storedAgent) error {
	_, err := w.ExecContext(ctx, "UPDATE agents SET refresh_at = $1, record = $2 WHERE id = $3", w.catalog.nextRefresh(&agent.Agent), encode(agent), agent.ID)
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

// urlHash is the key by which an agent is found from its URL, which may be too long for an index. It is nil without one.
func urlHash(address, entry string) any {
	if address == "" {
		return nil
	}
	return digest(address + "#" + entry)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
