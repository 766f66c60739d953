package journal

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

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
			events, err := j.ReadFacts(ctx, Filter{After: after, Through: through, Limit: scanBatch})
			if err != nil {
				return err
			} else if len(events) == 0 || events[len(events)-1].Position != after+int64(len(events)) {
				return j.gap(after)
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

func (j *Journal) gap(after int64) error {
	return fmt.Errorf("%w: that of %s has lost an event after position %d; restore a backup", ErrDamaged, j.Module, after)
}
