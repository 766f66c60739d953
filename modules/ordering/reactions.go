package ordering

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/journal"
)

func placeWhenReserved(e seckill.Reserved) journal.Effect {
	return journal.Effect{Decide: func(tx *journal.Tx) error {
		ref := events.Ref{OrderID: e.OrderID, UserID: e.UserID, SaleID: e.SaleID, ReservationID: e.ReservationID}
		draft := order.Draft{Ref: ref, Currency: e.Currency, Items: e.Items, Terms: e.Terms}
		facts, err := draft.Place(tx.Now())
		tx.Emit(facts...)
		return err
	}}
}
