package seckill

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/timer"
)

// One sale's deadline can be worth thousands of events.
func fewSales() int { return 8 }

var queuesDue = timer.Deadlines[string, sale.Sale]{
	Table: sales, Column: "queue_at", Room: fewSales,
	Fire: func(tx *journal.Tx, s *sale.Sale) error { moveQueue(tx, s.ID); return nil },
}

// moveQueue gives a sale's queue all the stock that it can use, or empties it
// if the sale is over. It runs after whatever frees stock, and before each
// decision in case time has, so nobody ever finds stock that the queue is owed.
// It makes no query unless a cart moves.
func moveQueue(tx *journal.Tx, saleID string) {
	s := sales.Get(tx, saleID)
	if s == nil || s.Queue.Length == 0 {
		return
	}
	oldest := func(column, value string, n int) []*sale.Waiter {
		return waiters.Select(tx, func(q *bun.SelectQuery) *bun.SelectQuery {
			return database.Within(q, column, value, database.Ascending).OrderExpr("id").Limit(int64(n))
		})
	}
	if s.Status(tx.Now()) == sale.Ended {
		for _, w := range oldest("sale_id", saleID, s.Queue.Length) {
			tx.Correlate(w.Story)
			tx.Emit(w.TurnAway())
		}
	}
	for _, w := range s.Next(tx.Now(), func(lane string, n int) []*sale.Waiter { return oldest("lane", lane, n) }) {
		tx.Correlate(w.Story)
		tx.Emit(s.Serve(w, tx.Now(), tx.NewID))
	}
}

// placesOf gives the place, from 1, of each waiting reservation among some of one sale.
func placesOf(ctx context.Context, db bun.IDB, among []*sale.Reservation) (map[id.ID]int, error) {
	var waiting []id.ID
	for _, r := range among {
		if r.Status == sale.Waiting {
			waiting = append(waiting, r.ReservationID)
		}
	}
	if waiting == nil {
		return nil, nil
	}
	queue := func() *bun.SelectQuery {
		return database.Along(waiters.From(db), "sale_id").Where("sale_id = ?", among[0].SaleID)
	}
	first, last := slices.Min(waiting), slices.Max(waiting)
	var ahead int
	var between []id.ID
	err := queue().ColumnExpr("COUNT(*)").Where("id < ?", first).Scan(ctx, &ahead)
	if err == nil && first != last {
		err = queue().Column("id").Where("id >= ? AND id < ?", first, last).OrderExpr("id").Scan(ctx, &between)
	}
	places := make(map[id.ID]int, len(waiting))
	for _, key := range waiting {
		before, _ := slices.BinarySearch(between, key)
		places[key] = ahead + before + 1
	}
	return places, err
}
