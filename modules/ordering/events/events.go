// Package events holds what ordering writes to its log.
package events

import (
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Catalog names the events.
var Catalog = event.NewCatalog("ordering",
	event.TypeOf[Placed]("order.placed", 1),
	event.TypeOf[Paid]("order.paid", 1),
	event.TypeOf[Closed]("order.closed", 1),
	event.TypeOf[Shipped]("order.shipped", 1),
	event.TypeOf[Refunded]("order.refunded", 1),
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

// Placed says that an order exists and awaits payment.
type Placed struct {
	Ref
	Currency string     `json:"currency"`
	Items    []Item     `json:"items"`
	Total    int64      `json:"total" doc:"Of the items."`
	PayBy    clock.Time `json:"pay_by"`
	Terms    Terms      `json:"terms"`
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
	Reason string `json:"reason" enum:"expired,cancelled"`
}

// Shipped says that a paid order has left the warehouse. It happens once.
type Shipped struct {
	Ref
	Carrier        string `json:"carrier"`
	TrackingNumber string `json:"tracking_number"`
}

// Refunded says that some or all of the order's own payment was given back.
type Refunded struct {
	Ref
	RefundID  string `json:"refund_id"`
	PaymentID string `json:"payment_id,omitempty"`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
	Full      bool   `json:"full" doc:"Nothing of the payment is left, and the order is now refunded."`
	Restock   bool   `json:"restock" doc:"The units go back to their sale. Only ever true with the full refund."`
}
