package bus

import (
	"encoding/binary"
	"errors"

	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

// page is one Watermill message: a log's head, and the events that end there.
// With no events it is a heartbeat.
type page struct {
	journal.Mark
	events []event.Event
}

func (p page) first() int64 { return p.Position - int64(len(p.events)) + 1 }
func (p page) size() int    { return event.Size(p.events...) }

func (p page) encode() []byte {
	b, _ := binary.Append(nil, binary.BigEndian, p.Mark) // a Mark has a fixed size
	if len(p.events) == 0 {
		return b
	}
	return append(b, event.Pack(p.events)...)
}

var errBadPage = errors.New("not a page")

func decodePage(b []byte) (p page, err error) {
	n, err := binary.Decode(b, binary.BigEndian, &p.Mark)
	if err == nil && n < len(b) {
		p.events, err = event.Unpack(b[n:])
	}
	if err != nil || len(p.events) > 0 && p.events[0].Position != p.first() {
		return page{}, errBadPage
	}
	return p, nil
}
