package audit

import (
	"slices"

	inbox "github.com/shopbell/shopbell/modules/inbox/events"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/event"
)

// notice is a notification that has gone out.
type notice struct{ inApp, due, delivered bool }

func (b *books) takeNotification(e *event.Event) {
	f, ok := e.Fact.(notification.Accepted)
	if !ok {
		return
	}
	_, twice := b.notices[f.NotificationID]
	b.require(!twice, "notification %s went out twice", f.NotificationID)
	if e.Causation != "" {
		b.require(!b.told[e.Causation], "notification %s is the second about the event %s", f.NotificationID, e.Causation)
		b.told[e.Causation] = true
		_, known := b.orders[f.OrderID]
		b.require(known || f.OrderID == 0, "notification %s is about %s, which is no order", f.NotificationID, f.OrderID)
	}
	inApp := slices.Contains(f.Channels, notification.InApp)
	// One that can expire may rightly have done so on its way.
	b.notices[f.NotificationID] = notice{inApp: inApp, due: inApp && f.ExpiresAt == 0 && b.effect(inbox.Catalog, notification.Catalog, e) == taken}
}

func (b *books) takeInbox(e *event.Event) {
	f, ok := e.Fact.(inbox.Delivered)
	if !ok || f.NotificationID == 0 {
		return
	}
	n := b.notices[f.NotificationID]
	b.require(n.inApp, "message %s comes from %s, which was not sent to an inbox", f.MessageID, f.NotificationID)
	b.require(!n.delivered, "notification %s reached the inbox twice", f.NotificationID)
	n.delivered = true
	b.notices[f.NotificationID] = n
}

func (b *books) closeNotices() {
	for notificationID, n := range b.notices {
		b.require(n.delivered || !n.due, "notification %s never reached the inbox", notificationID)
	}
}
