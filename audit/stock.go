package audit

import (
	"hash/maphash"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

type item struct{ sale, sku string }

type stock struct{ left, limit int64 }

type holdState uint8

const (
	held holdState = iota
	sold
	released
	restocked
	undecided
)

func (s holdState) String() string { return [...]string{"held", "sold", "released", "restocked"}[s] }

// hold is a reservation as seckill has it, and as its order says it should be.
type hold struct {
	order         id.ID
	state, wanted holdState
	ordered       effect
	placed        bool
}

var seed = maphash.MakeSeed()

func (b *books) takeSeckill(e *event.Event) {
	switch f := e.Fact.(type) {
	case seckill.SaleCreated:
		for _, offer := range f.Items {
			b.items[item{f.SaleID, offer.SKU}] = &stock{offer.Stock, offer.PerUserLimit}
		}
	case seckill.StockChanged:
		b.move(e, item{f.SaleID, f.SKU}, f.Delta)
	case seckill.Reserved:
		_, twice := b.holds[f.ReservationID]
		b.require(!twice, "reservation %s was held twice", f.ReservationID)
		b.holds[f.ReservationID] = hold{order: f.OrderID, ordered: b.effect(ordering.Catalog, seckill.Catalog, e)}
		for _, line := range f.Items {
			b.buy(e, f.ReservationRef, line.SKU, line.Quantity)
		}
	case seckill.Sold:
		b.settle(e, f.ReservationRef, held, sold, nil)
	case seckill.Released:
		b.settle(e, f.ReservationRef, held, released, f.Items)
	case seckill.Restocked:
		b.settle(e, f.ReservationRef, sold, restocked, f.Items)
	}
}

func (b *books) move(e *event.Event, of item, delta int64) *stock {
	s := b.items[of]
	if b.require(s != nil, "seckill:%d moves %q, which sale %q does not offer", e.Position, of.sku, of.sale) {
		s.left += delta
		b.require(s.left >= 0 || delta > 0, "sale %q is oversold: %q stands at %d after seckill:%d", of.sale, of.sku, s.left, e.Position)
	}
	return s
}

// buy moves units to a buyer or, with a negative quantity, back.
func (b *books) buy(e *event.Event, r seckill.ReservationRef, sku string, quantity int64) {
	s, buyer := b.move(e, item{r.SaleID, sku}, -quantity), maphash.Comparable(seed, [3]string{r.SaleID, sku, r.UserID})
	b.byBuyer[buyer] += int32(quantity)
	if s != nil && quantity > 0 {
		b.require(int64(b.byBuyer[buyer]) <= s.limit, "reservation %s takes its user past the limit of %d for %q", r.ReservationID, s.limit, sku)
	}
}

func (b *books) settle(e *event.Event, r seckill.ReservationRef, from, to holdState, returned []seckill.Line) {
	h, known := b.holds[r.ReservationID]
	if b.require(known && h.state == from, "reservation %s was %s when it was not %s", r.ReservationID, to, from) {
		h.state = to
		b.holds[r.ReservationID] = h
	}
	for _, line := range returned {
		b.buy(e, r, line.SKU, -line.Quantity)
	}
}

func (b *books) closeHolds() {
	for reservation, h := range b.holds {
		b.require(h.placed || h.ordered != taken, "reservation %s has no order", reservation)
		b.require(!h.placed || h.ordered != notYet, "reservation %s has an order that ordering's checkpoint does not know of", reservation)
		if h.wanted != undecided {
			b.require(h.state == h.wanted, "reservation %s is %s, but by its order %s it should be %s", reservation, h.state, h.order, h.wanted)
		}
	}
	b.holds = nil
}
