package seckill

import (
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/timer"
)

const remindersAtOnce = 500

// A sale stays due, and is fired again, until all its users are told.
var remindersDue = timer.Deadlines[string, sale.Sale]{
	Table: sales, Column: "remind_at", Room: fewSales,
	Fire: func(tx *journal.Tx, s *sale.Sale) error {
		for _, r := range reminders.Select(tx, func(q *bun.SelectQuery) *bun.SelectQuery {
			return database.Along(q, "sale_id").Where("sale_id = ? AND told <= ?", s.ID, s.Reminders.Since).OrderExpr("told").Limit(remindersAtOnce)
		}) {
			tx.Correlate(0)
			tx.Emit(s.Remind(r, tx.Now())...)
		}
		return nil
	},
}
