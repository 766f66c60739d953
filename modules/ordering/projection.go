package ordering

import (
	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type orderRow struct {
	ID        id.ID
	At        clock.Time // when it was placed
	UserID    string
	SaleID    string `bun:",nullzero"`
	Status    string
	RefundDue bool       `bun:",nullzero"`
	DueAt     clock.Time `bun:",nullzero"`
}

// A new order writes five indexes. All but the user's grow at their ends.
var orders = journal.NewTable[id.ID]("ordering_orders",
	func(o *order.Order) orderRow {
		return orderRow{o.OrderID, o.PlacedAt, o.UserID, o.SaleID, o.Status, o.Owes(), o.DueAt}
	},
	byTime(), byTime("user_id"), byTime("sale_id"), byTime("status"), byTime("refund_due"), database.Index{"due_at"})

// The kinds of entry.
const (
	moneyIn  = "payment"
	moneyOut = "refund"
)

// entry is one movement of money.
type entry struct {
	Position int64  `json:"position" doc:"Of its event in ordering's log."`
	Kind     string `json:"kind" enum:"payment,refund"`
	events.Ref
	PaymentID string     `json:"payment_id"`
	RefundID  string     `json:"refund_id,omitempty"`
	Amount    int64      `json:"amount" doc:"Above zero for both kinds."`
	Currency  string     `json:"currency"`
	Outcome   string     `json:"outcome,omitempty" enum:"accepted,refund_due" doc:"Of a payment, when it arrived."`
	Reason    string     `json:"reason,omitempty"`
	At        clock.Time `json:"at"`
}

type entryRow struct {
	ID        int64
	At        clock.Time
	OrderID   id.ID
	SaleID    string `bun:",nullzero"`
	PaymentID string
}

var ledger = journal.NewTable[int64]("ordering_ledger",
	func(e *entry) entryRow { return entryRow{e.Position, e.At, e.OrderID, e.SaleID, e.PaymentID} },
	byTime(), byTime("sale_id"), database.Index{"payment_id"})

// ofOrder is any event that belongs to an order.
type ofOrder interface{ Order() events.Ref }

func project(tx *journal.Tx, e *event.Event) {
	switch f := e.Fact.(type) {
	case events.Placed:
		orders.Insert(tx, f.OrderID, order.New(f, e.Correlation, e.At))
	case ofOrder:
		orders.Change(tx, f.Order().OrderID, func(o *order.Order) { o.Evolve(e.Fact, e.At) })
		if moved := movement(e.Fact); moved != nil && moved.Amount > 0 {
			moved.Position, moved.Ref, moved.At = e.Position, f.Order(), e.At
			ledger.Insert(tx, e.Position, moved)
		}
	}
}

func movement(fact event.Fact) *entry {
	switch f := fact.(type) {
	case events.Paid:
		return &entry{Kind: moneyIn, PaymentID: f.PaymentID, Amount: f.Amount, Currency: f.Currency, Outcome: order.Accepted}
	case events.RefundDue:
		return &entry{Kind: moneyIn, PaymentID: f.PaymentID, Amount: f.Amount, Currency: f.Currency, Outcome: order.RefundDue, Reason: f.Reason}
	case events.Refunded:
		return &entry{Kind: moneyOut, PaymentID: f.PaymentID, Amount: f.Amount, Currency: f.Currency, RefundID: f.RefundID}
	case events.RefundSettled:
		return &entry{Kind: moneyOut, PaymentID: f.PaymentID, Amount: f.Amount, Currency: f.Currency, RefundID: f.RefundID}
	}
	return nil
}
