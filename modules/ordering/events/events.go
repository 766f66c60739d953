// Package events holds what ordering writes to its log.
package events

import (
	"strconv"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Catalog names the events.
var Catalog = event.NewCatalog("ordering",
	event.TypeOf[Placed]("order.placed", 1),
	event.TypeOf[CheckedOut]("order.checked_out", 1),
	event.TypeOf[Paid]("order.paid", 1),
	event.TypeOf[Closed]("order.closed", 1),
	event.TypeOf[Shipped]("order.shipped", 1),
	event.TypeOf[TrackingCorrected]("order.tracking_corrected", 1),
	event.TypeOf[Received]("order.received", 1),
	event.TypeOf[Reviewed]("order.reviewed", 1),
	event.TypeOf[Refunded]("order.refunded", 1),
	event.TypeOf[RefundDue]("refund.due", 1),
	event.TypeOf[RefundSettled]("refund.settled", 1),
)

// Ref says which order an event is about. An order from outside a sale has no
// sale or reservation.
type Ref struct {
	OrderID       id.ID  `json:"order_id"`
	UserID        string `json:"user_id"`
	SaleID        string `json:"sale_id,omitempty"`
	ReservationID id.ID  `json:"reservation_id,omitzero"`
}

// Stream implements event.Fact.
func (r Ref) Stream() string { return r.OrderID.String() }

// Order returns the Ref of any event that embeds one.
func (r Ref) Order() Ref { return r }

// Item is one line of an order.
type Item struct {
	SKU      string `json:"sku"`
	Title    string `json:"title"`
	Price    int64  `json:"price" doc:"Of one unit, in minor units."`
	Quantity int64  `json:"quantity"`
}

// Label names the line for people.
func (i Item) Label() string { return i.Title + " × " + strconv.FormatInt(i.Quantity, 10) }

// Placed says that an order exists and awaits payment.
type Placed struct {
	Ref
	Currency string     `json:"currency"`
	Items    []Item     `json:"items"`
	Total    int64      `json:"total" doc:"Of the items."`
	PayBy    clock.Time `json:"pay_by"`
	Terms    Terms      `json:"terms"`
	Checkout *Checkout  `json:"checkout,omitzero" doc:"Of an ordinary order that was placed with checkout fields."`
}

// AmountDue is what the buyer is asked to pay. At zero, Paid follows at once.
func (p Placed) AmountDue() int64 { return p.Checkout.Due(p.Total) }

// CheckedOut gives the whole checkout as it stands after a change.
type CheckedOut struct {
	Ref
	Checkout
	AmountDue int64 `json:"amount_due"`
}

// Paid says that nothing more is due.
type Paid struct {
	Ref
	PaymentID string `json:"payment_id,omitempty" doc:"Absent if there was nothing to pay."`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
}

// Why an order closed.
const (
	Expired   = "expired"
	Cancelled = "cancelled"
)

// Closed says that an unpaid order is over.
type Closed struct {
	Ref
	Reason   string `json:"reason" enum:"expired,cancelled"`
	Note     string `json:"note,omitempty" doc:"The reason that was given for cancelling."`
	Currency string `json:"currency"`
	// Credit is for the shop to give back.
	Credit
}

// Shipped says that a paid order has left the warehouse. It happens once.
type Shipped struct {
	Ref
	Carrier        string `json:"carrier"`
	TrackingNumber string `json:"tracking_number"`
}

// TrackingCorrected replaces what Shipped said.
type TrackingCorrected Shipped

// Received says that the goods have arrived, and starts the review period.
type Received struct {
	Ref
	Automatic bool `json:"automatic"`
}

// Review is the buyer's verdict, or the note that they gave none in time.
type Review struct {
	Rating    int    `json:"rating,omitzero" doc:"1 to 5; an automatic review has none."`
	Text      string `json:"text,omitempty"`
	Automatic bool   `json:"automatic"`
}

// Reviewed completes an order.
type Reviewed struct {
	Ref
	Review
}
