package ordering

import (
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/timer"
)

var ordersDue = timer.Deadlines[id.ID, order.Order]{
	Table: orders, Column: "due_at",
	Fire: func(tx *journal.Tx, o *order.Order) error {
		tx.Correlate(o.Story)
		tx.Emit(o.Lapse())
		return nil
	},
}
