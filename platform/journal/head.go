package journal

import (
	"context"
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
	Indexed  int64      `bun:"indexed_to"` // how far the log's index reaches
	At       clock.Time // of the last commit
	Tick     int64      // of the last minted id
	Format   int        // how many migrations have run
	Version  int        // the Schema.Version that built the tables
	Layout   int64      // their fingerprint; 0 until they are built
}

func (h head) mark() Mark { return Mark{h.Epoch, h.Position} }

var errOtherLayout = problem.Unavailable("store_changed", "The store was changed by another version of Shopbell.")

var headColumns = []string{"epoch", "position", "indexed_to", "at", "tick", "format", "version", "layout"}

// headInto reads the head; the ending may lock it.
func (j *Journal) headInto(h *head, ending string) database.Read {
	h.ID = 1
	return database.Read{
		Query: database.SQL(j.selectHead+ending, h.ID),
		Scan:  database.One(&h.Epoch, &h.Position, &h.Indexed, (*int64)(&h.At), &h.Tick, &h.Format, &h.Version, &h.Layout),
	}
}

func (j *Journal) lockHeadInto(h *head) database.Read { return j.headInto(h, j.DB.ForUpdate()) }

func (j *Journal) readHead(ctx context.Context, db bun.IDB) (h head, err error) {
	err = j.headInto(&h, "").Run(ctx, db)
	return h, err
}

func (j *Journal) lockHead(ctx context.Context, tx *database.Tx) (h head, err error) {
	err = tx.Read(ctx, j.lockHeadInto(&h))
	return h, err
}

func (j *Journal) headWrite(h head) database.Write {
	return database.Write{Table: j.heads, Rows: [][]any{j.heads.Values(&h)}, Update: headColumns}
}

func (j *Journal) writeHead(ctx context.Context, tx *database.Tx, h head) error {
	return tx.Write(ctx, j.headWrite(h))
}

// renew starts a new epoch, with whatever else change does under the head's lock.
func (j *Journal) renew(ctx context.Context, change func(*database.Tx, *head) error) (head, error) {
	return j.changeHead(ctx, func(tx *database.Tx, h *head) error {
		if h.Epoch = rand.Int64(); change == nil {
			return nil
		}
		return change(tx, h)
	})
}

func (j *Journal) changeHead(ctx context.Context, change func(*database.Tx, *head) error) (h head, err error) {
	err = j.DB.Update(ctx, func(tx *database.Tx) error {
		if h, err = j.lockHead(ctx, tx); err != nil {
			return err
		}
		if err := change(tx, &h); err != nil {
			return err
		}
		return j.writeHead(ctx, tx, h)
	})
	return h, err
}
