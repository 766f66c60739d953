package bus

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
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
	return c.checkpoint(ctx, c.Owner.DB)
}

func (c *Consumer) checkpoint(ctx context.Context, db bun.IDB) (position int64, err error) {
	err = c.checkpointInto(&position).Run(ctx, db)
	return position, err
}

func (c *Consumer) checkpointInto(position *int64) database.Read {
	return database.Read{Query: database.SQL("SELECT position FROM "+c.checkpoints.Name+" WHERE consumer = ?", c.Name), Scan: database.One(position)}
}

func (c *Consumer) moveTo(tx *journal.Tx, position int64) {
	row := journal.Checkpoint{Consumer: c.Name, Source: c.Source.Module, Position: position}
	tx.Write(database.Write{Table: c.checkpoints, Rows: [][]any{c.checkpoints.Values(&row)}, Update: []string{"position"}})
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
	return c.Owner.Apply(journal.Effect{Decide: func(tx *journal.Tx) error {
		if _, err := c.checkpoint(tx.Context(), tx.SQL()); errors.Is(err, sql.ErrNoRows) {
			c.moveTo(tx, done)
		} else {
			tx.Must(err)
		}
		return nil
	}}, 1)
}

func (c *Consumer) beyond(done, head int64) error {
	return fmt.Errorf("%w: %s has handled %s up to %d, but that log ends at %d; restore all modules from the same backup",
		errHalted, c.Owner.Module, c.Source.Module, done, head)
}

// advance takes each event that is past the checkpoint, and moves the checkpoint
// in the same transaction. Another replica may have taken some or all already.
func (c *Consumer) advance(events []event.Event, want func(*journal.Tx), take func(*journal.Tx, *event.Event, *lot) error) error {
	return c.Owner.Apply(journal.Effect{Want: want, Decide: func(tx *journal.Tx) error {
		var done int64
		lot := &lot{consumer: c, streams: map[string]bool{}}
		tx.Read(c.checkpointInto(&done), lot.read())
		last := events[len(events)-1].Position
		if done >= last {
			return nil
		} else if done < events[0].Position-1 {
			return errRewound
		}
		c.moveTo(tx, last)
		for i := done + 1 - events[0].Position; i < int64(len(events)); i++ {
			if err := take(tx, &events[i], lot); err != nil {
				return err
			}
		}
		return nil
	}}, len(events))
}
