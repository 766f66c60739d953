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
	Unpaid = "unpaid"
	Paid   = "paid"
	Closed = "closed"
)

// Order is an order as it stands.
type Order struct {
	events.Placed
	// Story is the correlation id of all its events.
	Story       id.ID
	PlacedAt    clock.Time
	Status      string
	PaymentID   string `json:",omitempty"`
	CloseReason string `json:",omitempty"`
}

// Evolve applies an event of this order.
func (o *Order) Evolve(e *event.Event) {
	switch f := e.Fact.(type) {
	case events.Placed:
		*o = Order{Placed: f, Story: e.Correlation, PlacedAt: e.At, Status: Unpaid}
	case events.Paid:
		o.Status, o.PaymentID = Paid, f.PaymentID
	case events.Closed:
		o.Status, o.CloseReason = Closed, f.Reason
	}
}

// Deadline is when time alone next changes the order, or zero.
func (o *Order) Deadline() clock.Time {
	if o.Status == Unpaid {
		return o.PayBy.Add(o.Terms.PayGrace)
	}
	return 0
}

// Place decides a new order.
func Place(ref events.Ref, currency string, items []events.Item, terms events.Terms, now clock.Time) events.Placed {
	placed := events.Placed{Ref: ref, Currency: currency, Items: items, Terms: terms, PayBy: now.Add(terms.PayWithin)}
	for _, item := range items {
		placed.Total += item.Price * item.Quantity
	}
	return placed
}

// Pay decides what a payment does.
func (o *Order) Pay(paymentID string, amount int64, currency string, now clock.Time) ([]event.Fact, error) {
	switch {
	case o.PaymentID == paymentID:
		return nil, nil
	case o.Status != Unpaid || now >= o.Deadline() || amount != o.Total || currency != o.Currency:
		return nil, problem.Conflict("not_payable", "The order does not take this payment.")
	}
	return []event.Fact{events.Paid{Ref: o.Ref, PaymentID: paymentID, Amount: amount, Currency: currency}}, nil
}

// Lapse decides what the passing of the Deadline does.
func (o *Order) Lapse() event.Fact { return events.Closed{Ref: o.Ref, Reason: events.Expired} }
