// Package database opens the catalog's SQLite file or PostgreSQL database, and keeps its schema
// current. It holds all that differs between the two, so that one set of queries serves both.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

// A DB is an open database. Queries name their arguments $1, $2 and so on.
type DB struct {
	*sql.DB
	postgres bool
	// writer queues this process's writers, who would otherwise poll for the lock or fill the pool.
	writer chan struct{}
}

const (
	maxConnections = 10
	lockPatience   = time.Minute
)

// IsPostgres reports whether an address names a PostgreSQL database, and not a file.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Open opens a SQLite file, which it creates if need be, or a PostgreSQL URL, and migrates it.
func Open(ctx context.Context, address string) (*DB, error) {
	db := &DB{postgres: IsPostgres(address), writer: make(chan struct{}, 1)}
	open := openSQLite
	if db.postgres {
		open = openPostgres
	}
	var err error
	if db.DB, err = open(ctx, address); err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// IsPostgres reports whether the database is PostgreSQL.
func (db *DB) IsPostgres() bool { return db.postgres }

func openPostgres(_ context.Context, address string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	return stdlib.OpenDB(*config), nil
}

func openSQLite(ctx context.Context, path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", lockPatience.Milliseconds()),
		"synchronous(FULL)", "secure_delete(ON)", "cache_size(-8000)", "journal_size_limit(67108864)",
	}}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	// Processes that meet on a new file fail at once here, in spite of the busy timeout.
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		failure, ok := errors.AsType[*sqlite.Error](err)
		if !ok || failure.Code()&0xFF != sqlitelib.SQLITE_BUSY || time.Since(start) > lockPatience {
			break
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

// createPrivate makes a missing file for its owner alone, since cards can hold secrets.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}
