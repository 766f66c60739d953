package audit

import (
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
)

type order struct {
	// kept is what was paid and has not been refunded.
	kept         int64
	paid, closed bool
}

func (b *books) takeOrdering(e *event.Event) {
	about, ok := e.Fact.(interface{ Order() ordering.Ref })
	if !ok {
		return
	}
	ref := about.Order()
	o, known := b.orders[ref.OrderID]
	if _, placing := e.Fact.(ordering.Placed); !b.require(known != placing, "order %s was not placed exactly once before ordering:%d", ref.OrderID, e.Position) {
		return
	}
	switch f := e.Fact.(type) {
	case ordering.Placed:
		b.place(ref)
	case ordering.Paid:
		b.require(!o.paid && !o.closed, "order %s was paid when it was already paid or closed", ref.OrderID)
		o.paid, o.kept = true, f.Amount
		b.expect(e, ref, sold)
	case ordering.Closed:
		b.require(!o.paid && !o.closed, "order %s was closed when it was already paid or closed", ref.OrderID)
		o.closed = true
		b.expect(e, ref, released)
	case ordering.Shipped:
		b.require(o.paid, "order %s was shipped unpaid", ref.OrderID)
	case ordering.Refunded:
		o.kept -= f.Amount
		b.require(o.paid && o.kept >= 0, "order %s was refunded more than was paid", ref.OrderID)
		if f.Restock {
			b.expect(e, ref, restocked)
		}
	}
	b.orders[ref.OrderID] = o
}

func (b *books) place(ref ordering.Ref) {
	if ref.ReservationID == 0 {
		return
	}
	h := b.holds[ref.ReservationID]
	if b.require(h.order == ref.OrderID, "order %s does not belong to its reservation %s", ref.OrderID, ref.ReservationID) {
		h.placed = true
		b.holds[ref.ReservationID] = h
	}
}

// expect notes what an order's event must have made of its reservation.
func (b *books) expect(e *event.Event, ref ordering.Ref, state holdState) {
	h, reserved := b.holds[ref.ReservationID]
	effect := b.effect(seckill.Catalog, ordering.Catalog, e)
	if !reserved || effect == notYet {
		return
	}
	if h.wanted = state; effect == unknown {
		h.wanted = undecided
	}
	b.holds[ref.ReservationID] = h
}
