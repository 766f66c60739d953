// Package seckill sells scarce stock in flash sales.
package seckill

import (
	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/web"
)

// Config is the module's settings.
type Config struct {
	BuyRate  uint32 `default:"10" help:"Purchases a second that one user may go on trying, on each replica; 0 for no limit."`
	BuyBurst uint32 `default:"200" help:"Purchases that one user may try at once, before --buy-rate applies."`
}

type module struct {
	journal *journal.Journal
	boards  *readmodel.Model[*taggedBoard]
	doors   *doors
	pace    *pace
}

// New declares the module.
func New(cfg Config) host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: events.Catalog, Tables: []journal.Projection{sales, reservations, waiters, reminders}, Project: project},
		Mount:  cfg.mount,
	}
}

func (cfg Config) mount(h *host.Host) error {
	m := &module{journal: h.Journal, boards: host.ReadModel(h, boards), doors: newDoors(h), pace: newPace(cfg)}

	r, storefront := h.Routes, web.Allow(access.Storefront)
	web.Handle(r, "POST /sales", "Create a sale", m.createSale, web.Created, web.Doc("409 `sale_exists`."))
	web.Handle(r, "GET /sales", "List sales", m.listSales, storefront)
	web.HandleRaw(r, "GET /sales/{id}", "Get a sale", m.getSale, storefront, web.Doc("304 if `If-None-Match` has the `ETag` and only `server_time` has changed."))
	web.Handle(r, "PATCH /sales/{id}", "Edit a sale", m.editSale, web.Doc("409 `ended` once the shop has ended the sale."))
	web.Handle(r, "POST /sales/{id}/stock", "Change stock", m.changeStock, web.Doc("409 `stock_in_use` if it would go below held + sold."))
	web.Handle(r, "POST /sales/{id}/pause", "Pause a sale", m.control((*sale.Sale).Pause), web.Doc("Holds the queue too. 409 `ended`."))
	web.Handle(r, "POST /sales/{id}/resume", "Resume a sale", m.control((*sale.Sale).Resume), web.Doc("409 `ended`."))
	web.Handle(r, "POST /sales/{id}/end", "End a sale", m.control((*sale.Sale).End), web.Doc("Is final, and empties the queue. Payments go on."))
	web.Handle(r, "PUT /sales/{id}/reminders/{user}", "Set a reminder", m.setReminder, storefront, web.Doc("409 `already_started`, `ended`."))
	web.Handle(r, "DELETE /sales/{id}/reminders/{user}", "Cancel a reminder", m.cancelReminder, storefront)
	web.Handle(r, "POST /sales/{id}/reservations", "Buy", m.buy, web.Created, storefront, web.Doc(buyDoc))
	web.Handle(r, "POST /sales/{id}/reservations/batch", "Buy for many", m.buyBatch, storefront, web.TakesBatch, web.MaxBody(8<<20))
	web.Handle(r, "GET /sales/{id}/reservations", "List reservations", m.listReservations, storefront)
	web.Handle(r, "GET /sales/{id}/reservations/{rid}", "Get a reservation", m.getReservation, storefront)
	web.Handle(r, "DELETE /sales/{id}/reservations/{rid}", "Leave the queue", m.leave, storefront, web.Doc("409 `not_waiting`, with the `order_id`."))

	h.React(ordering.Catalog, bus.FromBeginning, bus.On(sellWhenPaid), bus.On(releaseWhenClosed), bus.On(restockWhenRefunded))
	host.Timer(h, queuesDue)
	host.Timer(h, remindersDue)
	return nil
}
