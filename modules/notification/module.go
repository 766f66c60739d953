// Package notification decides what is sent to whom, and sends it.
package notification

import (
	"fmt"

	"github.com/shopbell/shopbell/modules/notification/events"
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/money"
)

// Config is the module's settings.
type Config struct{}

// New declares the module.
func New(Config) host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: events.Catalog, Tables: []journal.Projection{notifications}, Project: project},
		Mount: func(h *host.Host) error {
			h.React(ordering.Catalog, bus.FromBeginning, bus.On(tellWhenPlaced))
			return nil
		},
	}
}

type notificationRow struct {
	ID      id.ID
	UserID  string
	OrderID id.ID `bun:",nullzero"`
}

var notifications = journal.NewTable[id.ID]("notification_notifications",
	func(n *events.Accepted) notificationRow {
		return notificationRow{n.NotificationID, n.UserID, n.OrderID}
	},
	database.Index{"user_id", "id"})

func project(tx *journal.Tx, e *event.Event) {
	if f, ok := e.Fact.(events.Accepted); ok {
		notifications.Insert(tx, f.NotificationID, &f)
	}
}

func tellWhenPlaced(e ordering.Placed) journal.Effect {
	body := fmt.Sprintf("Pay %s by %s to keep it.", money.Format(e.Total, e.Currency, "en"), e.PayBy.Std().Format("2 Jan 15:04 MST"))
	return journal.Effect{Decide: func(tx *journal.Tx) error {
		tx.Emit(events.Accepted{
			Ref:      events.Ref{NotificationID: tx.NewID('n'), UserID: e.UserID},
			Category: "transactional", Title: "Your order is placed", Body: body,
			Channels: []string{events.InApp}, OrderID: e.OrderID, SaleID: e.SaleID,
		})
		return nil
	}}
}
