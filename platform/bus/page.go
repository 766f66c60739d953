package bus

import (
	"encoding/binary"
	"errors"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

// page is one Watermill message: a log's head, and the events that end there.
// With no events it is a heartbeat.
//
// It is written as varints and length-prefixed bytes, so that each event's JSON
// passes through unread. Pages never outlive their epoch, which a new binary
// ends by starting, so the format is free to change.
type page struct {
	journal.Mark
	events []event.Event
}

func (p page) first() int64 { return p.Position - int64(len(p.events)) + 1 }

func (p page) size() (n int) {
	for i := range p.events {
		n += len(p.events[i].Data) + 96
	}
	return n
}

func (p page) encode() []byte {
	b := make([]byte, 0, p.size()+32)
	number := func(n int64) { b = binary.AppendVarint(b, n) }
	text := func(s string) { number(int64(len(s))); b = append(b, s...) }
	number(p.Epoch)
	number(p.Position)
	for i := range p.events {
		e := &p.events[i]
		number(int64(e.Version))
		number(int64(e.At))
		number(int64(e.Correlation))
		text(e.Stream)
		text(e.Type)
		text(e.Causation)
		text(string(e.Data))
	}
	return b
}

var errBadPage = errors.New("not a page")

func decodePage(b []byte) (p page, err error) {
	number := func() int64 {
		n, size := binary.Varint(b)
		if size <= 0 {
			b, err = nil, errBadPage
			return 0
		}
		b = b[size:]
		return n
	}
	bytes := func() (s []byte) {
		n := number()
		if n < 0 || n > int64(len(b)) {
			b, err = nil, errBadPage
			return nil
		}
		s, b = b[:n:n], b[n:]
		return s
	}
	p.Epoch, p.Position = number(), number()
	for len(b) > 0 {
		p.events = append(p.events, event.Event{
			Version: int(number()), At: clock.Time(number()), Correlation: id.ID(number()),
			Stream: string(bytes()), Type: string(bytes()), Causation: string(bytes()), Data: bytes(),
		})
	}
	if err != nil || p.Position < int64(len(p.events)) {
		return page{}, errBadPage
	}
	for i := range p.events {
		p.events[i].Position = p.first() + int64(i)
	}
	return p, nil
}
