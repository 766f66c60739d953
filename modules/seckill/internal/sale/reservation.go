package sale

import (
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// A reservation's statuses.
const (
	Held     = "held"
	Sold     = "sold"
	Released = "released"
)

// Reservation is one buyer's cart in one sale.
type Reservation struct {
	events.ReservationRef
	OrderID id.ID
	Status  string
	Items   []events.Line
}

// Evolve applies an event of this reservation.
func (r *Reservation) Evolve(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.Reserved:
		*r = Reservation{ReservationRef: f.ReservationRef, OrderID: f.OrderID, Status: Held}
		for _, item := range f.Items {
			r.Items = append(r.Items, events.Line{SKU: item.SKU, Quantity: item.Quantity})
		}
	case events.Sold:
		r.Status = Sold
	case events.Released:
		r.Status = Released
	}
}

// Sell decides what the payment of its order does.
func (r *Reservation) Sell() []event.Fact {
	if r.Status != Held {
		return nil
	}
	return []event.Fact{events.Sold{ReservationRef: r.ReservationRef, Items: r.Items}}
}

// Release decides what the closing of its order does.
func (r *Reservation) Release() []event.Fact {
	if r.Status != Held {
		return nil
	}
	return []event.Fact{events.Released{ReservationRef: r.ReservationRef, Items: r.Items}}
}
