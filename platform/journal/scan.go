package journal

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/event"
)

// ErrDamaged says that stored events are missing or cannot be read.
var ErrDamaged = errors.New("a log is damaged")

const scanBatch = 2000

// Scan hands use the decoded events in (after, through], a batch at a time. It
// reads the next batch while use works on one, and refuses a log with a gap.
func (j *Journal) Scan(ctx context.Context, after, through int64, use func([]event.Event) error) error {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan []event.Event)
	group.Go(func() error {
		defer close(batches)
		for after < through {
			events, err := j.nextFacts(ctx, j.DB, after, through)
			if err != nil {
				return err
			}
			select {
			case batches <- events:
				after += int64(len(events))
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		for events := range batches {
			if err := use(events); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (j *Journal) nextFacts(ctx context.Context, db bun.IDB, after, through int64) ([]event.Event, error) {
	events, err := j.readFacts(ctx, db, Filter{After: after, Through: through, Limit: scanBatch})
	if err == nil && (len(events) == 0 || lastOf(events) != after+int64(len(events))) {
		return nil, j.gap(after)
	}
	return events, err
}

func (j *Journal) gap(after int64) error {
	return fmt.Errorf("%w: that of %s has lost an event after position %d; restore a backup", ErrDamaged, j.Module, after)
}
