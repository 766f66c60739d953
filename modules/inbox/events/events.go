// Package events holds what inbox writes to its log.
package events

import (
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Catalog names the events.
var Catalog = event.NewCatalog("inbox",
	event.TypeOf[Delivered]("message.delivered", 1),
)

// Delivered says that a notification is in its user's inbox.
type Delivered struct {
	MessageID      id.ID  `json:"message_id"`
	UserID         string `json:"user_id"`
	NotificationID id.ID  `json:"notification_id"`
	Title          string `json:"title"`
	Body           string `json:"body"`
	Link           string `json:"link,omitempty"`
}

// Stream implements event.Fact.
func (d Delivered) Stream() string { return d.MessageID.String() }
