// Package timer fires the deadlines that a projection holds in a column.
//
// Firing is a command that selects the due rows under the head's lock, so any
// replica can do it, none does it twice, and nothing is lost in a crash. Since
// a module's commands take turns anyway, handing deadlines out through Redis
// would add a hop and no parallelism.
package timer

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/metrics"
	"github.com/shopbell/shopbell/platform/problem"
)

const (
	// A process hears of the deadlines that it writes; this finds those of others.
	lookEvery = time.Second
	// A row that cannot be fired is set aside for a while, so that it holds up no others.
	setAsideFor = time.Minute
	maxSetAside = 1000
)

// Deadlines describes one kind of deadline.
type Deadlines[K cmp.Ordered, S any] struct {
	Table *journal.Table[K, S]
	// Column is a nullzero clock.Time with an index of its own.
	Column string
	// Fire emits the events that move or clear a due row's deadline. A row that
	// stays due is fired again in the next batch, which suits long jobs.
	Fire func(*journal.Tx, *S) error
	// Want names other rows that Fire will read. It is optional.
	Want func(*journal.Tx, *S)
	// Room says how many rows may be fired now; by default 1,000. Call Wake when it grows from 0.
	Room func() int
}

// Timer watches one kind of deadline.
type Timer struct {
	journal    *journal.Journal
	table      journal.Projection
	column     string
	room       func() int
	checkClock func(context.Context) error
	// fire decides the chosen rows, and tells chosen their keys first.
	fire func(tx *journal.Tx, choose journal.Narrow, chosen func(key any)) error
	log  *slog.Logger

	wake   chan struct{}
	wakeAt atomic.Int64 // a deadline before this needs the timer woken

	mu       sync.Mutex
	setAside map[any]time.Time
}

// New makes a timer, which fires nothing while checkClock fails. Call it before the journal's first command.
func New[K cmp.Ordered, S any](j *journal.Journal, log *slog.Logger, checkClock func(context.Context) error, d Deadlines[K, S]) *Timer {
	t := &Timer{journal: j, checkClock: checkClock, table: d.Table, column: d.Column, room: d.Room, wake: make(chan struct{}, 1), setAside: map[any]time.Time{}}
	t.log = log.With("timer", t.name())
	if t.room == nil {
		t.room = func() int { return 1000 }
	}
	t.fire = func(tx *journal.Tx, choose journal.Narrow, chosen func(any)) error {
		due := d.Table.Select(tx, choose)
		for _, row := range due {
			if chosen(d.Table.KeyOf(row)); d.Want != nil {
				d.Want(tx, row)
			}
		}
		for _, row := range due {
			tx.CausedBy("", nil)
			if err := d.Fire(tx, row); err != nil {
				return err
			}
		}
		return nil
	}
	j.OnDeadline(d.Table, d.Column, func(at clock.Time) {
		if before := t.wakeAt.Load(); before == 0 || int64(at) < before {
			t.Wake()
		}
	})
	return t
}

func (t *Timer) name() string { return t.table.Describe().Name + "." + t.column }

// Wake makes the timer look again at once.
func (t *Timer) Wake() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Run fires deadlines as they fall due, until ctx ends.
func (t *Timer) Run(ctx context.Context) {
	for failing := false; ; {
		t.wakeAt.Store(0)
		wait := lookEvery
		next, err := t.FireDue(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			t.log.Warn("timer is waiting out a fault", "error", err)
		}
		failing = err != nil
		now := t.journal.Clock()
		if next != 0 {
			wait = min(wait, next.Sub(now).Std())
		}
		t.wakeAt.Store(int64(now) + wait.Microseconds())
		select {
		case <-ctx.Done():
			return
		case <-t.wake:
		case <-time.After(wait):
		}
	}
}

// FireDue fires all that is due and there is room for, and returns the next
// deadline, or zero if it does not know of one.
func (t *Timer) FireDue(ctx context.Context) (next clock.Time, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.setAside, func(_ any, until time.Time) bool { return time.Now().After(until) })
	for ctx.Err() == nil {
		room := t.room()
		if room <= 0 {
			break
		}
		q := t.journal.DB.NewSelect().Table(t.table.Describe().Name).Column(t.column).Where("? IS NOT NULL", bun.Ident(t.column))
		if err := t.soonest(q, 1).Scan(ctx, &next); errors.Is(err, sql.ErrNoRows) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		late := t.journal.Clock().Sub(next)
		if late < 0 {
			return next, nil
		}
		if err := t.checkClock(ctx); err != nil {
			return 0, err
		}
		metrics.TimerLateness.WithLabelValues(t.name()).Observe(late.Std().Seconds())
		if err := t.batch(room); err != nil {
			return 0, err
		}
	}
	return 0, ctx.Err()
}

func (t *Timer) soonest(q *bun.SelectQuery, limit int) *bun.SelectQuery {
	if len(t.setAside) > 0 {
		q.Where("? NOT IN (?)", bun.Ident(t.table.Describe().Key().Name), bun.List(slices.Collect(maps.Keys(t.setAside))))
	}
	return database.Along(q, t.column).OrderExpr("?", bun.Ident(t.column)).Limit(int64(limit))
}

// batch fires up to limit rows in one command. If that fails, it tries fewer,
// until it has either fired some or set the one at fault aside.
func (t *Timer) batch(limit int) error {
	var keys []any
	err := t.journal.Apply(journal.Effect{Decide: func(tx *journal.Tx) error {
		keys = keys[:0]
		before := tx.Position()
		err := t.fire(tx, func(q *bun.SelectQuery) *bun.SelectQuery {
			return t.soonest(q.Where("? <= ?", bun.Ident(t.column), tx.Now()), limit)
		}, func(key any) { keys = append(keys, key) })
		if err == nil && len(keys) > 0 && tx.Position() == before {
			return errors.New("it is due, but firing it changes nothing")
		}
		return err
	}}, limit)
	switch {
	case err == nil || problem.Passing(err) || len(keys) == 0 || len(t.setAside) >= maxSetAside:
		return err
	case len(keys) > 1:
		return t.batch(len(keys) / 2)
	}
	t.log.Error("deadline set aside", "key", keys[0], "error", err)
	t.setAside[keys[0]] = time.Now().Add(setAsideFor)
	return nil
}
