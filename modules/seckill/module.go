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

type module struct {
	journal *journal.Journal
	boards  *readmodel.Model[*sale.Sale]
	doors   *doors
}

// New declares the module.
func New() host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: events.Catalog, Tables: []journal.Projection{sales, reservations}, Project: project},
		Mount:  mount,
	}
}

func mount(h *host.Host) error {
	m := &module{journal: h.Journal, boards: host.ReadModel(h, boards), doors: newDoors(h)}

	r, storefront := h.Routes, web.Allow(access.Storefront)
	web.Handle(r, "POST /sales", "Create a sale", m.createSale, web.Created)
	web.Handle(r, "GET /sales/{id}", "Get a sale", m.getSale, storefront)
	web.Handle(r, "POST /sales/{id}/reservations", "Buy", m.buy, web.Created, storefront)
	web.Handle(r, "POST /sales/{id}/reservations/batch", "Buy for many", m.buyBatch, storefront, web.MaxBody(8<<20))

	h.React(ordering.Catalog, bus.FromBeginning, bus.On(sellWhenPaid), bus.On(releaseWhenClosed))
	return nil
}
