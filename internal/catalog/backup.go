package catalog

import (
	"bufio"
	"context"
	"database/sql"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/catalog/database"
)

const (
	backupFormat  = "agentcard-catalog-backup"
	backupVersion = 1
)

// A backupLine is one line of a backup, with one member set. The header comes first, then the
// changes, then each agent after its revisions, then the tokens, and last the end.
type backupLine struct {
	Header   *backupHeader   `json:"header,omitzero"`
	Change   *Change         `json:"change,omitzero"`
	Revision *backupRevision `json:"revision,omitzero"`
	Agent    *storedAgent    `json:"agent,omitzero"`
	Token    *backupToken    `json:"token,omitzero"`
	End      *Totals         `json:"end,omitzero"`
}

type backupHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Delivered is the last change that the webhook has had, if there is one.
	Delivered *int64 `json:"delivered,omitzero"`
}

type backupRevision struct {
	Agent string `json:"agent"`
	Revision
	Card   []byte `json:"card"`
	Digest string `json:"digest"`
}

type backupToken struct {
	Token
	Hash string `json:"hash"`
}

// Totals count what a backup holds.
type Totals struct {
	Agents    int `json:"agents"`
	Revisions int `json:"revisions"`
	Changes   int `json:"changes"`
	Tokens    int `json:"tokens"`
}

func (t *Totals) count(line backupLine) {
	t.Agents += bit(line.Agent != nil)
	t.Revisions += bit(line.Revision != nil)
	t.Changes += bit(line.Change != nil)
	t.Tokens += bit(line.Token != nil)
}

// Backup writes the whole catalog as it stands at one moment, as lines of JSON, while writes go on.
func (c *Catalog) Backup(ctx context.Context, to io.Writer) error {
	if _, err := RequireWhole(ctx, Admin); err != nil {
		return err
	}
	out := bufio.NewWriterSize(to, 64<<10)
	encoder, totals := jsontext.NewEncoder(out), Totals{}
	emit := func(line backupLine, err error) error {
		if err != nil {
			return err
		}
		totals.count(line)
		return json.MarshalEncode(encoder, line)
	}
	err := c.db.Snapshot(ctx, func(tx *database.Tx) error {
		for _, part := range []struct {
			query string
			visit func(*sql.Rows) error
		}{
			{"SELECT webhook_seq FROM catalog", func(rows *sql.Rows) error {
				header := &backupHeader{Format: backupFormat, Version: backupVersion}
				return emit(backupLine{Header: header}, rows.Scan(&header.Delivered))
			}},
			{"SELECT record FROM changes ORDER BY seq", func(rows *sql.Rows) error {
				change := &Change{}
				return emit(backupLine{Change: change}, rows.Scan(decoded{change}))
			}},
			{"SELECT agents.record, revisions.record, card FROM agents JOIN revisions ON agent = id ORDER BY agent, revision", func(rows *sql.Rows) error {
				agent, revision := &storedAgent{}, &backupRevision{}
				err := rows.Scan(decoded{agent}, decoded{&revision.Revision}, &revision.Card)
				revision.Agent, revision.Digest = agent.ID, digest(string(revision.Card))
				if err = emit(backupLine{Revision: revision}, err); revision.Revision.Revision == agent.Revision {
					err = emit(backupLine{Agent: agent}, err)
				}
				return err
			}},
			{"SELECT record, hash FROM tokens ORDER BY id", func(rows *sql.Rows) error {
				token := &backupToken{}
				return emit(backupLine{Token: token}, rows.Scan(decoded{&token.Token}, &token.Hash))
			}},
		} {
			if err := database.Each(ctx, tx, part.query, nil, part.visit); err != nil {
				return err
			}
		}
		return nil
	})
	if err := emit(backupLine{End: &totals}, err); err != nil {
		return err
	}
	return out.Flush()
}
