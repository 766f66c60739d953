// Package inbox keeps each user's messages: broadcasts, which are stored once,
// and personal ones, in one list with an exact unread count and a live stream.
package inbox

import (
	"github.com/shopbell/shopbell/modules/inbox/events"
	"github.com/shopbell/shopbell/modules/inbox/internal/live"
	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
	notification "github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/web"
)

type module struct {
	journal *journal.Journal
	boxes   *readmodel.Model[*mailbox.Box]
	boards  *readmodel.Model[*mailbox.Board]
	hub     *live.Hub
}

// New declares the module.
func New() host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: events.Catalog, Tables: []journal.Projection{messages, copies, marks, readers, spans}, Project: project},
		Mount:  mount,
	}
}

func mount(h *host.Host) error {
	m := &module{journal: h.Journal, boxes: host.ReadModel(h, boxes), boards: host.ReadModel(h, boards), hub: live.NewHub(h.Journal.Clock, reach, frameOf)}
	h.Journal.Follow(m.hub) // after the read models, so that they are current when a stream wakes
	h.Go(m.hub.Run)

	r, missing := h.Routes, web.Doc("404 `message_not_found`.")
	web.Handle(r, "POST /messages", "Send a message", m.send, web.Created, web.MaxBody(2<<20),
		web.Doc("Personal with user_ids; otherwise a broadcast, to one segment or to everyone."))
	web.Handle(r, "GET /messages", "List sent messages", m.listSent)
	web.Handle(r, "GET /messages/{id}", "Get a sent message", m.getSent, missing)
	web.Handle(r, "PATCH /messages/{id}", "Edit a message", m.edit, web.Doc("404 `message_not_found`; 409 `message_withdrawn`."))
	web.Handle(r, "POST /messages/{id}/publish", "Publish a message now", m.publish,
		web.Doc("404 `message_not_found`; 409 `message_withdrawn`, `message_expired`."))
	web.Handle(r, "POST /messages/{id}/withdraw", "Withdraw a message", m.withdraw, missing)

	own := web.Allow(access.Shopper | access.Storefront)
	web.Handle(r, "GET /users/{user}/messages", "List the messages of a user", m.list, own)
	web.Handle(r, "GET /users/{user}/unread", "Count unread messages", m.count, own)
	web.Handle(r, "POST /users/{user}/messages/{id}/read", "Mark a message read", m.markAs(true), own, missing)
	web.Handle(r, "POST /users/{user}/messages/{id}/unread", "Mark a message unread", m.markAs(false), own, missing)
	web.Handle(r, "DELETE /users/{user}/messages/{id}", "Hide a message", m.hide, own, missing)
	web.Handle(r, "POST /users/{user}/read-all", "Mark all messages read", m.readAll, own)
	web.HandleRaw(r, "GET /users/{user}/stream", "Follow an inbox", m.stream, own, web.QueryToken,
		web.Doc("Server-sent events: `message`, `edited`, `withdrawn` and `unread`."))

	h.React(notification.Catalog, bus.FromBeginning, bus.On(deliver))
	host.Timer(h, draftsDue)
	return nil
}
