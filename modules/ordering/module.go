// Package ordering carries orders from payment to review.
package ordering

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	seckill "github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/web"
)

type module struct {
	journal  *journal.Journal
	sales    *bus.Consumer
	orders   *readmodel.Model[*order.Order]
	arrivals *arrivals
}

// New declares the module.
func New() host.Module {
	return host.Module{
		Schema: journal.Schema{Version: 1, Events: events.Catalog, Tables: []journal.Projection{orders, ledger}, Project: project},
		Mount:  mount,
	}
}

func mount(h *host.Host) error {
	m := &module{journal: h.Journal, orders: host.ReadModel(h, cachedOrders), arrivals: newArrivals(h.Journal)}

	r, storefront, warehouse := h.Routes, web.Allow(access.Storefront), web.Allow(access.Warehouse)
	web.Handle(r, "POST /orders", "Place an order", m.place, web.Created, storefront, placeDoc)
	web.HandleExport(r, "GET /orders", "List orders", m.listOrders, m.exportOrders, storefront, warehouse, listDoc)
	web.Handle(r, "GET /orders/{id}", "Get an order", m.getOrder, storefront, warehouse, getDoc)
	web.Handle(r, "PUT /orders/{id}/checkout", "Check out", m.checkOut, storefront, checkoutDoc)
	web.Handle(r, "POST /orders/{id}/cancel", "Cancel an order", m.cancel, storefront, cancelDoc)

	web.Handle(r, "POST /orders/{id}/payments", "Record a payment", m.pay, storefront, payDoc)
	web.Handle(r, "POST /orders/{id}/refunds", "Record a refund", m.refund, refundDoc)
	web.HandleExport(r, "GET /payments", "List payments and refunds", m.listPayments, m.exportPayments, listDoc)

	web.Handle(r, "POST /orders/{id}/ship", "Ship an order", m.ship, warehouse, shipDoc)
	web.Handle(r, "POST /shipments", "Ship the orders in a file", m.shipFile, warehouse, web.TakesCSV, shipmentsDoc)
	web.Handle(r, "POST /orders/{id}/receive", "Confirm receipt", m.receive, storefront, receiveDoc)
	web.Handle(r, "POST /orders/{id}/review", "Review an order", m.review, storefront, reviewDoc)

	m.sales = h.React(seckill.Catalog, bus.FromBeginning, bus.On(placeWhenReserved))
	host.Timer(h, ordersDue)
	return nil
}
