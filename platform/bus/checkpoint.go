package bus

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
)

var (
	errHalted  = errors.New("halted")
	errRewound = problem.Unavailable("checkpoint_moved", "The checkpoint has gone back.")
)

// Checkpoint returns the position of the last event that the consumer has taken.
func (c *Consumer) Checkpoint(ctx context.Context) (int64, error) {
	return c.Owner.Checkpoint(ctx, c.Name)
}

func (c *Consumer) at(position int64) journal.Checkpoint {
	return journal.Checkpoint{Consumer: c.Name, Source: c.Source.Module, Position: position}
}

// enrol gives a new consumer its checkpoint, and checks that of an old one.
func (c *Consumer) enrol(ctx context.Context, start Start) error {
	done, err := c.Checkpoint(ctx)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	enrolled := err == nil
	head, err := c.Source.Refresh()
	switch {
	case err != nil:
		return err
	case done > head.Position:
		return c.beyond(done, head.Position)
	case enrolled:
		return nil
	case start == FromNow:
		done = head.Position
	}
	return c.Owner.Enrol(c.at(done))
}

func (c *Consumer) beyond(done, head int64) error {
	return fmt.Errorf("%w: %w; restore all modules from the same backup", errHalted, c.at(done).Beyond(head))
}

// advance takes each event that is past the checkpoint, and moves the checkpoint
// in the same transaction. Another replica may have taken some or all already.
func (c *Consumer) advance(events []event.Event, want func(*journal.Tx), take func(*journal.Tx, *event.Event, *lot) error) error {
	return c.Owner.Apply(journal.Effect{Want: want, Decide: func(tx *journal.Tx) error {
		var done int64
		lot := &lot{consumer: c, streams: map[string]bool{}}
		tx.Read(c.Owner.CheckpointInto(c.Name, &done), lot.read())
		last := events[len(events)-1].Position
		if done >= last {
			return nil
		} else if done < events[0].Position-1 {
			return errRewound
		}
		tx.Move(c.at(last))
		for i := done + 1 - events[0].Position; i < int64(len(events)); i++ {
			if err := take(tx, &events[i], lot); err != nil {
				return err
			}
		}
		return nil
	}}, len(events))
}
