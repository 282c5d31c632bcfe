package catalog

import (
	"context"
	"database/sql"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/agentcard/agentcard/internal/catalog/database"
)

// A Cursor is a point in the order of writes, of all processes. Zero is before the first.
type Cursor int64

// A Document is what an index needs of one agent. Secrets in its text are masked.
type Document struct {
	ID string `json:"-"`
	// Gone is set for an agent that was removed or purged. Drop it, if you have it: it has no text.
	Gone bool `json:"-"`
	// Terms are for the test that [Catalog.Matcher] returns.
	Terms       Terms  `json:"-"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`
	// Skills are in the order of the latest card, as in [Detail].
	Skills []SkillText `json:"skills"`
}

// SkillText is the searchable text of a skill.
type SkillText struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Examples    []string `json:"examples,omitempty"`
}

// ErrRewound means that the database was put back to an earlier state. Start afresh, from zero.
var ErrRewound = errors.New("the database is older than what was read from it")

// Head returns the cursor of the latest write. It costs one small query, and needs no principal.
func (c *Catalog) Head(ctx context.Context) (head Cursor, err error) {
	err = c.db.QueryRowContext(ctx, "SELECT seq FROM catalog").Scan(&head)
	return head, err
}

// Follow hands visit every agent that has changed since a cursor, in batches that it may keep, and
// returns the cursor for the next call. From zero it loads the whole catalog. Applied in order, the
// documents miss no write of any process; one may come twice. When nothing has changed it costs one
// small query. It sees all namespaces and needs no principal: [Catalog.Matcher] applies the limits.
// After an error, go on from the cursor that it returns.
func (c *Catalog) Follow(ctx context.Context, after Cursor, visit func([]Document) error) (Cursor, error) {
	return c.follow(ctx, after, "search_text", func(rows []followed) error {
		documents := make([]Document, len(rows))
		for i, row := range rows {
			documents[i] = Document{ID: row.id, Gone: row.removed || row.purged}
			if !documents[i].Gone {
				documents[i].Terms = row.terms
				if err := json.Unmarshal(row.text, &documents[i]); err != nil {
					return err
				}
			}
		}
		return visit(documents)
	})
}

// Documents returns the latest text of some agents, by id, for showing the hits of a search.
// It leaves out those that are gone, and those that the principal doesn't see.
func (c *Catalog) Documents(ctx context.Context, ids []string) (map[string]*Document, error) {
	documents := map[string]*Document{}
	err := database.EachIn(ctx, c.db, "SELECT id, facets, search_text FROM agents WHERE removed = 0 AND id IN", idArgs(ids), func(rows *sql.Rows) error {
		d, facets, text := &Document{}, "", []byte(nil)
		if err := rows.Scan(&d.ID, &facets, &text); err != nil {
			return err
		}
		d.Terms, documents[d.ID] = c.terms.intern(facets), d
		return json.Unmarshal(text, d)
	})
	if err != nil {
		return nil, err
	}
	matches, err := c.Matcher(ctx, nil) // only now does the dictionary know their terms
	if err != nil {
		return nil, err
	}
	for id, d := range documents {
		if matches != nil && !matches(d.Terms) {
			delete(documents, id)
		}
	}
	return documents, nil
}

type followed struct {
	id              string
	removed, purged bool
	terms           Terms
	text            []byte
}

const followBatch = 1000

// follow needs no snapshot, since writes commit in the order of seq. An agent that is written meanwhile
// moves past head. It is read there too, or it would be missing until the next call.
func (c *Catalog) follow(ctx context.Context, after Cursor, textColumn string, visit func([]followed) error) (Cursor, error) {
	head, err := c.Head(ctx)
	switch {
	case err != nil || head == after:
		return after, err
	case head < after:
		return after, ErrRewound
	}
	if err := c.followPurges(ctx, after, head, visit); err != nil {
		return after, err
	}
	query := "SELECT seq, id, removed, facets, " + textColumn + " FROM agents WHERE seq > $1 ORDER BY seq LIMIT $2"
	for from := after; ; {
		var batch []followed
		err := database.Each(ctx, c.db, query, []any{int64(from), followBatch}, func(rows *sql.Rows) error {
			row, facets := followed{}, ""
			if err := rows.Scan(&from, &row.id, &row.removed, &facets, &row.text); err != nil {
				return err
			}
			row.terms = c.terms.intern(facets)
			batch = append(batch, row)
			return nil
		})
		if err == nil && len(batch) > 0 {
			err = visit(batch)
		}
		switch {
		case err != nil:
			return after, err
		case len(batch) < followBatch:
			return head, nil
		}
	}
}

func (c *Catalog) followPurges(ctx context.Context, after, head Cursor, visit func([]followed) error) error {
	var purged []followed
	err := database.Each(ctx, c.db, "SELECT agent FROM changes WHERE kind = 'purged' AND seq > $1 AND seq <= $2", []any{int64(after), int64(head)}, func(rows *sql.Rows) error {
		purged = append(purged, followed{purged: true})
		return rows.Scan(&purged[len(purged)-1].id)
	})
	if err != nil || len(purged) == 0 {
		return err
	}
	return visit(purged)
}
