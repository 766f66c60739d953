package seckill

import (
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type saleRow struct {
	ID       string
	Position int64
}

var sales = journal.NewTable[string]("seckill_sales",
	func(s *sale.Sale) saleRow { return saleRow{s.ID, s.Position} },
	database.Index{"position"})

type reservationRow struct {
	ID     id.ID
	SaleID string
	Buyer  string
}

var reservations = journal.NewTable[id.ID]("seckill_reservations",
	func(r *sale.Reservation) reservationRow { return reservationRow{r.ReservationID, r.SaleID, buyerOf(r)} },
	database.Index{"sale_id", "id"}, database.Index{"buyer"})

// byBuyer finds one user's reservations in one sale.
var byBuyer = journal.NewLookup(reservations, "buyer", buyerOf)

func buyerOf(r *sale.Reservation) string { return id.Join(r.SaleID, r.UserID) }

// ofSale is any event that belongs to a sale.
type ofSale interface{ Sale() string }

func project(tx *journal.Tx, e *event.Event) {
	evolve := func(r *sale.Reservation) { r.Evolve(e) }
	switch f := e.Fact.(type) {
	case events.Reserved:
		r := &sale.Reservation{}
		evolve(r)
		reservations.Insert(tx, f.ReservationID, r)
	case events.Sold:
		reservations.Change(tx, f.ReservationID, evolve)
	case events.Released:
		reservations.Change(tx, f.ReservationID, evolve)
	}
	if f, ok := e.Fact.(ofSale); ok {
		sales.Upsert(tx, f.Sale(), func(s *sale.Sale) { s.Evolve(e) })
	}
}
