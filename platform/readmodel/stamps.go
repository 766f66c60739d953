package readmodel

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

// Keys that share a slot only cost each other a needless fill.
const slots = 1 << 17

// stamps knows, in fixed memory, the last position that touched each key.
type stamps struct {
	touches func(*event.Event, func(string))
	seed    maphash.Seed
	current atomic.Pointer[period]
}

// period is what has been touched since a reset. Any key may have been before it.
type period struct {
	since   journal.Mark
	touched [slots]atomic.Int64
}

func newStamps(touches func(*event.Event, func(string))) *stamps {
	return &stamps{touches: touches, seed: maphash.MakeSeed()}
}

func (s *stamps) slot(p *period, key string) *atomic.Int64 {
	return &p.touched[maphash.String(s.seed, key)%slots]
}

// need returns the oldest mark at which an entry for a key is still right.
func (s *stamps) need(key string) journal.Mark {
	p := s.current.Load()
	return journal.Mark{Epoch: p.since.Epoch, Position: max(p.since.Position, s.slot(p, key).Load())}
}

func (s *stamps) Reset(to journal.Mark) { s.current.Store(&period{since: to}) }

func (s *stamps) Advance(events []event.Event) {
	p := s.current.Load()
	var position int64
	touch := func(key string) { s.slot(p, key).Store(position) }
	for i := range events {
		position = events[i].Position
		s.touches(&events[i], touch)
	}
}
