package seckill

import (
	"fmt"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
)

// Only ordering decides that a hold is over, so an expiry cannot race a payment.

func sellWhenPaid(e ordering.Paid) journal.Effect { return settle(e.Ref, (*sale.Reservation).Sell) }

func releaseWhenClosed(e ordering.Closed) journal.Effect {
	return settle(e.Ref, (*sale.Reservation).Release)
}

func restockWhenRefunded(e ordering.Refunded) journal.Effect {
	if !e.Restock {
		return journal.Effect{}
	}
	return settle(e.Ref, (*sale.Reservation).Restock)
}

func settle(order ordering.Ref, decide func(*sale.Reservation) []event.Fact) journal.Effect {
	if order.ReservationID == 0 {
		return journal.Effect{}
	}
	return journal.Effect{
		Want: func(tx *journal.Tx) { sales.Want(tx, order.SaleID); reservations.Want(tx, order.ReservationID) },
		Decide: func(tx *journal.Tx) error {
			r := reservations.Get(tx, order.ReservationID)
			if r == nil {
				return fmt.Errorf("there is no reservation %s", order.ReservationID)
			}
			tx.Emit(decide(r)...)
			moveQueue(tx, r.SaleID)
			return nil
		},
	}
}
