// Package events holds what seckill writes to its log.
package events

import "github.com/shopbell/shopbell/platform/event"

// Catalog names the events.
var Catalog = event.NewCatalog("seckill",
	event.TypeOf[SaleCreated]("sale.created", 1),
	event.TypeOf[SaleEdited]("sale.edited", 1),
	event.TypeOf[StockChanged]("sale.stock_changed", 1),
	event.TypeOf[SalePaused]("sale.paused", 1),
	event.TypeOf[SaleResumed]("sale.resumed", 1),
	event.TypeOf[SaleEnded]("sale.ended", 1),
	event.TypeOf[ReminderSet]("reminder.set", 1),
	event.TypeOf[ReminderCancelled]("reminder.cancelled", 1),
	event.TypeOf[ReminderDue]("reminder.due", 1),
	event.TypeOf[Queued]("reservation.queued", 1),
	event.TypeOf[Left]("reservation.left", 1),
	event.TypeOf[Reserved]("reservation.held", 1),
	event.TypeOf[Sold]("reservation.sold", 1),
	event.TypeOf[Released]("reservation.released", 1),
	event.TypeOf[Restocked]("reservation.restocked", 1),
)
