package order

import (
	"slices"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/problem"
)

// What becomes of money that arrives.
const (
	Accepted  = "accepted"
	RefundDue = "refund_due"
)

// MaxEntries bounds an order's payments, and its partial refunds.
const MaxEntries = 1000

var errTooManyPayments = problem.Conflict("too_many_payments", "The order has %d payments, and can record no more.", MaxEntries)

// Verdict says whether money was taken as payment.
type Verdict struct {
	Outcome string `json:"outcome" enum:"accepted,refund_due"`
	Reason  string `json:"reason,omitempty" enum:"late,already_paid,wrong_currency,wrong_amount" doc:"Why the money is to be given back."`
}

// Payment is money that arrived for an order.
type Payment struct {
	PaymentID string `json:"payment_id"`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
	Verdict
	Refunded int64      `json:"refunded" doc:"How much of it has been given back."`
	At       clock.Time `json:"at"`
}

// Payment returns the payment with an id, or nil.
func (o *Order) Payment(paymentID string) *Payment {
	return find(o.Payments, func(p Payment) bool { return p.PaymentID == paymentID })
}

// OwnPayment returns the one among an order's payments that paid it, or the zero Payment.
func OwnPayment(payments []Payment) (own Payment) {
	set(&own, find(payments, func(p Payment) bool { return p.Outcome == Accepted }))
	return own
}

// Owes reports whether stray money has yet to be given back.
func (o *Order) Owes() bool {
	return slices.ContainsFunc(o.Payments, func(p Payment) bool { return p.Outcome == RefundDue && p.Refunded < p.Amount })
}

func find[T any](list []T, match func(T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return &list[i]
	}
	return nil
}

// Pay records money: as the order's payment if it is exactly that, and otherwise as owed back.
func Pay(paymentID string, amount int64, currency string) Rule {
	return func(o *Order) ([]event.Fact, error) {
		stray := events.RefundDue{Ref: o.Ref, PaymentID: paymentID, Amount: amount, Currency: currency}
		switch {
		case o.Payment(paymentID) != nil:
			return nil, nil
		case o.Status == Closed:
			stray.Reason = events.Late
		case o.Status != Unpaid:
			stray.Reason = events.AlreadyPaid
		case currency != o.Currency:
			stray.Reason = events.WrongCurrency
		case amount != o.AmountDue():
			stray.Reason = events.WrongAmount
		default:
			return facts(events.Paid{Ref: o.Ref, PaymentID: paymentID, Amount: amount, Currency: currency}), nil
		}
		if len(o.Payments) >= MaxEntries {
			return nil, errTooManyPayments
		}
		return facts(stray), nil
	}
}
