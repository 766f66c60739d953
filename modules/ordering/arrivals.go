package ordering

import (
	"sync"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

// arrivals follows the log, to wake the requests that wait for an order to exist.
type arrivals struct {
	mu      sync.Mutex
	waiting map[id.ID]map[chan struct{}]bool
}

func newArrivals(j *journal.Journal) *arrivals {
	a := &arrivals{waiting: map[id.ID]map[chan struct{}]bool{}}
	j.Follow(a)
	return a
}

// watch signals whenever the order may have been placed, until stop is called.
func (a *arrivals) watch(orderID id.ID) (signals <-chan struct{}, stop func()) {
	bell := make(chan struct{}, 1)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.waiting[orderID] == nil {
		a.waiting[orderID] = map[chan struct{}]bool{}
	}
	a.waiting[orderID][bell] = true
	return bell, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if delete(a.waiting[orderID], bell); len(a.waiting[orderID]) == 0 {
			delete(a.waiting, orderID)
		}
	}
}

// Advance implements journal.Follower.
func (a *arrivals) Advance(log []event.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for i := range log {
		if f, ok := log[i].Fact.(events.Placed); ok {
			a.ring(f.OrderID)
		}
	}
}

// Reset implements journal.Follower. Any order may be among the events that were skipped.
func (a *arrivals) Reset(journal.Mark) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for orderID := range a.waiting {
		a.ring(orderID)
	}
}

func (a *arrivals) ring(orderID id.ID) {
	for bell := range a.waiting[orderID] {
		select {
		case bell <- struct{}{}:
		default:
		}
	}
}
