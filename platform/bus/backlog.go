package bus

import (
	"sync"

	"github.com/shopbell/shopbell/platform/event"
)

const (
	maxBacklogBytes = 8 << 20
	maxBacklogPages = 4096
)

// backlog holds the pages that have arrived and are not handled yet. One that
// does not fit is dropped, and read from the log when its turn comes.
type backlog struct {
	mu    sync.Mutex
	pages []page
	size  int
}

func (b *backlog) add(p page) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if size := p.size(); size > 0 && b.size+size <= maxBacklogBytes && len(b.pages) < maxBacklogPages {
		b.pages, b.size = append(b.pages, p), b.size+size
	}
}

// take returns up to limit events that follow done with no gap, and forgets
// the pages that are of no more use.
func (b *backlog) take(epoch, done int64, limit int) (events []event.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := b.pages[:0]
	for _, p := range b.pages {
		if p.Epoch == epoch && p.first() <= done+1 && done < p.Position {
			rest := p.events[done+1-p.first():]
			rest = rest[:min(len(rest), limit-len(events))]
			events, done = append(events, rest...), done+int64(len(rest))
		}
		if p.Epoch == epoch && p.Position > done {
			kept = append(kept, p)
		} else {
			b.size -= p.size()
		}
	}
	clear(b.pages[len(kept):])
	b.pages = kept
	return events
}
