package journal

import (
	"context"
	"database/sql"
	"math/rand/v2"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/problem"
)

// Mark is a place in one history of a log.
type Mark struct {
	// Epoch is drawn at random whenever what was derived from the log may no
	// longer match it: at a start, after a replay, and when the database may
	// have been restored. Nothing from another epoch is believed.
	Epoch    int64
	Position int64
}

// head is the one row that writers lock.
type head struct {
	ID       int
	Epoch    int64
	Position int64
	At       clock.Time // of the last commit
	Tick     int64      // of the last minted id
	Format   int        // how many migrations have run
	Version  int        // the Schema.Version that built the tables
	Layout   int64      // their fingerprint; 0 until they are built
}

func (h head) mark() Mark { return Mark{h.Epoch, h.Position} }

var errOtherLayout = problem.Unavailable("store_changed", "The store was changed by another version of Shopbell.")

// headInto reads the head.
func (j *Journal) headInto(db bun.IDB, h *head) database.Read {
	return database.Read{
		Query: db.NewSelect().Table(j.heads.Name).ColumnExpr("epoch, position, at, tick, format, version, layout").Where("id = 1"),
		Scan: func(rows database.Rows) error {
			if h.ID = 1; !rows.Next() {
				return sql.ErrNoRows
			}
			return rows.Scan(&h.Epoch, &h.Position, (*int64)(&h.At), &h.Tick, &h.Format, &h.Version, &h.Layout)
		},
	}
}

func (j *Journal) lockHeadInto(h *head) database.Read {
	read := j.headInto(j.DB, h)
	j.DB.Locking(read.Query)
	return read
}

func (j *Journal) readHead(ctx context.Context, db bun.IDB) (h head, err error) {
	err = j.headInto(db, &h).Run(ctx)
	return h, err
}

func (j *Journal) lockHead(ctx context.Context, tx *database.Tx) (h head, err error) {
	err = tx.Read(ctx, j.lockHeadInto(&h))
	return h, err
}

func (j *Journal) headWrite(h head) database.Write {
	return database.Write{
		Table:  j.heads,
		Rows:   [][]any{j.heads.Values(&h)},
		Update: []string{"epoch", "position", "at", "tick", "format", "version", "layout"},
	}
}

func (j *Journal) writeHead(ctx context.Context, tx *database.Tx, h head) error {
	return tx.Write(ctx, j.headWrite(h))
}

// renew starts a new epoch, with whatever else change does under the head's lock.
func (j *Journal) renew(ctx context.Context, change func(*database.Tx, *head) error) (h head, err error) {
	err = j.DB.Update(ctx, func(tx *database.Tx) error {
		if h, err = j.lockHead(ctx, tx); err != nil {
			return err
		}
		h.Epoch = rand.Int64()
		if change != nil {
			if err := change(tx, &h); err != nil {
				return err
			}
		}
		return j.writeHead(ctx, tx, h)
	})
	return h, err
}
