// Package sale holds the rules of a flash sale. It does no I/O and reads no clock.
package sale

import (
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
)

// A sale's statuses.
const (
	Scheduled = "scheduled"
	Open      = "open"
	Paused    = "paused"
	Ended     = "ended"
)

// Sale is a sale and its books.
type Sale struct {
	ID string
	// Position is that of its first event, by which sales are listed.
	Position int64
	events.Details
	Currency string
	TimeZone string `json:",omitempty"`
	Items    []Item
	Terms    ordering.Terms

	Paused bool `json:",omitzero"`
	// Stopped means ended by the shop, which unlike passing EndsAt is final.
	Stopped bool `json:",omitzero"`
	// DayEndsAt closes the day that each item's Taken counts.
	DayEndsAt clock.Time `json:",omitzero"`
	Queue     Queue
	Reminders Reminders `json:",omitzero"`
}

// Status says whether the sale sells at a time.
func (s *Sale) Status(now clock.Time) string {
	switch {
	case s.Stopped, s.EndsAt.Passed(now):
		return Ended
	case s.Paused:
		return Paused
	case now < s.StartsAt:
		return Scheduled
	}
	return Open
}

// NextChange is when time alone next alters the status or the day's stock, or zero.
func (s *Sale) NextChange(now clock.Time) clock.Time {
	next := s.endOfDay(now)
	for _, at := range []clock.Time{s.StartsAt, s.EndsAt} {
		if at > now {
			next = clock.Earliest(next, at)
		}
	}
	return next
}

// Evolve applies an event of this sale.
func (s *Sale) Evolve(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.Reserved:
		s.hold(&f)
		if f.FromQueue {
			s.Queue.remove(s.needs(f.Lines()))
		}
	case events.Sold:
		for _, line := range f.Items {
			item := s.Item(line.SKU)
			item.Held, item.Sold = item.Held-line.Quantity, item.Sold+line.Quantity
		}
	case events.Released:
		for _, line := range f.Items {
			s.giveBack(line, f.DayEndsAt).Held -= line.Quantity
		}
	case events.Restocked:
		for _, line := range f.Items {
			s.giveBack(line, f.DayEndsAt).Sold -= line.Quantity
		}
	case events.Queued:
		s.Queue.add(s.needs(f.Items))
	case events.Left:
		s.Queue.remove(s.needs(f.Items))
	case events.SaleCreated:
		*s = Sale{
			ID: f.SaleID, Position: e.Position, Details: f.Details, Currency: f.Currency,
			TimeZone: f.TimeZone, Terms: f.Terms, Queue: Queue{Limit: f.QueueLimit},
		}
		for _, offer := range f.Items {
			s.Items = append(s.Items, Item{Offer: offer})
		}
	case events.SaleEdited:
		s.Details = f.Details
	case events.StockChanged:
		s.Item(f.SKU).Stock += f.Delta
	case events.SalePaused:
		s.Paused = true
	case events.SaleResumed:
		s.Paused = false
	case events.SaleEnded:
		s.Stopped = true
	}
	s.Reminders.evolve(e)
}

func (s *Sale) ref() events.SaleRef { return events.SaleRef{SaleID: s.ID} }
