package sale

import (
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// A reservation's statuses.
const (
	Waiting  = "waiting"
	Held     = "held"
	Sold     = "sold"
	Released = "released"
	Left     = "left"
)

var errNotWaiting = problem.Conflict("not_waiting", "This reservation has an order; cancel or refund that instead.")

// Reservation is one buyer's cart in one sale.
type Reservation struct {
	events.ReservationRef
	OrderID   id.ID `json:",omitzero"`
	Status    string
	Items     []events.Line
	DayEndsAt clock.Time `json:",omitzero"`
}

// Evolve applies an event of this reservation.
func (r *Reservation) Evolve(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.Queued:
		*r = Reservation{ReservationRef: f.ReservationRef, Status: Waiting, Items: f.Items}
	case events.Left:
		r.Status = Left
	case events.Reserved:
		*r = Reservation{ReservationRef: f.ReservationRef, OrderID: f.OrderID, Status: Held, Items: f.Lines(), DayEndsAt: f.DayEndsAt}
	case events.Sold:
		r.Status = Sold
	case events.Released, events.Restocked:
		r.Status = Released
	}
}

// Leave decides a buyer's wish to leave the queue.
func (r *Reservation) Leave() ([]event.Fact, error) {
	if r.OrderID != 0 {
		return nil, errNotWaiting.With("order_id", r.OrderID.String())
	}
	return r.from(Waiting, events.Left{ReservationRef: r.ReservationRef, Items: r.Items, Reason: events.Withdrawn}), nil
}

// Sell decides what the payment of its order does.
func (r *Reservation) Sell() []event.Fact {
	return r.from(Held, events.Sold{ReservationRef: r.ReservationRef, Items: r.Items})
}

// Release decides what the closing of its order does.
func (r *Reservation) Release() []event.Fact {
	return r.from(Held, events.Released{ReservationRef: r.ReservationRef, Items: r.Items, DayEndsAt: r.DayEndsAt})
}

// Restock decides what a refund that returns the goods does.
func (r *Reservation) Restock() []event.Fact {
	return r.from(Sold, events.Restocked{ReservationRef: r.ReservationRef, Items: r.Items, DayEndsAt: r.DayEndsAt})
}

// from lets a step be taken from one status only, and so at most once.
func (r *Reservation) from(status string, step event.Fact) []event.Fact {
	if r.Status != status {
		return nil
	}
	return []event.Fact{step}
}
