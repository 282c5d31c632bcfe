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
	// writer has one connection, for which this process's writers queue. They would otherwise poll
	// for the lock, or fill the readers' pool.
	writer *sql.DB
}

const (
	maxReaders   = 9
	lockPatience = time.Minute
)

// IsPostgres reports whether an address names a PostgreSQL database, and not a file.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Open opens a SQLite file, which it creates if need be, or a PostgreSQL URL, and migrates it.
func Open(ctx context.Context, address string) (*DB, error) {
	db := &DB{postgres: IsPostgres(address)}
	open := db.openSQLite
	if db.postgres {
		open = db.openPostgres
	}
	if err := open(ctx, address); err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(maxReaders)
	db.SetMaxIdleConns(maxReaders)
	db.writer.SetMaxOpenConns(1)
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close closes every connection.
func (db *DB) Close() error { return errors.Join(db.DB.Close(), db.writer.Close()) }

// IsPostgres reports whether the database is PostgreSQL.
func (db *DB) IsPostgres() bool { return db.postgres }

func (db *DB) openPostgres(_ context.Context, address string) error {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	// A connection that a restart has broken must not fail a request. No restart is quicker than this.
	check := stdlib.OptionShouldPing(func(_ context.Context, p stdlib.ShouldPingParams) bool { return p.IdleDuration > 50*time.Millisecond })
	db.DB, db.writer = stdlib.OpenDB(*config, check), stdlib.OpenDB(*config, check)
	return nil
}

func (db *DB) openSQLite(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err == nil {
		err = createPrivate(path)
	}
	if err != nil {
		return err
	}
	open := func(pragmas ...string) (*sql.DB, error) {
		pragmas = append(pragmas, fmt.Sprintf("busy_timeout(%d)", lockPatience.Milliseconds()), "synchronous(FULL)")
		name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{"_txlock": {"immediate"}, "_pragma": pragmas}.Encode()}
		return sql.Open("sqlite", name.String())
	}
	if db.DB, err = open(); err != nil {
		return err
	}
	// A batch dirties pages all over the indexes. They stay in the cache, and go from the log to the file less often.
	if db.writer, err = open("cache_size(-32000)", "wal_autocheckpoint(16000)", "journal_size_limit(100000000)", "secure_delete(ON)"); err != nil {
		return errors.Join(err, db.DB.Close())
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
		return errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return nil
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
