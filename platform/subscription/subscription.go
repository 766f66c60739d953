// Package subscription sends chosen events to a shop's other systems as
// webhooks: signed, in the order of their log, and at least once.
//
// A subscription has a checkpoint in each log that it reads, and no queue: a
// dead receiver costs nothing, and catches up from the log.
package subscription

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/journal"
)

// Set is all the subscriptions.
type Set struct {
	feeds []*feed
	log   *slog.Logger
}

// New checks the configuration, and starts any new subscription at the heads of its logs.
func New(cfg Config, journals []*journal.Journal, log *slog.Logger) (*Set, error) {
	feeds, err := cfg.feeds(journals)
	if err != nil {
		return nil, fmt.Errorf("--event-webhooks: %w", err)
	}
	for _, f := range feeds {
		f.log = log.With("event_webhook", f.name, "module", f.source.Module)
		head, err := f.source.Refresh()
		if err == nil {
			err = f.source.Enrol(f.at(head.Position))
		}
		if err != nil {
			return nil, err
		}
	}
	return &Set{feeds: feeds, log: log}, nil
}

// Run sends until ctx ends. One replica at a time does so, under a lock that
// only saves repeats: two senders would each keep the order, and the one that
// finds its checkpoint moved steps back.
func (s *Set) Run(ctx context.Context) {
	for len(s.feeds) > 0 {
		err := s.feeds[0].source.DB.Exclusive(ctx, "event-webhooks", func() error {
			group, ctx := errgroup.WithContext(ctx)
			for _, f := range s.feeds {
				group.Go(func() error { defer f.sender.Close(); return f.run(ctx) })
			}
			return group.Wait()
		})
		if clock.Pause(ctx, time.Second) != nil {
			return
		}
		s.log.Warn("event webhooks are starting again", "error", err)
	}
}

// Lags tells how far each subscription is behind each of its logs.
func (s *Set) Lags(ctx context.Context, tell func(name, module string, lag int64)) error {
	for _, f := range s.feeds {
		done, err := f.source.Checkpoint(ctx, f.consumer())
		if err != nil {
			return err
		}
		tell(f.name, f.source.Module, max(f.source.Mark().Position-done, 0))
	}
	return nil
}
