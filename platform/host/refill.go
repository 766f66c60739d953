package host

import (
	"context"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

type refill func(context.Context, []event.Event) (int, error)

const refillEvents = 10_000

// Refill builds in Redis the entries of a module's read models that recent
// events touched, and returns how many.
func (s *Service) Refill(ctx context.Context, module string) (entries int, err error) {
	j := s.Journal(module)
	head, err := j.Refresh()
	if err != nil {
		return 0, err
	}
	recent, err := j.ReadFacts(ctx, journal.Filter{After: head.Position - refillEvents, Limit: refillEvents})
	for i := 0; err == nil && i < len(s.refills[module]); i++ {
		var n int
		n, err = s.refills[module][i](ctx, recent)
		entries += n
	}
	return entries, err
}
