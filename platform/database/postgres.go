package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
)

// Every query has an index, but a table that a sale has just filled has no
// statistics yet, and the planner would scan it for each batch.
const postgresSession = `SET enable_seqscan = off; SET jit = off; SET standard_conforming_strings = on; SET client_encoding = 'UTF8';`

// A writer that freezes while it holds a head is evicted, and commits are
// flushed even where the server's default is not to.
const postgresWriter = `SET idle_in_transaction_session_timeout = '5s'; SET lock_timeout = '15s';
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

func openPostgres(url string) (*DB, error) {
	cfg, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's message can hold the password.
		return nil, errors.New("expected postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded")
	}
	// bun puts the values into the text, so no statement of its own is seen twice.
	cfg.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	if cfg.ConnectTimeout == 0 {
		cfg.ConnectTimeout = 5 * time.Second
	}
	open := func(setup string) *bun.DB {
		return bun.NewDB(stdlib.OpenDB(*cfg, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			return conn.PgConn().Exec(ctx, setup).Close()
		})), pgdialect.New())
	}
	return newDB(open(postgresSession), open(postgresSession+postgresWriter), postgres{}, 12), nil
}

type postgres struct{}

func (postgres) isolation(wanted sql.IsolationLevel) sql.IsolationLevel { return wanted }
func (postgres) forUpdate() bool                                        { return true }

func (postgres) columnType(k Kind) string {
	return [...]string{Integer: "bigint", Key: `text COLLATE "C"`, Text: "text"}[k]
}

func (d postgres) create(t *Table, name string) []string {
	return []string{createTable(d, t, name)}
}

func (postgres) index(t *Table, name string, ix Index) string { return createIndex(t, name, ix, ix) }

func (postgres) listTables() string {
	return "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
}

// write sends an array for each column to a prepared statement. COPY would be
// a little faster, but no timeout evicts a client that freezes in the middle of one.
func (postgres) write(ctx context.Context, tx *Tx, w Write) error {
	params := make([]string, len(w.Table.Columns))
	arrays := make([]any, len(params))
	for i, c := range w.Table.Columns {
		if c.Kind == Integer {
			params[i] = fmt.Sprintf("unnest($%d::bigint[])", i+1)
			arrays[i] = array(w.Rows, i, func(v int64) pgtype.Int8 { return pgtype.Int8{Int64: v, Valid: true} })
		} else {
			params[i] = fmt.Sprintf("unnest($%d::text[])", i+1)
			arrays[i] = array(w.Rows, i, func(v string) pgtype.Text { return pgtype.Text{String: v, Valid: true} })
		}
	}
	statement := w.insertInto() + " SELECT " + strings.Join(params, ", ") + w.onConflict()
	return tx.conn.Raw(func(driverConn any) error {
		args := append([]any{pgx.QueryExecModeCacheStatement}, arrays...)
		_, err := driverConn.(*stdlib.Conn).Conn().Exec(ctx, statement, args...)
		return err
	})
}

func array[V, P any](rows [][]any, column int, wrap func(V) P) pgtype.FlatArray[P] {
	values := make([]P, len(rows))
	for i, row := range rows {
		if row[column] != nil {
			values[i] = wrap(row[column].(V))
		}
	}
	return values
}

func (postgres) swap(ctx context.Context, tx *Tx, finish func(*Tx) error, pairs []Swap) error {
	return swapInTx(ctx, tx, finish, pairs)
}

func (postgres) lock(ctx context.Context, db *DB, name string) (func(), error) {
	return sessionLock(ctx, db, "SELECT pg_advisory_lock(hashtext(current_schema() || ?))::text IS NOT NULL", name)
}
