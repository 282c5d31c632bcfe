package catalog

import (
	"context"
	"database/sql"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/catalog/database"
)

// A storedAgent is the record of a row of agents.
type storedAgent struct {
	Agent
	// Digest is the SHA-256 of the latest card's bytes, and EndpointDigest that of its preferred endpoint, unmasked.
	Digest         string `json:"digest"`
	EndpointDigest string `json:"endpointDigest,omitempty"`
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
