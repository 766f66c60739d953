package database

import (
	"context"
	"time"

	"github.com/gofrs/flock"
	"github.com/uptrace/bun"
)

// A SQLite file has one write lock, so a tool must leave a server its turns at it.

func (d sqliteDialect) presence() *flock.Flock { return flock.New(d.path + "-lock-serving") }

// Attend tells tools that a server is using the database, until it leaves or dies.
func (db *DB) Attend(ctx context.Context) (leave func(), err error) {
	d, ok := db.dialect.(sqliteDialect)
	if !ok {
		return func() {}, nil
	}
	file := d.presence()
	_, err = file.TryRLockContext(ctx, time.Millisecond)
	return func() { _ = file.Close() }, err
}

// Crowded reports whether a long write would keep a server waiting.
func (db *DB) Crowded() bool {
	d, ok := db.dialect.(sqliteDialect)
	if !ok {
		return false
	}
	file := d.presence()
	defer file.Close()
	alone, _ := file.TryLock() // in doubt, take turns
	return !alone
}

// Shrinker counts the rows of a table that is Crowded, and gives a way to delete some at a time.
func (db *DB) Shrinker(ctx context.Context, table string) (rows int64, shrink func(n int) error, err error) {
	var key string
	err = db.NewRaw("SELECT (SELECT count(*) FROM ?), name FROM pragma_table_info(?) WHERE pk", bun.Ident(table), table).Scan(ctx, &rows, &key)
	return rows, func(n int) error {
		_, err := db.writers.ExecContext(ctx, "DELETE FROM ?0 WHERE ?1 IN (SELECT ?1 FROM ?0 LIMIT ?2)", bun.Ident(table), bun.Ident(key), n)
		return err
	}, err
}
