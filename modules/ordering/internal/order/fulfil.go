package order

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/event"
)

// Parcel says how to follow an order on its way.
type Parcel struct {
	Carrier        string `json:"carrier,omitempty"`
	TrackingNumber string `json:"tracking_number,omitempty"`
}

// Ship sends a paid order, or corrects the parcel of one that has been sent.
func Ship(p Parcel) Rule {
	return func(o *Order) ([]event.Fact, error) {
		shipped := events.Shipped{Ref: o.Ref, Carrier: p.Carrier, TrackingNumber: p.TrackingNumber}
		switch {
		case o.Status == Paid:
			return facts(shipped), nil
		case o.ShippedAt == 0 || o.Status == Refunded:
			return nil, o.refusal("only a paid one can be shipped")
		case o.Parcel == p:
			return nil, nil
		}
		return facts(events.TrackingCorrected(shipped)), nil
	}
}

// Receive confirms that a shipped order has arrived.
func Receive(o *Order) ([]event.Fact, error) {
	switch o.Status {
	case Shipped:
		return facts(events.Received{Ref: o.Ref}), nil
	case Received, Completed:
		return nil, nil
	}
	return nil, o.refusal("only a shipped one can be received")
}

// Rate completes a received order with its buyer's review.
func Rate(rating int, text string) Rule {
	return func(o *Order) ([]event.Fact, error) {
		switch review := (events.Review{Rating: rating, Text: text}); {
		case o.Status == Received:
			return facts(events.Reviewed{Ref: o.Ref, Review: review}), nil
		case o.Review == review:
			return nil, nil
		}
		return nil, o.refusal("it can be reviewed once, between its receipt and the automatic review")
	}
}
