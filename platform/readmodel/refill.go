package readmodel

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/platform/event"
)

const maxRefill = 2000

// Refill builds in Redis the entries that the latest of these events touched,
// and returns how many. All others are built when they are first read.
func (m *Model[T]) Refill(ctx context.Context, recent []event.Event) (int, error) {
	if m.shared.redis.Embedded {
		return 0, nil
	}
	keys := map[string]bool{}
	for i := len(recent) - 1; i >= 0 && len(keys) < maxRefill; i-- {
		m.Touches(&recent[i], func(key string) {
			if len(keys) < maxRefill {
				keys[key] = true
			}
		})
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for key := range keys {
		group.Go(func() error {
			_, err := m.Get(ctx, key)
			return err
		})
	}
	return len(keys), group.Wait()
}
