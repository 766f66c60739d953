package events

import (
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/clock"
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
	DailyStock   int64  `json:"daily_stock,omitzero" doc:"The most that is reserved in one day of the sale's time zone."`
}

// Details is the part of a sale that can be edited.
type Details struct {
	Title    string     `json:"title"`
	StartsAt clock.Time `json:"starts_at,omitzero" doc:"Absent if the sale opened when it was made."`
	EndsAt   clock.Time `json:"ends_at,omitzero"`
	Regions  []string   `json:"regions,omitempty" doc:"Absent if the sale serves everywhere."`
}

// SaleCreated says that a sale exists.
type SaleCreated struct {
	SaleRef
	Details
	Currency   string         `json:"currency"`
	Items      []Offer        `json:"items"`
	TimeZone   string         `json:"time_zone,omitempty"`
	QueueLimit int            `json:"queue_limit"`
	Terms      ordering.Terms `json:"terms"`
}

// SaleEdited gives all of a sale's details as they now stand.
type SaleEdited struct {
	SaleRef
	Details
	RemindAgain bool `json:"remind_again,omitzero" doc:"The opening was put off, so those already reminded will be again."`
}

// StockChanged says that units were added to an item or taken from it.
type StockChanged struct {
	SaleRef
	SKU   string `json:"sku"`
	Delta int64  `json:"delta"`
}

// SalePaused says that buying and the queue are on hold.
type SalePaused struct{ SaleRef }

// SaleResumed says that a pause is over.
type SaleResumed struct{ SaleRef }

// SaleEnded says that the shop ended a sale for good.
type SaleEnded struct{ SaleRef }
