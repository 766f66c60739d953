package database

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
)

// Every query has an index, but a table that a sale has just filled has no
// statistics yet, and the planner would scan it for each batch, or gather and
// sort all the matches of a list for each page.
const postgresSession = `SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off; SET jit = off;
SET standard_conforming_strings = on; SET client_encoding = 'UTF8';`

// A writer that freezes while it holds a head is evicted, whether the server is
// waiting for a statement or cannot send an answer. Commits are flushed even
// where the server's default is not to.
const postgresWriter = `SET idle_in_transaction_session_timeout = '5s'; SET tcp_user_timeout = '5s'; SET lock_timeout = '15s';
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

func openPostgres(url string, watch Watcher) (*DB, error) {
	cfg, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's message can hold the password.
		return nil, errors.New("expected postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded")
	}
	// bun puts the values into the text, so none of its queries is seen twice.
	cfg.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	if cfg.ConnectTimeout == 0 {
		cfg.ConnectTimeout = 5 * time.Second
	}
	open := func(setup string) *bun.DB {
		return watch.pool(stdlib.OpenDB(*cfg, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			return conn.PgConn().Exec(ctx, setup).Close()
		})), pgdialect.New())
	}
	return newDB(open(postgresSession), open(postgresSession+postgresWriter), postgres{}, 12), nil
}

type postgres struct{}

func (postgres) begin() []string { return []string{"BEGIN ISOLATION LEVEL READ COMMITTED"} }

func (postgres) beginSnapshot() []string {
	return []string{"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
}

// LOCK, unlike a query, does not fix the snapshot before it has waited.
func (postgres) pin(table string) []string {
	return []string{fmt.Sprintf("LOCK TABLE %q IN ACCESS SHARE MODE", table)}
}

func (postgres) forUpdate() string                         { return " FOR UPDATE" }
func (postgres) brief(ctx context.Context) context.Context { return ctx }

func (postgres) columnType(k Kind) string {
	return [...]string{Integer: "bigint", Key: `text COLLATE "C"`, Text: "text", Bytes: "bytea"}[k]
}

func (d postgres) create(t *Table, name string) []string {
	statement := createTable(d, t, name)
	for _, c := range t.Columns {
		if c.Kind == Bytes { // which are compressed already
			statement += fmt.Sprintf("; ALTER TABLE %q ALTER %q SET STORAGE EXTERNAL", name, c.Name)
		}
	}
	return []string{statement}
}

func (postgres) index(t *Table, name string, ix Index) string { return createIndex(t, name, ix, ix) }

func (postgres) listTables() string {
	return "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
}

func (postgres) swap(ctx context.Context, tx *Tx, finish func(*Tx) error, pairs []Swap) error {
	return swapInTx(ctx, tx, finish, pairs)
}

func (postgres) lock(ctx context.Context, db *DB, name string) (func(), error) {
	return sessionLock(ctx, db, "SELECT pg_advisory_lock(hashtext(current_schema() || ?))::text IS NOT NULL", name)
}
