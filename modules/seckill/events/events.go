// Package events holds what seckill writes to its log.
package events

import (
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Catalog names the events.
var Catalog = event.NewCatalog("seckill",
	event.TypeOf[SaleCreated]("sale.created", 1),
	event.TypeOf[ReminderDue]("reminder.due", 1),
	event.TypeOf[Reserved]("reservation.held", 1),
	event.TypeOf[Sold]("reservation.sold", 1),
	event.TypeOf[Released]("reservation.released", 1),
)

// SaleRef says which sale an event is about.
type SaleRef struct {
	SaleID string `json:"sale_id"`
}

// Stream implements event.Fact.
func (r SaleRef) Stream() string { return r.SaleID }

// Sale returns the sale of any event in this catalog that has one.
func (r SaleRef) Sale() string { return r.SaleID }

// Offer is one item of a sale.
type Offer struct {
	SKU          string `json:"sku"`
	Title        string `json:"title"`
	Price        int64  `json:"price"`
	Stock        int64  `json:"stock"`
	PerUserLimit int64  `json:"per_user_limit"`
}

// SaleCreated says that a sale exists.
type SaleCreated struct {
	SaleRef
	Title    string         `json:"title"`
	Currency string         `json:"currency"`
	Items    []Offer        `json:"items"`
	Terms    ordering.Terms `json:"terms"`
}

// ReminderDue says that a user who asked is to be told now that the sale is about to open.
type ReminderDue struct {
	SaleRef
	UserID   string     `json:"user_id"`
	Title    string     `json:"title" doc:"The sale's."`
	StartsAt clock.Time `json:"starts_at"`
}

// Stream implements event.Fact.
func (r ReminderDue) Stream() string { return r.SaleID + "/" + r.UserID }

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

// Reserved says that units are held for a buyer. It holds all that their order needs.
type Reserved struct {
	ReservationRef
	OrderID  id.ID           `json:"order_id"`
	Currency string          `json:"currency"`
	Items    []ordering.Item `json:"items"`
	Terms    ordering.Terms  `json:"terms"`
}

// Sold says that held units were paid for.
type Sold struct {
	ReservationRef
	Items []Line `json:"items"`
}

// Released says that held units are back on sale.
type Released struct {
	ReservationRef
	Items []Line `json:"items"`
}
