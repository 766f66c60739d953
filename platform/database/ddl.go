package database

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/uptrace/bun"
)

// Create makes a table with its indexes, unless they are there.
func (db *DB) Create(ctx context.Context, t *Table) error {
	if err := db.CreateBare(ctx, t, t.Name); err != nil {
		return err
	}
	return db.CreateIndexes(ctx, t, t.Name, t.Indexes)
}

// CreateBare makes a table under the given name. Its indexes can wait until it
// is filled, which is much faster than keeping them up row by row.
func (db *DB) CreateBare(ctx context.Context, t *Table, name string) error {
	return execAll(ctx, db.writers, db.dialect.create(t, name)...)
}

// CreateIndexes adds indexes to a table that CreateBare made.
func (db *DB) CreateIndexes(ctx context.Context, t *Table, name string, indexes []Index) error {
	for _, ix := range indexes {
		if err := execAll(ctx, db.writers, db.dialect.index(t, name, ix)); err != nil {
			return err
		}
	}
	return nil
}

// Drop removes a table if it is there.
func (db *DB) Drop(ctx context.Context, name string) error {
	_, err := db.writers.NewDropTable().Table(name).IfExists().Exec(ctx)
	return err
}

func execAll(ctx context.Context, db bun.IConn, statements ...string) error {
	for _, statement := range statements {
		if statement == "" {
			continue
		}
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%.60s: %w", statement, err)
		}
	}
	return nil
}

// Table and column names come from the source code, never from a request.
func quoted(names []string) string { return `"` + strings.Join(names, `", "`) + `"` }

func createTable(d dialect, t *Table, name string, extra ...string) string {
	var parts []string
	for _, c := range t.Columns {
		part := fmt.Sprintf("%q %s", c.Name, d.columnType(c.Kind))
		if !c.Nullable {
			part += " NOT NULL"
		}
		parts = append(parts, part)
	}
	key := t.columnNames()
	if !t.Set {
		key = key[:1]
	}
	parts = append(parts, "PRIMARY KEY ("+quoted(key)+")")
	return fmt.Sprintf("CREATE TABLE IF NOT EXISTS %q (%s)", name, strings.Join(append(parts, extra...), ", "))
}

func createIndex(t *Table, name string, ix Index, columns []string) string {
	statement := fmt.Sprintf("CREATE INDEX IF NOT EXISTS %q ON %q (%s)", indexName(name, ix), name, quoted(columns))
	if t.Columns[t.Column(ix[0])].Nullable {
		statement += fmt.Sprintf(" WHERE %q IS NOT NULL", ix[0])
	}
	return statement
}

// indexName is unique to the table's name, and within every database's limit of 63 bytes.
func indexName(table string, ix Index) string {
	full := table + "_" + strings.Join(ix, "_")
	return fmt.Sprintf("%.54s_%08x", full, crc32.ChecksumIEEE([]byte(full)))
}
