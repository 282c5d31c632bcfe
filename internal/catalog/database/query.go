package database

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
)

// A Querier is a [*DB] or a [*Tx].
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// A Tx is a transaction.
type Tx struct {
	*sql.Tx
	postgres bool
}

// Write runs work in a transaction, and commits it unless work fails.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	// Each statement must see what the writer before it committed, whatever the server's default.
	return db.transact(ctx, db.writer, sql.TxOptions{Isolation: sql.LevelReadCommitted}, work)
}

// Snapshot runs work on the database as it stands at one moment. It holds up no writer.
func (db *DB) Snapshot(ctx context.Context, work func(*Tx) error) error {
	return db.transact(ctx, db.DB, sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, work)
}

func (db *DB) transact(ctx context.Context, pool *sql.DB, options sql.TxOptions, work func(*Tx) error) error {
	tx, err := pool.BeginTx(ctx, &options)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit, and adds nothing to an earlier error
	if err := work(&Tx{tx, db.postgres}); err != nil {
		return err
	}
	return tx.Commit()
}

// Insert runs head + " VALUES (…) " + tail for every row, in the way that is fastest for the database.
func (tx *Tx) Insert(ctx context.Context, head, tail string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	width := len(rows[0])
	if !tx.postgres {
		statement, err := tx.PrepareContext(ctx, head+" VALUES (?"+strings.Repeat(",?", width-1)+") "+tail)
		if err != nil {
			return err
		}
		defer statement.Close()
		for _, row := range rows {
			if _, err := statement.ExecContext(ctx, row...); err != nil {
				return err
			}
		}
		return nil
	}
	for chunk := range slices.Chunk(rows, 64) {
		tuples := make([]string, len(chunk))
		for i := range chunk {
			tuples[i] = tuple(i*width, width)
		}
		if _, err := tx.ExecContext(ctx, head+" VALUES "+strings.Join(tuples, ",")+" "+tail, slices.Concat(chunk...)...); err != nil {
			return err
		}
	}
	return nil
}

// tuple returns "($1,$2)" for two arguments after none.
func tuple(after, count int) string {
	marks := make([]string, count)
	for i := range marks {
		marks[i] = "$" + strconv.Itoa(after+i+1)
	}
	return "(" + strings.Join(marks, ",") + ")"
}

// Each runs a query, and calls visit for each row.
func Each(ctx context.Context, q Querier, query string, args []any, visit func(*sql.Rows) error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// EachIn is [Each] for a query that ends in IN, to which it adds the keys.
func EachIn(ctx context.Context, q Querier, query string, keys []any, visit func(*sql.Rows) error) error {
	for chunk := range slices.Chunk(keys, 64) {
		if err := Each(ctx, q, query+" "+tuple(0, len(chunk)), chunk, visit); err != nil {
			return err
		}
	}
	return nil
}

// LockRow reads one row, and keeps other writers from it until the transaction ends.
func (tx *Tx) LockRow(ctx context.Context, query string, into ...any) error {
	if tx.postgres { // in SQLite, a transaction that writes has locked the whole file
		// A replica that vanishes with the lock must not hold it until TCP notices.
		if _, err := tx.ExecContext(ctx, "SET LOCAL idle_in_transaction_session_timeout = '2min'"); err != nil {
			return err
		}
		query += " FOR UPDATE"
	}
	return tx.QueryRowContext(ctx, query).Scan(into...)
}
