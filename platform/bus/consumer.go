package bus

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/metrics"
	"github.com/shopbell/shopbell/platform/problem"
)

const (
	batchEvents = 2000
	retryAfter  = 250 * time.Millisecond

	// While buyers queue for the source's writer, a consumer takes only a small
	// batch now and then, until it has fallen too far behind.
	yieldFor    = 250 * time.Millisecond
	yieldEvents = 100
	yieldUntil  = 5 * clock.Second
)

// Consumer is one module's reactions to another's log.
type Consumer struct {
	// Name is OWNER.SOURCE, and names the Redis consumer group too.
	Name          string
	Owner, Source *journal.Journal

	reactions map[reflect.Type]Reaction
	parked    *database.Table
	log       *slog.Logger
	pages     backlog
	announced atomic.Int64 // the highest head on any page
	wake      chan struct{}
	halted    atomic.Pointer[string]
}

// Consume adds a consumer. Call it before Run.
func (b *Bus) Consume(ctx context.Context, owner, source *journal.Journal, start Start, reactions ...Reaction) (*Consumer, error) {
	c := &Consumer{
		Name: owner.Module + "." + source.Module, Owner: owner, Source: source,
		reactions: map[reflect.Type]Reaction{},
		parked:    owner.Parked(),
		wake:      make(chan struct{}, 1),
	}
	c.log = b.log.With("consumer", c.Name)
	for _, r := range reactions {
		c.reactions[r.to] = r
	}
	b.publish(source)
	b.consumers = append(b.consumers, c)
	return c, c.enrol(ctx, start)
}

func (c *Consumer) offer(p page) {
	c.pages.add(p)
	c.announced.Store(max(c.announced.Load(), p.Position))
	nudge(c.wake)
}

func (c *Consumer) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		}
		err := c.catchUp(ctx)
		var reason *string
		if errors.Is(err, event.ErrUnknown) || errors.Is(err, errHalted) {
			reason = new(err.Error())
		}
		if was := c.halted.Swap(reason); err != nil && ctx.Err() == nil {
			if was == nil && reason != nil {
				c.log.Error("consumer halted", "error", err)
			} else if reason == nil {
				c.log.Warn("consumer is waiting out a fault", "error", err)
			}
			_ = clock.Pause(ctx, retryAfter)
		}
	}
}

// catchUp handles everything up to the source's head.
func (c *Consumer) catchUp(ctx context.Context) error {
	for yielded := true; ctx.Err() == nil; {
		done, err := c.Checkpoint(ctx)
		if err != nil {
			return err
		}
		head, err := c.Source.Refresh()
		if err != nil || done == head.Position {
			return err
		} else if done > head.Position {
			return c.beyond(done, head.Position)
		}
		limit, busy := batchEvents, c.Source.Busy()
		if busy && yielded {
			limit = yieldEvents
		}
		events, err := c.next(ctx, head, done, limit)
		if err != nil {
			return err
		}
		if err := c.handle(events); err != nil {
			return err
		}
		yielded = busy && c.Owner.Clock().Sub(events[len(events)-1].At) < yieldUntil
		if yielded {
			yield(ctx, c.Source)
		}
		if !yielded && events[len(events)-1].Position >= min(head.Position, c.announced.Load()) {
			return nil // anything newer brings a page of its own
		}
	}
	return nil
}

// yield waits while buyers queue for a writer, but only for so long.
func yield(ctx context.Context, source *journal.Journal) {
	const step = 10 * time.Millisecond
	for waited := time.Duration(0); waited < yieldFor && source.Busy() && clock.Pause(ctx, step) == nil; {
		waited += step
	}
}

// handle commits the effects of consecutive events. If one cannot be taken, it
// is found by halving and parked.
func (c *Consumer) handle(events []event.Event) error {
	err := c.react(events)
	switch {
	case err == nil, problem.Passing(err), errors.Is(err, event.ErrUnknown) && len(events) == 1, errors.Is(err, errHalted) && len(events) == 1:
		return err
	case len(events) == 1:
		c.log.Error("event parked", "position", events[0].Position, "type", events[0].Type, "error", err)
		return c.advance(events, nil, func(tx *journal.Tx, e *event.Event, lot *lot) error { return lot.park(tx, e, err.Error()) })
	}
	if err := c.handle(events[:len(events)/2]); err != nil {
		return err
	}
	return c.handle(events[len(events)/2:])
}

func (c *Consumer) react(events []event.Event) error {
	// Decoding here keeps it off the writer.
	effects := make([]journal.Effect, len(events))
	for i := range events {
		var err error
		if effects[i], err = c.effectOf(&events[i]); err != nil {
			return err
		}
	}
	want := func(tx *journal.Tx) {
		for _, effect := range effects {
			if effect.Want != nil {
				effect.Want(tx)
			}
		}
	}
	return c.advance(events, want, func(tx *journal.Tx, e *event.Event, lot *lot) error {
		effect := effects[e.Position-events[0].Position]
		switch {
		case effect.Decide == nil:
			return nil
		case lot.streams[e.Stream]:
			return lot.park(tx, e, "waits for an earlier event of its stream")
		}
		tx.CausedBy(c.Source.Module, e)
		return effect.Decide(tx)
	})
}

// effectOf returns the zero Effect for an event that the consumer ignores.
func (c *Consumer) effectOf(e *event.Event) (effect journal.Effect, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	t, err := c.Source.Schema.Events.TypeOf(e)
	if err != nil {
		return effect, err
	}
	reaction, wanted := c.reactions[t.Go]
	if !wanted {
		return effect, nil
	}
	if err := c.Source.Schema.Events.Decode(e); err != nil {
		return effect, err
	}
	return reaction.effect(e.Fact), nil
}

// next returns at least one event after done: from pages if they have it, or else from the log.
func (c *Consumer) next(ctx context.Context, head journal.Mark, done int64, limit int) (events []event.Event, err error) {
	from := "page"
	if events = c.pages.take(head.Epoch, done, limit); len(events) == 0 {
		from = "log"
		events, err = c.Source.Read(ctx, journal.Filter{After: done, Limit: limit})
		if err == nil && (len(events) == 0 || events[len(events)-1].Position != done+int64(len(events))) {
			err = fmt.Errorf("%w: the log of %s has a gap after %d", errHalted, c.Source.Module, done)
		}
	}
	metrics.Consumed.WithLabelValues(c.Name, from).Add(float64(len(events)))
	return events, err
}
