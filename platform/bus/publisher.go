package bus

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill-redisstream/pkg/redisstream"
	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/redis"
)

const (
	heartbeat = time.Second
	// Each page costs every consumer a commit, so what follows one closely is gathered into the next.
	pageGap = 5 * time.Millisecond
	// A stream's length counts pages, so these two bound its memory. More than
	// fits a page is announced by its head alone, and read from the log.
	streamPages  = 32
	maxPageBytes = 1 << 20
)

// publisher sends one log's commits. The writer never waits for it: commits
// that arrive while it is sending go out together as the next page.
type publisher struct {
	bus    *Bus
	source *journal.Journal
	wake   chan struct{}

	mu   sync.Mutex
	next page
	size int
}

func (b *Bus) publish(source *journal.Journal) {
	if b.publishers[source.Module] == nil {
		p := &publisher{bus: b, source: source, wake: make(chan struct{}, 1)}
		b.publishers[source.Module] = p
		source.OnCommit(p.add)
	}
}

func (p *publisher) add(to journal.Mark, events []event.Event) {
	added := page{to, slices.Clip(events)}
	p.mu.Lock()
	if p.next.Mark == (journal.Mark{Epoch: to.Epoch, Position: added.first() - 1}) {
		p.next, p.size = page{to, append(p.next.events, events...)}, p.size+added.size()
	} else {
		p.next, p.size = added, added.size()
	}
	// Consumers hold back during a burst, and will read most of it from the log.
	if p.size > maxPageBytes || p.source.Busy() {
		p.next.events = nil
	}
	p.mu.Unlock()
	nudge(p.wake)
}

func (p *publisher) take() (next page) {
	p.mu.Lock()
	defer p.mu.Unlock()
	next, p.next, p.size = p.next, page{}, 0
	if next.Position == 0 {
		next.Mark = p.source.Mark()
	}
	return next
}

func (p *publisher) run(ctx context.Context) {
	// This fails only without a client. Closing it would close the client, which is shared.
	out, _ := redisstream.NewPublisher(redisstream.PublisherConfig{Client: redis.Client(p.bus.redis), DefaultMaxlen: streamPages}, nil)
	idle := time.NewTimer(0)
	for failing := false; ; idle.Reset(heartbeat) {
		select {
		case <-ctx.Done():
			return
		case <-p.wake:
		case <-idle.C:
		}
		sendCtx, cancel := context.WithTimeout(ctx, redis.Timeout)
		err := out.Publish(p.bus.topic(p.source), message.NewMessageWithContext(sendCtx, p.bus.member, p.take().encode()))
		cancel()
		// A lost page needs no retry: the next one, or a heartbeat, shows the gap.
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			p.bus.log.Warn("Redis is away; effects between modules wait for it", "module", p.source.Module, "error", err.Error()) // not its stack
		case err == nil && failing:
			p.bus.log.Info("Redis is back", "module", p.source.Module)
		}
		failing = err != nil
		if clock.Pause(ctx, pageGap) == nil {
			yield(ctx, p.source)
		}
	}
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
