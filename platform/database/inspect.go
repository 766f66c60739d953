package database

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	sqlite3 "modernc.org/sqlite/lib"
)

// With returns the owner's database if it has a table, or else nil. Unlike For, it makes nothing.
func (s *Store) With(ctx context.Context, owner, table string) (*DB, error) {
	if _, err := os.Stat(filepath.Join(s.dir, owner+".db")); s.server == nil && errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	db, err := s.For(owner)
	if err != nil {
		return nil, err
	}
	if found, err := db.Tables(ctx, table); !slices.Contains(found, table) {
		return nil, err
	}
	return db, nil
}

// String says where the store is, with no credentials.
func (s *Store) String() string {
	if s.server != nil {
		return "the " + s.server.Product() + " database"
	}
	return "the data dir " + s.dir
}

// The products.
const (
	SQLite     = "SQLite"
	PostgreSQL = "PostgreSQL"
	MySQL      = "MySQL"
)

// Product names the kind of database. MariaDB counts as MySQL.
func (db *DB) Product() string {
	switch db.dialect.(type) {
	case postgres:
		return PostgreSQL
	case mySQL:
		return MySQL
	}
	return SQLite
}

// Setting reads one of the database's settings, as a writer's session has it.
func (db *DB) Setting(ctx context.Context, name string) (value string, err error) {
	form := map[string]string{SQLite: "PRAGMA %s", PostgreSQL: "SHOW %s", MySQL: "SELECT @@%s"}[db.Product()]
	err = db.writers.QueryRowContext(ctx, fmt.Sprintf(form, name)).Scan(&value)
	return strings.ToLower(value), err
}

// Now reads the database's clock, in microseconds since 1970.
func (db *DB) Now(ctx context.Context) (micros int64, err error) {
	err = db.QueryRowContext(ctx, map[string]string{
		SQLite:     "SELECT CAST(unixepoch('subsec') * 1000000 AS INTEGER)",
		PostgreSQL: "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint",
		MySQL:      "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))",
	}[db.Product()]).Scan(&micros)
	return micros, err
}

// Contended reports whether a transaction lost a deadlock or gave up waiting
// for a lock. It has then certainly not committed, and may be run again.
func Contended(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (e.Code == "40P01" || e.Code == "55P03") ||
		hasMySQLNumber(err, 1213) || hasMySQLNumber(err, 1205) || hasSQLiteCode(err, sqlite3.SQLITE_BUSY)
}

// Frugal gives up most of SQLite's write cache, which suits a tool: it writes
// in large batches, and makes its indexes last.
func (db *DB) Frugal(ctx context.Context) error {
	if db.Product() != SQLite {
		return nil
	}
	return execAll(ctx, db.writers, "PRAGMA cache_size = -4096")
}
