// Package live hands a log's new events to the streams that are open in this
// process. An event is rendered once, however many streams it reaches, and
// neither the journal nor the hub ever waits for a reader.
package live

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

const (
	maxBatches = 64
	// Alarms share one ticker, so an idle stream costs no timer.
	alarmEvery = 250 * time.Millisecond
)

// Hub is a journal.Follower.
type Hub struct {
	now    clock.Clock
	reach  func(e *event.Event, user, segment func(string))
	render func(*event.Event) *Frame

	batches chan []event.Event
	lost    atomic.Bool // some events will never come
	open    atomic.Int64

	mu              sync.Mutex
	users, segments index
}

type index map[string]map[*Listener]struct{}

func (x index) add(key string, l *Listener) {
	if x[key] == nil {
		x[key] = map[*Listener]struct{}{}
	}
	x[key][l] = struct{}{}
}

func (x index) remove(key string, l *Listener) {
	if delete(x[key], l); len(x[key]) == 0 {
		delete(x, key)
	}
}

// NewHub makes a hub. Reach says whom an event concerns, and render what they are sent, if anything.
func NewHub(now clock.Clock, reach func(e *event.Event, user, segment func(string)), render func(*event.Event) *Frame) *Hub {
	return &Hub{now: now, reach: reach, render: render, batches: make(chan []event.Event, maxBatches), users: index{}, segments: index{}}
}

// Listen adds a listener, which the caller must remove by calling leave. It gets
// every event beyond the mark of a journal Refresh that is made after this call.
func (h *Hub) Listen(user string, segments []string) (l *Listener, leave func()) {
	l = &Listener{wake: make(chan struct{}, 1)}
	update := func(change func(index, string, *Listener), open int64) {
		h.mu.Lock()
		defer h.mu.Unlock()
		change(h.users, user, l)
		for _, segment := range segments {
			change(h.segments, segment, l)
		}
		h.open.Add(open)
	}
	update(index.add, 1)
	return l, func() { update(index.remove, -1) }
}

// Advance implements journal.Follower.
func (h *Hub) Advance(events []event.Event) {
	if h.open.Load() == 0 {
		return
	}
	select {
	case h.batches <- events:
	default:
		h.lost.Store(true)
	}
}

// Reset implements journal.Follower.
func (h *Hub) Reset(journal.Mark) {
	if h.open.Load() > 0 {
		h.lost.Store(true)
	}
}

// Run serves the listeners until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	for tick := time.Tick(alarmEvery); ; {
		var events []event.Event
		select {
		case <-ctx.Done():
			return
		case events = <-h.batches:
		case <-tick:
		}
		h.mu.Lock()
		// Listeners hear of a gap before they get anything from beyond it.
		if lost := h.lost.Swap(false); lost || events == nil {
			h.rouse(lost)
		}
		for i := range events {
			h.dispatch(&events[i])
		}
		h.mu.Unlock()
	}
}

func (h *Hub) rouse(lost bool) {
	now := h.now()
	for _, listeners := range h.users {
		for l := range listeners {
			if lost {
				l.tell(func(n *News) { n.Gap = true })
			} else if l.alarm.Load() <= int64(now) {
				l.tell(func(*News) {})
			}
		}
	}
}

func (h *Hub) dispatch(e *event.Event) {
	var frame *Frame
	send := func(listeners map[*Listener]struct{}, personal bool) {
		for l := range listeners {
			if frame == nil {
				frame = h.render(e)
			}
			l.tell(func(n *News) { n.add(frame, personal) })
		}
	}
	h.reach(e, func(user string) { send(h.users[user], true) }, func(segment string) { send(h.segments[segment], false) })
}
