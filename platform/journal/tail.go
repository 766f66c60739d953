package journal

import (
	"context"
	"sync"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/event"
)

// tail is the index of the packs that the stored index does not cover yet. It
// is read from the log when first needed, and replaced when that index grows.
type tail struct {
	from Mark

	mu      sync.Mutex
	through int64
	packs   multimap
}

// tailAt returns a tail that starts where the head's index ends, and reaches the head.
func (j *Journal) tailAt(ctx context.Context, db bun.IDB, h head) (*tail, error) {
	t := j.tail.Load()
	if from := (Mark{h.Epoch, h.Indexed}); t.from != from {
		held := t
		if t = (&tail{from: from, through: from.Position}); held.from.Epoch != from.Epoch || held.from.Position < from.Position {
			j.tail.CompareAndSwap(held, t)
		}
	}
	if h.Position-h.Indexed > 2*indexEvery {
		j.wantIndex() // an extension has failed
	}
	err := j.walk(ctx, db, t.end(), h.Position, func(pack []event.Event) error { t.add(pack); return nil })
	if err == nil && t.end() < h.Position { // its packs are not this log's
		err = j.doubt(errWentBack)
	}
	return t, err
}

func (t *tail) end() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.through
}

// passes reports whether the tail has seen events beyond a head, which is wrong if that is locked.
func (t *tail) passes(head Mark) bool { return t.from.Epoch == head.Epoch && t.end() > head.Position }

// add takes only the next pack, so any number may offer them.
func (t *tail) add(pack []event.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if pack[0].Position == t.through+1 {
		t.through = lastOf(pack)
		for _, term := range termsOf(pack) {
			t.packs.add(uint64(term), t.through)
		}
	}
}

func (t *tail) packsWith(term int64) []int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.packs.get(uint64(term))
}

// addRecent completes what indexedInto has found after the head was read.
func (j *Journal) addRecent(ctx context.Context, db bun.IDB, h head, terms []int64, found map[int64][]int64) error {
	t, err := j.tailAt(ctx, db, h)
	for _, term := range terms {
		if packs := t.packsWith(term); packs != nil {
			found[term] = append(found[term], packs...)
		}
	}
	return err
}

// appended spares the tail reading this process's own packs, and has the index extended in time.
func (j *Journal) appended(to Mark, packs [][]event.Event) {
	// A tail that nobody uses is not replaced, and must not grow without end.
	if t := j.tail.Load(); t.from.Epoch == to.Epoch && to.Position-t.from.Position < 2*indexEvery {
		for _, pack := range packs {
			t.add(pack)
		}
	}
	for _, pack := range packs {
		j.unindexed += event.Size(pack...)
	}
	if (packs[0][0].Position-1)/indexEvery < to.Position/indexEvery || j.unindexed > indexBytes {
		j.unindexed = 0
		j.wantIndex()
	}
}
