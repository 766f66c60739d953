package database

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/sqlitedialect"
	"modernc.org/sqlite"
)

// fdatasync is as durable as fsync and skips the timestamps. Where there is
// none, SQLite keeps to fsync.
var useFdatasync = sync.OnceFunc(func() { _, _ = sqlite.Fdatasync(true) })

func openSQLite(dir, owner string, watch Watcher) (*DB, error) {
	useFdatasync()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(dir, owner+".db"))
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	open := func(pragmas ...string) *bun.DB {
		query := url.Values{"_pragma": append([]string{"busy_timeout(15000)"}, pragmas...)}
		dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
		connector, _ := sqlite.NewConnector(dsn.String()) // fails only for a malformed query
		return watch.pool(sql.OpenDB(keepingConnector{connector}), sqlitedialect.New())
	}
	// A long WAL lets one checkpoint cover many rewrites of an index page. An insert
	// of many rows keeps a journal of its own, which would otherwise go to a file.
	writer := open("journal_mode(WAL)", "synchronous(FULL)", "fullfsync(1)", "temp_store(MEMORY)",
		"cache_size(-16384)", "wal_autocheckpoint(4000)", "journal_size_limit(134217728)")
	reader := func() *bun.DB { return open("query_only(1)", "cache_size(-1024)") }
	db := newDB(reader(), writer, sqliteDialect{path}, 1)
	db.Reserved = reader() // the writers' one connection cannot be shared
	db.Reserved.SetMaxIdleConns(3)
	// Switching to WAL does not wait for a busy file, so starters take turns.
	if err := db.Exclusive(context.Background(), "", writer.Ping); err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

// createPrivate makes the file, since SQLite would let everyone read it. It
// never opens one that exists: closing it would drop this process's locks on it.
func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

type sqliteDialect struct{ path string }

// A writer begins by locking the whole file, so no row needs a lock; and a snapshot includes the schema.
func (sqliteDialect) begin() []string         { return []string{"BEGIN IMMEDIATE"} }
func (sqliteDialect) forUpdate() string       { return "" }
func (sqliteDialect) beginSnapshot() []string { return []string{"BEGIN"} }
func (sqliteDialect) pin(string) []string     { return nil }

// The driver and database/sql each start a goroutine for a call that can be cancelled.
func (sqliteDialect) brief(ctx context.Context) context.Context { return context.WithoutCancel(ctx) }

func (sqliteDialect) columnType(k Kind) string {
	return [...]string{Integer: "INTEGER", Key: "TEXT", Text: "TEXT", Bytes: "BLOB"}[k]
}

func (d sqliteDialect) create(t *Table, name string) []string {
	if t.Key().Kind == Integer && !t.Set {
		return []string{createTable(d, t, name)}
	}
	return []string{createTable(d, t, name) + " WITHOUT ROWID"}
}

func (sqliteDialect) index(t *Table, name string, ix Index) string {
	columns := ix
	if last := len(ix) - 1; last > 0 && ix[last] == t.Key().Name {
		columns = ix[:last] // every index ends with the key already
	}
	// Sorting a whole table must be free to use files.
	return "PRAGMA temp_store = FILE; " + createIndex(t, name, ix, columns) + "; PRAGMA temp_store = MEMORY"
}

func (sqliteDialect) listTables() string {
	return "SELECT name FROM sqlite_schema WHERE type = 'table'"
}

func (d sqliteDialect) read(ctx context.Context, tx *Tx, before []string, reads []Read) error {
	return readInTurn(d.brief(ctx), tx, before, reads)
}

func (d sqliteDialect) write(ctx context.Context, tx *Tx, writes []Write, commit bool) error {
	return writeInTurn(d.brief(ctx), tx, writes, commit, insertPrepared)
}

func (sqliteDialect) swap(ctx context.Context, tx *Tx, finish func(*Tx) error, pairs []Swap) error {
	return swapInTx(ctx, tx, finish, pairs)
}

func (d sqliteDialect) lock(ctx context.Context, _ *DB, name string) (func(), error) {
	file := flock.New(d.path + "-lock" + name)
	_, err := file.TryLockContext(ctx, 10*time.Millisecond)
	return func() { _ = file.Close() }, err
}

// Frugal gives up most of SQLite's write cache, which suits a tool: it writes
// in large batches, and makes its indexes last.
func (db *DB) Frugal(ctx context.Context) error {
	if db.Product() != SQLite {
		return nil
	}
	return execAll(ctx, db.writers, "PRAGMA cache_size = -4096")
}
