package ordering

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/readmodel"
)

// cachedOrders holds each order, for the pages that poll it while a buyer pays.
var cachedOrders = readmodel.Definition[*order.Order]{
	Name:    "order",
	Touches: func(e *event.Event, touch func(string)) { touch(e.Stream) },
	Fill: func(ctx context.Context, db bun.IDB, orderID string, _ clock.Time) (*order.Order, clock.Time, error) {
		o, err := orders.Find(ctx, db, id.Parse(orderID))
		return o, 0, err
	},
}
