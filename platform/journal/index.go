package journal

import (
	"cmp"
	"context"
	"hash/fnv"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// The log's index says which packs may hold a stream, a correlation id or an
// idempotency key. Keys are random, so writing them with each commit would cost
// a page each. Instead the index is extended in sorted runs, behind the writer,
// up to head.Indexed; what is newer is found in memory, in the tail.
const (
	indexEvery = 32 << 10 // events
	indexBytes = 32 << 20 // or as few as make this much
	indexTurn  = 2048     // rows in one transaction, which on SQLite keeps the writer waiting
)

type indexRow struct {
	Term     int64
	Position int64 // of a pack
}

func describeIndex(module string) *database.Table {
	t := database.Describe[indexRow](module + "_log_index")
	t.Set = true
	return t
}

// Ids that were minted together share a term, so a pack of new things has few.
func idTerm(minted id.ID) int64 { return int64(minted) >> 11 }

func streamTerm(stream string) int64 {
	if minted := id.Parse(stream); minted != 0 {
		return idTerm(minted)
	}
	h := fnv.New64a()
	h.Write([]byte(stream))
	return int64(h.Sum64())
}

func (f Filter) term() int64 {
	if f.Correlation != 0 {
		return idTerm(f.Correlation)
	}
	return streamTerm(f.Stream)
}

func termsOf(pack []event.Event) (terms []int64) {
	for i := range pack {
		e := &pack[i]
		terms = append(terms, streamTerm(e.Stream), idTerm(e.Correlation))
		if key, _ := splitReceipt(e.Receipt); !key.IsZero() {
			terms = append(terms, key.hash)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func (j *Journal) indexedInto(terms []int64, found map[int64][]int64) database.Read {
	var row indexRow
	return database.Read{
		Query: database.SQL("SELECT term, position FROM "+j.index.Name+" WHERE term IN (?)", terms),
		Scan: database.Each(func() error {
			found[row.Term] = append(found[row.Term], row.Position)
			return nil
		}, &row.Term, &row.Position),
	}
}

// packsWith returns the first packs after a position that have a term.
func (j *Journal) packsWith(ctx context.Context, db bun.IDB, term, after int64, limit int) (positions []int64, err error) {
	h, err := j.readHead(ctx, db)
	if err != nil {
		return nil, err
	}
	var position int64
	err = database.Read{
		Query: database.SQL("SELECT position FROM "+j.index.Name+" WHERE term = ? AND position > ? AND position <= ? ORDER BY position LIMIT ?", term, after, h.Indexed, limit),
		Scan:  database.Each(func() error { positions = append(positions, position); return nil }, &position),
	}.Run(ctx, db)
	if err != nil || len(positions) == limit {
		return positions, err
	}
	t, err := j.tailAt(ctx, db, h)
	positions = append(positions, slices.DeleteFunc(t.packsWith(term), func(p int64) bool { return p <= after })...)
	return positions[:min(len(positions), limit)], err
}

func (j *Journal) wantIndex() {
	select {
	case j.indexDue <- struct{}{}:
	default:
	}
}

// keepIndex extends the index whenever this process's commit passes a multiple
// of indexEvery, so replicas seldom do the same work. What one leaves undone, the next does.
func (j *Journal) keepIndex(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-j.indexDue:
		}
		if err := j.extendIndex(ctx); err != nil && ctx.Err() == nil {
			j.log.Warn("cannot extend the log's index", "error", err)
		}
	}
}

// extendIndex takes the index to the head.
func (j *Journal) extendIndex(ctx context.Context) error {
	h, err := j.readHead(ctx, j.DB)
	for goal := h.Position; err == nil && h.Indexed < min(goal, h.Position); {
		// A run ends with a pack, and is bounded so that an import's memory is.
		var rows []indexRow
		through := h.mark()
		err = j.walk(ctx, j.DB, h.Indexed, h.Position, func(pack []event.Event) error {
			through.Position = lastOf(pack)
			for _, term := range termsOf(pack) {
				rows = append(rows, indexRow{term, through.Position})
			}
			if through.Position >= h.Indexed+4*indexEvery {
				return errEnough
			}
			return nil
		})
		if err == nil {
			h, err = j.storeIndex(ctx, rows, through)
		}
	}
	return err
}

// storeIndex leaves its rows behind if it fails. That is harmless: a reader checks what a pack holds.
func (j *Journal) storeIndex(ctx context.Context, rows []indexRow, through Mark) (head, error) {
	slices.SortFunc(rows, func(a, b indexRow) int {
		return cmp.Or(cmp.Compare(a.Term, b.Term), cmp.Compare(a.Position, b.Position))
	})
	for turn := range slices.Chunk(rows, indexTurn) {
		if err := j.DB.Update(ctx, func(tx *database.Tx) error { return insertAll(ctx, tx, j.index, turn) }); err != nil {
			return head{}, err
		}
	}
	return j.changeHead(ctx, func(_ *database.Tx, h *head) error {
		if h.Epoch == through.Epoch && h.Position >= through.Position { // or else the log may have been replaced
			h.Indexed = max(h.Indexed, through.Position)
		}
		return nil
	})
}
