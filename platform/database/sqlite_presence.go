package database

import (
	"context"
	"time"

	"github.com/gofrs/flock"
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
