package journal

import (
	"context"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
)

// A batch whose commands have named what they want makes two trips to the
// database: one locks the head and loads, the other writes and commits.

// load is a read of what has been wanted, and what to do once it has arrived.
type load struct {
	database.Read
	then func()
}

// A step back within this is a clock being adjusted, and is hidden. A longer
// one means that the last commit's clock was wrong, which must not be carried on.
const maxStepBack = 5 * clock.Second

// begin locks the head, unless that has been done.
func (tx *Tx) begin() {
	if tx.sql == nil {
		tx.fetch()
	}
}

// fetch loads all that has been wanted so far, and runs more reads after that.
func (tx *Tx) fetch(more ...database.Read) {
	var loads []*load
	var reads []database.Read
	for _, loader := range tx.loaders {
		if l := loader(); l != nil {
			loads, reads = append(loads, l), append(reads, l.Read)
		}
	}
	if reads = append(reads, more...); tx.sql == nil {
		tx.lock(reads)
	} else if len(reads) > 0 {
		tx.Must(tx.SQL().Read(tx.ctx, reads...))
	}
	for _, l := range loads {
		l.then()
	}
}

func (tx *Tx) lock(reads []database.Read) {
	j, h, seen := tx.journal, &tx.head, tx.journal.Mark()
	var err error
	tx.sql, err = j.DB.Begin(tx.ctx, append([]database.Read{j.lockHeadInto(h)}, reads...)...)
	switch {
	case h.Layout != 0 && h.Layout != j.layout:
		tx.Must(errOtherLayout)
	case err != nil && h.Epoch != 0: // the head was read, so the database is there
		tx.Must(err)
	case err != nil:
		tx.Must(j.doubt(err))
	case h.Position < seen.Position, j.tail.Load().passes(h.mark()):
		tx.Must(j.doubt(errWentBack))
	case h.Layout == 0:
		tx.Must(errOtherLayout)
	}
	if tx.locked = *h; h.mark() != j.left {
		j.stints, j.left = j.stints+1, h.mark()
	}
	if now := j.Clock(); now > h.At || h.At.Sub(now) > maxStepBack {
		h.At = now
	}
}

func (tx *Tx) end() {
	if tx.sql != nil {
		tx.sql.End()
	}
}

// Context is for queries made within the transaction.
func (tx *Tx) Context() context.Context { return tx.journal.DB.Brief(tx.ctx) }

// SQL gives the platform the transaction, to read checkpoints and the like.
func (tx *Tx) SQL() *database.Tx {
	tx.begin()
	if writes := tx.writes; len(writes) > 0 {
		tx.writes = nil
		tx.Must(tx.sql.Write(tx.ctx, writes...))
	}
	return tx.sql
}

// Read lets the platform read rows of its own, in one trip with all that has been wanted.
func (tx *Tx) Read(reads ...database.Read) { tx.fetch(reads...) }

// Write lets the platform store rows of its own with the batch.
func (tx *Tx) Write(w database.Write) {
	tx.writes = append(tx.writes, w)
	tx.Changed()
}

// Changed says that the platform has written through SQL, so the batch must commit.
func (tx *Tx) Changed() { tx.changes++ }

func (tx *Tx) writeRows() {
	for i := 0; i < len(tx.flushers); i++ {
		tx.flushers[i]()
	}
}

// flush sends every change to the tables.
func (tx *Tx) flush() {
	tx.writeRows()
	tx.SQL()
}
