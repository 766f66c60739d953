// Package events holds what notification writes to its log.
package events

import (
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Catalog names the events.
var Catalog = event.NewCatalog("notification",
	event.TypeOf[Accepted]("notification.accepted", 1),
)

// InApp is the channel that the inbox delivers.
const InApp = "in_app"

// Ref says which notification an event is about.
type Ref struct {
	NotificationID id.ID  `json:"notification_id"`
	UserID         string `json:"user_id"`
}

// Stream implements event.Fact.
func (r Ref) Stream() string { return r.NotificationID.String() }

// Accepted says that a notification goes out now, on each of its channels. It
// happens at most once for each.
type Accepted struct {
	Ref
	Category  string     `json:"category" enum:"marketing,transactional"`
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	Link      string     `json:"link,omitempty"`
	Channels  []string   `json:"channels"`
	ExpiresAt clock.Time `json:"expires_at,omitzero"`
	OrderID   id.ID      `json:"order_id,omitzero"`
	SaleID    string     `json:"sale_id,omitempty"`
}
