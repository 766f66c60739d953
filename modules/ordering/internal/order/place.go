package order

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
)

// Draft is an order about to be placed. Whoever makes it has checked that the items' total is an amount.
type Draft struct {
	events.Ref
	Currency string
	Items    []events.Item
	Terms    events.Terms
	Checkout Change
}

// Place decides a new order. One with nothing to pay is paid at once.
func (d *Draft) Place(now clock.Time) ([]event.Fact, error) {
	placed := events.Placed{Ref: d.Ref, Currency: d.Currency, Items: d.Items, Total: totalOf(d.Items), Terms: d.Terms, PayBy: now.Add(d.Terms.PayWithin)}
	if checkout := d.Checkout.applyTo(events.Checkout{}); !same(checkout, events.Checkout{}) {
		if err := checkCharges(placed.Total, checkout.Charges); err != nil {
			return nil, err
		}
		placed.Checkout = new(checkout)
	}
	if placed.AmountDue() == 0 {
		return facts(placed, events.Paid{Ref: d.Ref, Currency: d.Currency}), nil
	}
	return facts(placed), nil
}

// Cancel closes an unpaid order.
func Cancel(note string) Rule {
	return func(o *Order) ([]event.Fact, error) {
		switch o.Status {
		case Unpaid:
			return facts(o.closed(events.Cancelled, note)), nil
		case Closed:
			return nil, nil
		}
		return nil, o.refusal("only an unpaid one can be cancelled")
	}
}

func (o *Order) closed(reason, note string) events.Closed {
	return events.Closed{Ref: o.Ref, Reason: reason, Note: note, Currency: o.Currency, Credit: o.Checkout.Credit}
}
