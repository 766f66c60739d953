package inbox

import (
	"slices"

	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/message"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/journal"
)

// deliver is on the path of every purchase: one event, one row and no read.
func deliver(e notification.Accepted) journal.Effect {
	if !slices.Contains(e.Channels, notification.InApp) {
		return journal.Effect{}
	}
	if !message.SafeLink(e.Link) {
		e.Link = ""
	}
	return journal.Effect{Decide: func(tx *journal.Tx) error {
		if !message.Lapsed(e.ExpiresAt, tx.Now()) {
			tx.Emit(events.Delivered{
				MessageID: newMessageID(tx, 1), UserID: e.UserID, NotificationID: e.NotificationID,
				Title: e.Title, Body: e.Body, Link: e.Link, ExpiresAt: e.ExpiresAt,
			})
		}
		return nil
	}}
}

func publishWhenDue(tx *journal.Tx, m *message.Message) error {
	tx.Correlate(m.Story)
	tx.Emit(m.Due())
	return nil
}
