package seckill

import (
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type saleRow struct {
	ID       string
	Position int64
	QueueAt  clock.Time `bun:",nullzero"`
	RemindAt clock.Time `bun:",nullzero"`
}

var sales = journal.NewTable[string]("seckill_sales",
	func(s *sale.Sale) saleRow { return saleRow{s.ID, s.Position, s.QueueDueAt(), s.RemindAt()} },
	database.Index{"position"}, database.Index{"queue_at"}, database.Index{"remind_at"})

type reservationRow struct {
	ID     id.ID
	SaleID string
	UserID string
}

var reservations = journal.NewTable[id.ID]("seckill_reservations",
	func(r *sale.Reservation) reservationRow { return reservationRow{r.ReservationID, r.SaleID, r.UserID} },
	database.Index{"sale_id", "id"})

// byBuyer finds one user's reservations in one sale.
var byBuyer = journal.NewResident(reservations, "sale_id", "user_id",
	func(r *sale.Reservation) (string, string) { return r.SaleID, r.UserID })

type waiterRow struct {
	ID     id.ID
	SaleID string
	Lane   string
}

// waiters is a table of its own, so that its indexes cost a plain purchase nothing.
var waiters = journal.NewTable[id.ID]("seckill_waiters",
	func(w *sale.Waiter) waiterRow { return waiterRow{w.ReservationID, w.SaleID, w.Lane()} },
	database.Index{"sale_id", "id"}, database.Index{"lane", "id"})

type reminderRow struct {
	ID     string
	SaleID string
	Told   int64
}

var reminders = journal.NewTable[string]("seckill_reminders",
	func(r *sale.Reminder) reminderRow { return reminderRow{id.Join(r.SaleID, r.UserID), r.SaleID, r.Told} },
	database.Index{"sale_id", "told"})

// ofSale is any event that belongs to a sale.
type ofSale interface{ Sale() string }

func project(tx *journal.Tx, e *event.Event) {
	begin := func(key id.ID) {
		r := &sale.Reservation{}
		r.Evolve(e)
		reservations.Insert(tx, key, r)
	}
	evolve := func(key id.ID) { reservations.Change(tx, key, func(r *sale.Reservation) { r.Evolve(e) }) }
	switch f := e.Fact.(type) {
	case events.Reserved:
		if f.FromQueue {
			evolve(f.ReservationID)
			waiters.Delete(tx, f.ReservationID)
		} else {
			begin(f.ReservationID)
		}
	case events.Queued:
		begin(f.ReservationID)
		waiters.Insert(tx, f.ReservationID, &sale.Waiter{Queued: f, Story: e.Correlation})
	case events.Left:
		evolve(f.ReservationID)
		waiters.Delete(tx, f.ReservationID)
	case events.Sold:
		evolve(f.ReservationID)
	case events.Released:
		evolve(f.ReservationID)
	case events.Restocked:
		evolve(f.ReservationID)
	case events.ReminderSet:
		reminders.Upsert(tx, id.Join(f.SaleID, f.UserID), func(r *sale.Reminder) { *r = sale.Reminder{SaleID: f.SaleID, UserID: f.UserID} })
	case events.ReminderDue:
		reminders.Change(tx, id.Join(f.SaleID, f.UserID), func(r *sale.Reminder) { r.Told = e.Position })
	case events.ReminderCancelled:
		reminders.Delete(tx, id.Join(f.SaleID, f.UserID))
	}
	if f, ok := e.Fact.(ofSale); ok {
		sales.Upsert(tx, f.Sale(), func(s *sale.Sale) { s.Evolve(e) })
	}
}
