package seckill

import (
	"context"

	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type reminderPath struct {
	SalePath
	UserID string `path:"user"`
}

type reminder struct {
	SaleID string `json:"sale_id"`
	UserID string `json:"user_id"`
	Set    bool   `json:"set"`
}

func (m *module) setReminder(ctx context.Context, in *reminderPath) (reminder, error) {
	return m.changeReminder(ctx, in, func(tx *journal.Tx, s *sale.Sale, r *sale.Reminder) ([]event.Fact, error) {
		return s.SetReminder(in.UserID, r, tx.Now())
	})
}

func (m *module) cancelReminder(ctx context.Context, in *reminderPath) (reminder, error) {
	return m.changeReminder(ctx, in, func(_ *journal.Tx, s *sale.Sale, r *sale.Reminder) ([]event.Fact, error) {
		return s.CancelReminder(r), nil
	})
}

func (m *module) changeReminder(ctx context.Context, in *reminderPath, decide func(*journal.Tx, *sale.Sale, *sale.Reminder) ([]event.Fact, error)) (reminder, error) {
	key := id.Join(in.SaleID, in.UserID)
	return journal.Do(ctx, m.journal, journal.Command[reminder]{
		Want: func(tx *journal.Tx) { sales.Want(tx, in.SaleID); reminders.Want(tx, key) },
		Decide: func(tx *journal.Tx) (reminder, error) {
			s := sales.Get(tx, in.SaleID)
			if s == nil {
				return reminder{}, errSaleNotFound
			}
			facts, err := decide(tx, s, reminders.Get(tx, key))
			tx.Emit(facts...)
			return reminder{in.SaleID, in.UserID, reminders.Get(tx, key) != nil}, err
		},
	})
}
