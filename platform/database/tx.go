package database

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/uptrace/bun"
)

// Tx is a write transaction at READ COMMITTED, so that what is read after a
// lock is current.
type Tx struct {
	bun.Tx
	conn bun.Conn
	db   *DB
}

// Begin starts a transaction. The caller must End it.
func (db *DB) Begin(ctx context.Context) (*Tx, error) {
	conn, err := db.writers.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: db.dialect.isolation(sql.LevelReadCommitted)})
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return &Tx{Tx: tx, conn: conn, db: db}, nil
}

// End rolls back unless Commit came first, and returns the connection.
func (tx *Tx) End() {
	// A rollback that fails has lost its connection, which rolls back too.
	_ = tx.Rollback()
	_ = tx.conn.Close()
}

// Update runs fn in a transaction and commits it.
func (db *DB) Update(ctx context.Context, fn func(*Tx) error) error {
	tx, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.End()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Locking makes a query lock its rows until the transaction ends.
func (tx *Tx) Locking(q *bun.SelectQuery) *bun.SelectQuery {
	if !tx.db.dialect.forUpdate() {
		return q
	}
	return q.For("UPDATE")
}

// Write is many rows for one table.
type Write struct {
	Table *Table
	// Name is the table's name in the database, if not Table.Name.
	Name string
	// Rows holds each row's values as Table.Values gives them. No key may repeat.
	Rows [][]any
	// Update lists the columns to overwrite where the key exists. With none,
	// an existing key is an error. Leaving a column out spares its indexes.
	Update []string
}

// Write stores rows by the database's fastest way.
func (tx *Tx) Write(ctx context.Context, w Write) error {
	if len(w.Rows) == 0 {
		return nil
	}
	if w.Name == "" {
		w.Name = w.Table.Name
	}
	if err := tx.db.dialect.write(ctx, tx, w); err != nil {
		return fmt.Errorf("write %s: %w", w.Name, err)
	}
	return nil
}

// insertInto and onConflict spell a Write for SQLite and PostgreSQL.
func (w Write) insertInto() string {
	return fmt.Sprintf(`INSERT INTO %q (%s)`, w.Name, quoted(w.Table.columnNames()))
}

func (w Write) onConflict() string {
	if len(w.Update) == 0 {
		return ""
	}
	sets := make([]string, len(w.Update))
	for i, column := range w.Update {
		sets[i] = fmt.Sprintf(`%q = excluded.%[1]q`, column)
	}
	return fmt.Sprintf(` ON CONFLICT (%q) DO UPDATE SET %s`, w.Table.Key().Name, strings.Join(sets, ", "))
}

// Swap names a built table and the live one that it replaces.
type Swap struct{ Built, Live string }

// Swap lets finish write the last rows of the built tables, and puts those in
// the place of the live ones, all at once. The locks that tx
// holds are kept throughout.
func (tx *Tx) Swap(ctx context.Context, finish func(*Tx) error, pairs []Swap) error {
	return tx.db.dialect.swap(ctx, tx, finish, pairs)
}

// swapInTx serves the databases whose DDL is transactional.
func swapInTx(ctx context.Context, tx *Tx, finish func(*Tx) error, pairs []Swap) error {
	if err := finish(tx); err != nil {
		return err
	}
	for _, p := range pairs {
		err := execAll(ctx, tx, fmt.Sprintf(`DROP TABLE IF EXISTS %q`, p.Live), fmt.Sprintf(`ALTER TABLE %q RENAME TO %q`, p.Built, p.Live))
		if err != nil {
			return err
		}
	}
	return nil
}
