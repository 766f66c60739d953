// Package ordering carries orders from payment to review.
package ordering

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/timer"
	"github.com/shopbell/shopbell/platform/web"
)

type module struct {
	journal *journal.Journal
	sales   *bus.Consumer
}

// New declares the module.
func New() host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: events.Catalog, Tables: []journal.Projection{orders}, Project: project},
		Mount:  mount,
	}
}

func mount(h *host.Host) error {
	m := &module{journal: h.Journal}

	r, storefront := h.Routes, web.Allow(access.Storefront)
	web.Handle(r, "GET /orders", "List orders", m.listOrders, storefront)
	web.Handle(r, "GET /orders/{id}", "Get an order", m.getOrder, storefront)
	web.Handle(r, "POST /orders/{id}/payments", "Record a payment", m.pay, storefront)

	m.sales = h.React(seckill.Catalog, bus.FromBeginning, bus.On(placeWhenReserved))
	host.Timer(h, timer.Deadlines[id.ID, order.Order]{Table: orders, Column: "due_at", Fire: lapse})
	return nil
}
