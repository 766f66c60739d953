package bus

import (
	"context"
	"fmt"
	"strings"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
)

// MaxParked is how many events a consumer parks before it halts: by then the
// fault is not in the events.
const MaxParked = 1000

// lot is a consumer's parked events, as one transaction sees them.
type lot struct {
	consumer *Consumer
	streams  map[string]bool
	count    int
}

func (c *Consumer) selectParked(db bun.IDB) *bun.SelectQuery {
	return db.NewSelect().Table(c.parked.Name).Where("consumer = ?", c.Name)
}

func (l *lot) read() database.Read {
	var stream string
	return database.Read{
		Query: database.SQL("SELECT stream FROM "+l.consumer.parked.Name+" WHERE consumer = ?", l.consumer.Name),
		Scan:  database.Each(func() error { l.streams[stream], l.count = true, l.count+1; return nil }, &stream),
	}
}

func (l *lot) park(tx *journal.Tx, e *event.Event, reason string) error {
	if l.count >= MaxParked {
		return fmt.Errorf("%w: %d events are parked; retry them", errHalted, l.count)
	}
	l.streams[e.Stream], l.count = true, l.count+1
	l.consumer.savePark(tx, e, reason)
	return nil
}

func (c *Consumer) savePark(tx *journal.Tx, e *event.Event, reason string) {
	row := journal.Parked{
		ID: c.parkedID(e), Consumer: c.Name, Position: e.Position, Stream: e.Stream, Type: e.Type, At: tx.Now(),
		Error: strings.ToValidUTF8(strings.ReplaceAll(fmt.Sprintf("%.1000s", reason), "\x00", ""), "?"),
	}
	tx.Write(database.Write{Table: c.parked, Rows: [][]any{c.parked.Values(&row)}, Update: []string{"error", "at"}})
}

func (c *Consumer) parkedID(e *event.Event) string { return fmt.Sprintf("%s:%d", c.Name, e.Position) }

// Parked lists the parked events, oldest first.
func (c *Consumer) Parked(ctx context.Context) (parked []journal.Parked, err error) {
	err = c.selectParked(c.Owner.DB).Column("*").OrderExpr("position").Scan(ctx, &parked)
	return parked, err
}

// Retry hands the parked events to their reactions again, in order, and returns
// how many were taken. One that fails again stays, with the rest of its stream.
func (c *Consumer) Retry(ctx context.Context) (taken int, err error) {
	parked, err := c.Parked(ctx)
	if err != nil {
		return 0, err
	}
	stuck := map[string]bool{}
	for _, p := range parked {
		if stuck[p.Stream] {
			continue
		}
		events, err := c.Source.Read(ctx, journal.Filter{After: p.Position - 1, Limit: 1})
		if err != nil {
			return taken, err
		} else if len(events) == 0 {
			return taken, c.beyond(p.Position, min(p.Position-1, c.Source.Mark().Position))
		}
		if err := c.retry(&events[0]); problem.Passing(err) {
			return taken, err
		} else if err != nil {
			stuck[p.Stream] = true
		} else {
			taken++
		}
	}
	return taken, nil
}

func (c *Consumer) retry(e *event.Event) error {
	// ifParked settles a race with another retry, under the head's lock.
	ifParked := func(then func(*journal.Tx) error) error {
		return c.Owner.Apply(journal.Effect{Decide: func(tx *journal.Tx) error {
			result, err := tx.SQL().NewRaw("DELETE FROM ? WHERE id = ?", bun.Ident(c.parked.Name), c.parkedID(e)).Exec(tx.Context())
			tx.Must(err)
			if n, err := result.RowsAffected(); n == 0 {
				return err
			}
			tx.Changed()
			return then(tx)
		}}, 1)
	}
	effect, failure := c.effectOf(e)
	if failure == nil {
		failure = ifParked(func(tx *journal.Tx) error {
			if effect.Decide == nil {
				return nil
			}
			tx.CausedBy(c.Source.Module, e)
			return effect.Decide(tx)
		})
	}
	if failure != nil && !problem.Passing(failure) {
		if err := ifParked(func(tx *journal.Tx) error { c.savePark(tx, e, failure.Error()); return nil }); err != nil {
			return err
		}
	}
	return failure
}
