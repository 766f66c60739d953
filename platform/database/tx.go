package database

import (
	"context"
	"database/sql/driver"
	"slices"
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
	// A snapshot holds no lock that a writer waits for.
	snapshot bool
}

// Begin starts a write transaction with some reads. It is at READ COMMITTED, so
// what is read after a lock is current. The caller must End it.
func (db *DB) Begin(ctx context.Context, first ...Read) (*Tx, error) {
	return db.begin(ctx, false, db.dialect.begin(), first)
}

func (db *DB) begin(ctx context.Context, snapshot bool, statements []string, first []Read) (*Tx, error) {
	pool := db.writers
	if snapshot {
		pool = db.DB
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx := &Tx{Conn: conn, db: db, ctx: ctx, open: true, snapshot: snapshot}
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
// It keeps a Swap of the pinned tables away until it ends, since a server cannot
// show a snapshot the rows of a table that was filled after it began.
func (db *DB) Snapshot(ctx context.Context, pinned []string, read func(context.Context, bun.IDB) error, first ...Read) error {
	statements := db.dialect.beginSnapshot()
	if len(pinned) > 0 {
		// A Swap locks tables in the order of their names, so holding the first is enough.
		statements = append(statements, db.dialect.pin(slices.Min(pinned))...)
	}
	tx, err := db.begin(ctx, true, statements, first)
	if err != nil {
		return err
	}
	defer tx.End()
	return read(db.dialect.brief(ctx), tx)
}

// ForUpdate ends a query that locks its rows until its write transaction ends.
func (db *DB) ForUpdate() string { return db.dialect.forUpdate() }

// readInTurn and writeInTurn serve the databases that take one statement at a time.
func readInTurn(ctx context.Context, tx *Tx, statements []string, reads []Read) error {
	err := execAll(ctx, tx, statements...)
	for i := 0; err == nil && i < len(reads); i++ {
		err = reads[i].Run(ctx, tx)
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
