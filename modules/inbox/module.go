// Package inbox keeps each user's messages.
package inbox

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/events"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/web"
)

// New declares the module.
func New() host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: events.Catalog, Tables: []journal.Projection{entries}, Project: project},
		Mount:  mount,
	}
}

type unread struct {
	Unread int64 `json:"unread"`
}

func mount(h *host.Host) error {
	counts := host.ReadModel(h, readmodel.Definition[unread]{
		Name: "unread",
		Touches: func(e *event.Event, touch func(string)) {
			if f, ok := e.Fact.(events.Delivered); ok {
				touch(f.UserID)
			}
		},
		Fill: func(ctx context.Context, db bun.IDB, user string, _ clock.Time) (u unread, _ clock.Time, err error) {
			err = entries.From(db).ColumnExpr("count(*)").Where("user_id = ?", user).Scan(ctx, &u.Unread)
			return u, 0, err
		},
	})
	web.Handle(h.Routes, "GET /users/{user}/unread", "Count unread messages", func(ctx context.Context, in *struct {
		User string `path:"user"`
	},
	) (unread, error) {
		return counts.Get(ctx, in.User)
	})
	h.React(notification.Catalog, bus.FromBeginning, bus.On(deliver))
	return nil
}

type entryRow struct {
	ID     id.ID
	UserID string
}

var entries = journal.NewTable[id.ID]("inbox_entries",
	func(d *events.Delivered) entryRow { return entryRow{d.MessageID, d.UserID} },
	database.Index{"user_id", "id"})

func project(tx *journal.Tx, e *event.Event) {
	if f, ok := e.Fact.(events.Delivered); ok {
		entries.Insert(tx, f.MessageID, &f)
	}
}

func deliver(e notification.Accepted) journal.Effect {
	if !slices.Contains(e.Channels, notification.InApp) {
		return journal.Effect{}
	}
	return journal.Effect{Decide: func(tx *journal.Tx) error {
		tx.Emit(events.Delivered{MessageID: tx.NewID('m'), UserID: e.UserID, NotificationID: e.NotificationID, Title: e.Title, Body: e.Body, Link: e.Link})
		return nil
	}}
}
