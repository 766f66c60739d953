package events

import (
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
)

// ReservationRef says which reservation an event is about.
type ReservationRef struct {
	ReservationID id.ID `json:"reservation_id"`
	SaleRef
	UserID string `json:"user_id"`
}

// Stream implements event.Fact.
func (r ReservationRef) Stream() string { return r.ReservationID.String() }

// Line is a number of units of one item.
type Line struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// Queued says that a cart waits for stock.
type Queued struct {
	ReservationRef
	Items []Line `json:"items"`
}

// Why a cart left the queue.
const (
	Withdrawn = "withdrawn"
	SaleOver  = "ended"
)

// Left says that a cart left the queue with nothing.
type Left struct {
	ReservationRef
	Items  []Line `json:"items"`
	Reason string `json:"reason" enum:"withdrawn,ended"`
}

// Reserved says that units are held for a buyer. It holds all that their order needs.
type Reserved struct {
	ReservationRef
	OrderID   id.ID           `json:"order_id"`
	Currency  string          `json:"currency"`
	Items     []ordering.Item `json:"items"`
	Terms     ordering.Terms  `json:"terms"`
	FromQueue bool            `json:"from_queue,omitzero"`
	DayEndsAt clock.Time      `json:"day_ends_at,omitzero" doc:"In a sale with daily stock, the end of the day whose share the units came from."`
}

// Lines returns the units, without their titles and prices.
func (r Reserved) Lines() []Line {
	lines := make([]Line, len(r.Items))
	for i, item := range r.Items {
		lines[i] = Line{SKU: item.SKU, Quantity: item.Quantity}
	}
	return lines
}

// Sold says that held units were paid for.
type Sold struct {
	ReservationRef
	Items []Line `json:"items"`
}

// Released says that held units are back on sale.
type Released struct {
	ReservationRef
	Items     []Line     `json:"items"`
	DayEndsAt clock.Time `json:"day_ends_at,omitzero" doc:"As when they were held."`
}

// Restocked says that sold units are back on sale, after a refund.
type Restocked Released
