package database

import (
	"context"
	"database/sql/driver"
	"time"

	"github.com/uptrace/bun"
)

// Tx is a transaction on a connection of its own.
//
// Begin, Read and Commit each take many statements, and send them together
// where the database allows. Under load a round trip costs a writer a turn
// behind every request in the process, so the fewer the better.
type Tx struct {
	bun.Conn
	db   *DB
	ctx  context.Context
	open bool
}

// Rows is the result of a Read.
type Rows interface {
	Next() bool
	Scan(into ...any) error
}

// Read is a query, and what to do with its rows. Scan must not use the connection.
type Read struct {
	Query *bun.SelectQuery
	Scan  func(Rows) error
}

// Run runs a Read on the connection that its query was made for.
func (r Read) Run(ctx context.Context) error {
	rows, err := r.Query.Rows(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	err = r.Scan(rows)
	if rows.Err() != nil {
		return rows.Err()
	}
	return err
}

// Begin starts a write transaction with some reads. It is at READ COMMITTED, so
// what is read after a lock is current. The caller must End it.
func (db *DB) Begin(ctx context.Context, first ...Read) (*Tx, error) {
	return db.begin(ctx, db.writers, db.dialect.begin(false), first)
}

func (db *DB) begin(ctx context.Context, pool *bun.DB, statements []string, first []Read) (*Tx, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx := &Tx{Conn: conn, db: db, ctx: ctx, open: true}
	if err := db.dialect.read(ctx, tx, statements, first); err != nil {
		tx.End()
		return nil, err
	}
	return tx, nil
}

// Read runs queries in order.
func (tx *Tx) Read(ctx context.Context, reads ...Read) error {
	return tx.db.dialect.read(ctx, tx, nil, reads)
}

// Write stores rows by the database's fastest way.
func (tx *Tx) Write(ctx context.Context, writes ...Write) error {
	return tx.db.dialect.write(ctx, tx, named(writes), false)
}

// Commit makes the last writes, and returns once all are durable.
func (tx *Tx) Commit(last ...Write) error {
	err := tx.db.dialect.write(tx.ctx, tx, named(last), true)
	tx.open = err != nil
	return err
}

// End rolls back unless Commit came first, and returns the connection.
func (tx *Tx) End() {
	if tx.open {
		tx.open = false
		ctx, cancel := context.WithTimeout(context.WithoutCancel(tx.ctx), 5*time.Second)
		defer cancel()
		if execAll(tx.db.dialect.brief(ctx), tx, "ROLLBACK") != nil {
			discard(tx.Conn)
		}
	}
	_ = tx.Close() // fails only if it is closed already
}

// discard closes a connection for good, which ends its transaction and its locks.
func discard(conn bun.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

// Update runs fn in a write transaction and commits it.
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

// Snapshot runs reads that all see the same committed state, the given ones first.
func (db *DB) Snapshot(ctx context.Context, read func(context.Context, bun.IDB) error, first ...Read) error {
	tx, err := db.begin(ctx, db.DB, db.dialect.begin(true), first)
	if err != nil {
		return err
	}
	defer tx.End()
	return read(db.dialect.brief(ctx), tx)
}

// Locking makes a query lock its rows until its write transaction ends.
func (db *DB) Locking(q *bun.SelectQuery) *bun.SelectQuery {
	if !db.dialect.forUpdate() {
		return q
	}
	return q.For("UPDATE")
}

// readInTurn and writeInTurn serve the databases that take one statement at a time.
func readInTurn(ctx context.Context, tx *Tx, statements []string, reads []Read) error {
	err := execAll(ctx, tx, statements...)
	for i := 0; err == nil && i < len(reads); i++ {
		reads[i].Query.Conn(tx.Conn)
		err = reads[i].Run(ctx)
	}
	return err
}

func writeInTurn(ctx context.Context, tx *Tx, writes []Write, commit bool, write func(context.Context, *Tx, Write) error) error {
	for _, w := range writes {
		if err := write(ctx, tx, w); err != nil {
			return w.failed(err)
		}
	}
	if commit {
		return execAll(ctx, tx, "COMMIT")
	}
	return nil
}
