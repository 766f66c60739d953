// Package bus carries events between modules, through Watermill over Redis Streams.
//
// After a commit its events are published as one page. A consumer keeps its
// checkpoint in its own module's database, and moves it in the same transaction
// as the events that it causes. What is at or below the checkpoint is dropped;
// what no page of the current epoch has brought is read from the source's log.
// That one rule covers duplicates, reordering, a crash before publishing, a
// trimmed stream and a flushed Redis, so there is no outbox and no leader.
package bus

import (
	"context"
	"log/slog"
	"sync"

	"github.com/ThreeDotsLabs/watermill"

	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/redis"
)

// Bus is this process's publishers and consumers.
type Bus struct {
	redis *redis.Redis
	log   *slog.Logger
	// member names this process within each consumer group.
	member     string
	publishers map[string]*publisher
	consumers  []*Consumer
}

// New makes a bus with nothing on it.
func New(r *redis.Redis, log *slog.Logger) *Bus {
	return &Bus{redis: r, log: log, member: watermill.NewShortUUID(), publishers: map[string]*publisher{}}
}

// Consumers lists the consumers in the order in which they were added.
func (b *Bus) Consumers() []*Consumer { return b.consumers }

func (b *Bus) topic(source *journal.Journal) string { return b.redis.Key("events:" + source.Module) }

// Run publishes and consumes until ctx ends.
func (b *Bus) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, p := range b.publishers {
		running.Go(func() { p.run(ctx) })
	}
	for _, c := range b.consumers {
		running.Go(func() { b.subscribe(ctx, c) })
		running.Go(func() { c.run(ctx) })
	}
	running.Wait()
}
