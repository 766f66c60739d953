// Package order holds the rules of an order. It does no I/O and reads no clock.
package order

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/problem"
)

// An order's statuses.
const (
	Unpaid    = "unpaid"
	Paid      = "paid"
	Shipped   = "shipped"
	Received  = "received"
	Completed = "completed"
	Closed    = "closed"
	Refunded  = "refunded"
)

// Order is an order as it stands. A flash sale stores a great many fresh ones,
// so all that comes later is left out while it is zero.
type Order struct {
	events.Ref
	// Story is the correlation id of all its events.
	Story    id.ID
	Status   string
	Currency string
	Items    []events.Item
	PlacedAt clock.Time
	// DueAt is when time alone next changes the order, or zero.
	DueAt                                 clock.Time `json:",omitzero"`
	PayWithin, ReceiveWithin, ReviewAfter clock.Duration

	Checkout events.Checkout `json:",omitzero"`
	Payments []Payment       `json:",omitzero"`
	Refunds  []Refund        `json:",omitzero"`
	Parcel   Parcel          `json:",omitzero"`
	Review   events.Review   `json:",omitzero"`

	CloseReason, CloseNote                 string     `json:",omitzero"`
	PaidAt, ShippedAt, ReceivedAt, EndedAt clock.Time `json:",omitzero"`
}

// New is the order that an event places.
func New(f events.Placed, story id.ID, at clock.Time) *Order {
	o := &Order{
		Ref: f.Ref, Story: story, Status: Unpaid, Currency: f.Currency, Items: f.Items, PlacedAt: at,
		DueAt:     f.PayBy.Add(f.Terms.PayGrace),
		PayWithin: f.PayBy.Sub(at), ReceiveWithin: f.Terms.ReceiveWithin, ReviewAfter: f.Terms.ReviewAfter,
	}
	if f.Checkout != nil {
		o.Checkout = *f.Checkout
	}
	return o
}

// Evolve applies a later event of this order.
func (o *Order) Evolve(fact event.Fact, at clock.Time) {
	switch f := fact.(type) {
	case events.CheckedOut:
		o.Checkout = f.Checkout
	case events.Paid:
		o.Status, o.PaidAt, o.DueAt = Paid, at, 0
		if f.PaymentID != "" {
			o.Payments = append(o.Payments, Payment{f.PaymentID, f.Amount, f.Currency, Verdict{Outcome: Accepted}, 0, at})
		}
	case events.RefundDue:
		o.Payments = append(o.Payments, Payment{f.PaymentID, f.Amount, f.Currency, Verdict{RefundDue, f.Reason}, 0, at})
	case events.Closed:
		o.CloseReason, o.CloseNote = f.Reason, f.Note
		o.end(Closed, at)
	case events.Shipped:
		o.Status, o.ShippedAt, o.DueAt = Shipped, at, at.Add(o.ReceiveWithin)
		o.Parcel = Parcel{f.Carrier, f.TrackingNumber}
	case events.TrackingCorrected:
		o.Parcel = Parcel{f.Carrier, f.TrackingNumber}
	case events.Received:
		o.Status, o.ReceivedAt, o.DueAt = Received, at, at.Add(o.ReviewAfter)
	case events.Reviewed:
		o.Review = f.Review
		o.end(Completed, at)
	case events.Refunded:
		o.giveBack(Refund{f.RefundID, f.PaymentID, f.Amount, f.Currency, f.Restock, at})
		if f.Full {
			o.end(Refunded, at)
		}
	case events.RefundSettled:
		o.giveBack(Refund{f.RefundID, f.PaymentID, f.Amount, f.Currency, false, at})
	}
}

func (o *Order) end(status string, at clock.Time) { o.Status, o.EndedAt, o.DueAt = status, at, 0 }

// Total is the price of the items.
func (o *Order) Total() int64 { return totalOf(o.Items) }

// AmountDue is what a payment must be.
func (o *Order) AmountDue() int64 { return o.Checkout.Due(o.Total()) }

func totalOf(items []events.Item) (total int64) {
	for _, item := range items {
		total += item.Price * item.Quantity
	}
	return total
}

// refusal says that the status does not allow a command. Its code names the status, as in order_closed.
func (o *Order) refusal(rule string) error {
	return problem.Conflict("order_"+o.Status, "The order is %s; %s.", o.Status, rule)
}

func facts(list ...event.Fact) []event.Fact { return list }
