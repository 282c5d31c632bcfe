package database

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
)

// A released migration never changes: add a file with the next number.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrationLock is the key of PostgreSQL's advisory lock: "agntcard" in ASCII.
const migrationLock int64 = 0x61676e7463617264

const schemaVersion = "SELECT COALESCE(MAX(version), 0) FROM agentcard_migrations"

// A TooNewError is a database that a later release has migrated.
type TooNewError struct{ Found, Known int }

func (e *TooNewError) Error() string {
	return fmt.Sprintf("the database has schema version %d, and this agentcard knows only up to %d; upgrade agentcard", e.Found, e.Known)
}

// migrate applies what is missing in one transaction, under a lock, since processes may start together.
func (db *DB) migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if err := db.PingContext(ctx); err != nil {
		return err
	}
	var version int
	if db.QueryRowContext(ctx, schemaVersion).Scan(&version) == nil && version == len(files) {
		return nil
	}
	return db.Write(ctx, func(tx *Tx) error {
		if db.postgres {
			if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", migrationLock); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS agentcard_migrations (version INTEGER NOT NULL PRIMARY KEY)"); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, schemaVersion).Scan(&version); err != nil {
			return err
		}
		if version > len(files) {
			return &TooNewError{version, len(files)}
		}
		for i, name := range files[version:] {
			text, err := migrations.ReadFile(name)
			if err != nil {
				return err
			}
			script := fmt.Sprintf("%s\nINSERT INTO agentcard_migrations VALUES (%d);", text, version+i+1)
			if _, err := tx.ExecContext(ctx, script); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
}
