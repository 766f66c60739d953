package ordering

import (
	"context"

	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/money"
	"github.com/shopbell/shopbell/platform/web"
)

var (
	payDoc = orderDoc("Records money once: as the order's payment, or as `refund_due`. A `payment_id` that the order has gets its first outcome. " +
		"409 `too_many_payments`.")
	refundDoc = orderDoc("Records money that the shop gave back; one `refund_id` counts once in an order. 404 `payment_not_found`; " +
		"409 `refund_exceeds_payment`, `refund_id_reused`, `too_many_refunds`, or `order_STATUS` if there is nothing to refund.")
)

type newPayment struct {
	PaymentID web.Name `json:"payment_id"`
	Amount    int64    `json:"amount" minimum:"1" maximum:"9007199254740991" doc:"In minor units."`
	Currency  string   `json:"currency" doc:"ISO 4217."`
}

func (m *module) pay(ctx context.Context, in *struct {
	OrderPath
	Body newPayment
},
) (verdict order.Verdict, err error) {
	if err := money.CheckCurrency("body.currency", in.Body.Currency); err != nil {
		return verdict, err
	}
	orderID, paymentID := in.id(), string(in.Body.PaymentID)
	return command(ctx, m, orderID, journal.Command[order.Verdict]{
		Want: func(tx *journal.Tx) { orders.Want(tx, orderID) },
		Decide: func(tx *journal.Tx) (order.Verdict, error) {
			if _, err := apply(tx, orderID, order.Pay(paymentID, in.Body.Amount, in.Body.Currency)); err != nil {
				return verdict, err
			}
			return orders.Get(tx, orderID).Payment(paymentID).Verdict, nil
		},
	})
}

type newRefund struct {
	RefundID  web.Name  `json:"refund_id"`
	PaymentID *web.Name `json:"payment_id,omitempty" doc:"Left out only for an order that was paid with no payment."`
	Amount    *int64    `json:"amount,omitzero" minimum:"0" maximum:"9007199254740991" doc:"By default, what is left of the payment."`
	Restock   bool      `json:"restock,omitzero" doc:"Returns the units to their sale, if this refund is the one that makes the order refunded."`
}

func (m *module) refund(ctx context.Context, in *struct {
	OrderPath
	Body newRefund
},
) (view, error) {
	r := &in.Body
	return m.change(ctx, in.id(), order.GiveBack(string(r.RefundID), r.PaymentID.OrEmpty(), r.Amount, r.Restock))
}
