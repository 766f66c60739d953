package order

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/problem"
)

var (
	errRefundReused    = problem.Conflict("refund_id_reused", "The order has a refund with this id, of another payment or amount.")
	errPaymentNotFound = problem.NotFound("payment_not_found", "The order has no payment with this id.")
	errTooManyRefunds  = problem.Conflict("too_many_refunds", "The order has %d refunds; the next must be of all that is left of its payment.", MaxEntries)
)

// Refund is money that was given back.
type Refund struct {
	RefundID  string     `json:"refund_id"`
	PaymentID string     `json:"payment_id,omitempty"`
	Amount    int64      `json:"amount"`
	Currency  string     `json:"currency"`
	Restock   bool       `json:"restock" doc:"The units went back into stock with this refund."`
	At        clock.Time `json:"at"`
}

func (o *Order) giveBack(r Refund) {
	o.Refunds = append(o.Refunds, r)
	if p := o.Payment(r.PaymentID); p != nil {
		p.Refunded += r.Amount
	}
}

// GiveBack records a refund of a payment; a nil amount is all that is left of it.
// An order that was paid with no payment is refunded whole, with no paymentID.
func GiveBack(refundID, paymentID string, amount *int64, restock bool) Rule {
	return func(o *Order) ([]event.Fact, error) {
		if first := find(o.Refunds, func(r Refund) bool { return r.RefundID == refundID }); first != nil {
			if first.PaymentID != paymentID || amount != nil && *amount != first.Amount {
				return nil, errRefundReused
			}
			return nil, nil
		}
		p, err := o.refundable(paymentID)
		if err != nil {
			return nil, err
		}
		left := p.Amount - p.Refunded
		given := left
		set(&given, amount)
		full := given == left
		switch {
		case given > left || left == 0 && paymentID != "":
			return nil, problem.Conflict("refund_exceeds_payment", "%d of the payment's %d is left to refund.", left, p.Amount)
		case given == 0 && !full:
			return nil, problem.Invalid("body.amount", "expected more than zero; leave it out to refund all that is left")
		case len(o.Refunds) >= MaxEntries && !full:
			return nil, errTooManyRefunds
		case p.Outcome == RefundDue:
			return facts(events.RefundSettled{Ref: o.Ref, RefundID: refundID, PaymentID: paymentID, Amount: given, Currency: p.Currency, Full: full}), nil
		}
		refunded := events.Refunded{Ref: o.Ref, RefundID: refundID, PaymentID: paymentID, Amount: given, Currency: p.Currency}
		if full {
			refunded.Full, refunded.Restock, refunded.Credit = true, restock, o.Checkout.Credit
		}
		return facts(refunded), nil
	}
}

func (o *Order) refundable(paymentID string) (*Payment, error) {
	p := o.Payment(paymentID)
	switch {
	case p != nil:
		return p, nil
	case paymentID != "":
		return nil, errPaymentNotFound
	case OwnPayment(o.Payments).PaymentID != "" || o.PaidAt == 0 && len(o.Payments) > 0:
		return nil, problem.Invalid("body.payment_id", "expected the payment to refund; only an order that was paid without one may leave it out")
	case o.PaidAt == 0 || o.Status == Refunded:
		return nil, o.refusal("there is nothing to refund")
	}
	return &Payment{Currency: o.Currency}, nil
}
