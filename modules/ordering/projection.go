package ordering

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type orderRow struct {
	ID     id.ID
	UserID string
	SaleID string `bun:",nullzero"`
	Status string
	DueAt  clock.Time `bun:",nullzero"`
}

var orders = journal.NewTable[id.ID]("ordering_orders",
	func(o *order.Order) orderRow { return orderRow{o.OrderID, o.UserID, o.SaleID, o.Status, o.Deadline()} },
	database.Index{"user_id", "id"}, database.Index{"sale_id", "id"}, database.Index{"status", "id"}, database.Index{"due_at"})

// ofOrder is any event that belongs to an order.
type ofOrder interface{ Order() events.Ref }

func project(tx *journal.Tx, e *event.Event) {
	switch f := e.Fact.(type) {
	case events.Placed:
		o := &order.Order{}
		o.Evolve(e)
		orders.Insert(tx, f.OrderID, o)
	case ofOrder:
		orders.Change(tx, f.Order().OrderID, func(o *order.Order) { o.Evolve(e) })
	}
}
