// Package readmodel serves hot reads from memory and Redis without ever serving
// a stale one.
//
// Nothing is invalidated, so no invalidation can be lost. Instead each entry is
// stamped with the log position that it was built at, each process follows the
// log to know the last position that touched each key, and an entry is served
// only if it is at least that new.
package readmodel

import (
	"context"
	"time"

	"github.com/goccy/go-json/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/uptrace/bun"
	"golang.org/x/sync/singleflight"

	"github.com/shopbell/shopbell/platform/cache"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/metrics"
)

const (
	fillTimeout     = 10 * time.Second // for the wait for a snapshot, and again for its reads
	fillsInSnapshot = 16
)

// Definition describes a read model whose entries are of type T.
type Definition[T any] struct {
	Name string
	// Touches names every key whose entry an event may change.
	Touches func(e *event.Event, touch func(key string))
	// Fill builds an entry from one snapshot of the tables. A nil pointer for T
	// remembers a miss. If time alone will outdate the entry, lapses says when.
	Fill func(ctx context.Context, db bun.IDB, key string, now clock.Time) (value T, lapses clock.Time, err error)
	// MemoryMB bounds the entries kept in the process, by their size as JSON; by default 8.
	MemoryMB uint64
}

// Model is a read model in one process.
type Model[T any] struct {
	Definition[T]
	journal   *journal.Journal
	shared    *Shared
	stamps    *stamps
	memory    cache.Cache[*entry[T]]
	fills     singleflight.Group
	snapshots *ferry[*filling[T]]

	fromMemory, fromRedis, fromSQL prometheus.Counter
}

type entry[T any] struct {
	Mark   journal.Mark
	Lapses clock.Time `json:",omitzero"`
	Value  T
	size   int
}

// New makes a model that follows a journal.
func New[T any](j *journal.Journal, shared *Shared, d Definition[T]) *Model[T] {
	d.Name = j.Module + "." + d.Name
	if d.MemoryMB == 0 {
		d.MemoryMB = 8
	}
	m := &Model[T]{
		Definition: d, journal: j, shared: shared, stamps: newStamps(d.Touches),
		memory:     cache.New(d.MemoryMB<<20, func(key string, e *entry[T]) int { return len(key) + e.size + 128 }),
		fromMemory: metrics.Reads.WithLabelValues(d.Name, "memory"),
		fromRedis:  metrics.Reads.WithLabelValues(d.Name, "redis"),
		fromSQL:    metrics.Reads.WithLabelValues(d.Name, "sql"),
	}
	m.snapshots = newFerry(shared.sqlTurns, fillsInSnapshot, m.fillAll)
	j.Follow(m.stamps)
	return m
}

// Get returns the entry for a key, which is shared and must not be changed. It
// reflects every commit of this process, and those of others up to the last poll.
func (m *Model[T]) Get(ctx context.Context, key string) (T, error) {
	value, _, err := m.GetMarked(ctx, key)
	return value, err
}

// GetMarked is Get with the place in the log that the entry was built at.
func (m *Model[T]) GetMarked(ctx context.Context, key string) (value T, at journal.Mark, err error) {
	if !m.journal.InTouch() {
		if _, err := m.journal.Refresh(); err != nil {
			return value, at, err
		}
	}
	need, now := m.stamps.need(key), m.journal.Clock()
	for {
		if e, ok := m.memory.Get(key); ok && e.serves(need, now) {
			m.fromMemory.Inc()
			return e.Value, e.Mark, nil
		} else if ctx.Err() != nil {
			return value, at, ctx.Err()
		}
		own := false
		result, err, _ := m.fills.Do(key, func() (any, error) {
			own = true
			// Others share this fill, so it must outlive the caller who began it.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fillTimeout)
			defer cancel()
			return m.fetch(ctx, key)
		})
		if err != nil {
			return value, at, err
		}
		// A fill that was under way when this read arrived may be too old for it.
		if e := result.(*entry[T]); own || e.serves(need, now) {
			return e.Value, e.Mark, nil
		}
		if current := m.stamps.need(key); current.Epoch != need.Epoch {
			need = current
		}
	}
}

func (e *entry[T]) serves(need journal.Mark, now clock.Time) bool {
	return e.Mark.Epoch == need.Epoch && e.Mark.Position >= need.Position && !e.Lapses.Passed(now)
}

func (m *Model[T]) fetch(ctx context.Context, key string) (*entry[T], error) {
	name := m.Name + ":" + key
	e := &entry[T]{}
	data := m.shared.get(ctx, name)
	// Reaching the entry's position first keeps a later read from being older than this one.
	if data != nil && json.Unmarshal(data, e) == nil && m.journal.Reach(e.Mark.Position) == nil && e.serves(m.stamps.need(key), m.journal.Clock()) {
		m.fromRedis.Inc()
	} else {
		var err error
		if e, err = m.fill(ctx, key); err != nil {
			return nil, err
		}
		if data, err = json.Marshal(e); err != nil {
			return nil, err
		}
		m.shared.set(ctx, name, data)
		m.fromSQL.Inc()
	}
	e.size = len(data)
	m.memory.Set(key, e)
	return e, nil
}

// filling is one entry to build.
type filling[T any] struct {
	key   string
	tried bool
	entry entry[T]
	err   error
}

func (m *Model[T]) fill(ctx context.Context, key string) (*entry[T], error) {
	f := &filling[T]{key: key}
	for !f.tried {
		if err := m.snapshots.carry(ctx, f); err != nil {
			return nil, err
		}
	}
	return &f.entry, f.err
}

// fillAll uses one snapshot, which on a server takes more trips to begin and end than a
// fill does. A fill that fails may have spoilt it, so those behind are left for another.
func (m *Model[T]) fillAll(ctx context.Context, fills []*filling[T]) error {
	ctx, cancel := context.WithTimeout(ctx, fillTimeout)
	defer cancel()
	var tried []*filling[T]
	at, err := m.journal.Snapshot(ctx, func(ctx context.Context, db bun.IDB) error {
		for i, f := range fills {
			tried = fills[:i+1]
			if f.entry.Value, f.entry.Lapses, f.err = m.Fill(ctx, db, f.key, m.journal.Clock()); f.err != nil {
				break
			}
		}
		return nil
	})
	for _, f := range tried {
		f.tried, f.entry.Mark = true, at
	}
	return err
}
