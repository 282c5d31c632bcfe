// Package catalog keeps Agent Cards with every revision, in SQLite or PostgreSQL.
//
// Every method acts for the [Principal] in its context, and does nothing for a context without one.
// An agent outside the principal's namespace doesn't exist for it. An error that is the caller's
// doing is an [*Error]; any other is a failure of the database.
package catalog

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/agentcard/agentcard/internal/catalog/database"
)

// A Service is what the commands need. [*Catalog] does it on a database, and package client through a server.
type Service interface {
	Import(ctx context.Context, request ImportRequest) ([]ImportResult, error)
	Refresh(ctx context.Context, ids []string) ([]ImportResult, error)
	List(ctx context.Context, query ListQuery) (*Page, error)
	Detail(ctx context.Context, id string, revision int) (*Detail, error)
	Export(ctx context.Context, id string, revision int) ([]byte, error)
	History(ctx context.Context, id string) ([]Revision, error)
	Compare(ctx context.Context, id string, from, to int) (*Comparison, error)
	Changes(ctx context.Context, query FeedQuery) (*Feed, error)
	Remove(ctx context.Context, id string) error
	Undelete(ctx context.Context, id string) error
	Purge(ctx context.Context, id string) error
	CreateToken(ctx context.Context, request TokenRequest) (*NewToken, error)
	Tokens(ctx context.Context) ([]Token, error)
	RevokeToken(ctx context.Context, id string) error
	Backup(ctx context.Context, to io.Writer) error
	Restore(ctx context.Context, from io.Reader) (*Totals, error)
	Close() error
}

// A Catalog is an open database. It is safe for concurrent use, also beside other processes.
type Catalog struct {
	db      *database.DB
	options Options
	terms   dictionary
	listing listing
}

// Open opens the SQLite file or the postgres:// URL at address, and creates or upgrades its tables.
func Open(ctx context.Context, address string, options Options) (*Catalog, error) {
	db, err := database.Open(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("can't open the catalog: %w", err)
	}
	c := &Catalog{db: db, options: options.withDefaults()}
	if err := c.deriveAgain(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("can't upgrade the catalog: %w", err)
	}
	return c, nil
}

// Close closes the database.
func (c *Catalog) Close() error { return c.db.Close() }

// IsShared reports whether the database is PostgreSQL, which other machines may reach.
func (c *Catalog) IsShared() bool { return c.db.IsPostgres() }

// now has the precision that is stored.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
