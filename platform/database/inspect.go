package database

import (
	"context"
	"fmt"
	"strings"
)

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
