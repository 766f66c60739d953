package inbox

import (
	"slices"

	"github.com/shopbell/shopbell/modules/inbox/events"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/link"
)

// deliver is on the path of every purchase: one event, one row and no read.
func deliver(e notification.Accepted) journal.Effect {
	if !slices.Contains(e.Channels, notification.InApp) {
		return journal.Effect{}
	}
	if !link.Safe(e.Link) {
		e.Link = ""
	}
	return journal.Effect{Decide: func(tx *journal.Tx) error {
		if !e.ExpiresAt.Passed(tx.Now()) {
			tx.Emit(events.Delivered{
				MessageID: newMessageID(tx, 1), UserID: e.UserID, NotificationID: e.NotificationID,
				Title: e.Title, Body: e.Body, Link: e.Link, ExpiresAt: e.ExpiresAt,
			})
		}
		return nil
	}}
}
