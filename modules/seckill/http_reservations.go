package seckill

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var errReservationNotFound = problem.NotFound("reservation_not_found", "This sale has no reservation with this id.")

type reservation struct {
	Outcome
	SaleID string        `json:"sale_id"`
	Items  []events.Line `json:"items"`
}

func reservationOf(r *sale.Reservation, place int) reservation {
	return reservation{Outcome{r.ReservationID, r.OrderID, r.UserID, r.Status, place}, r.SaleID, r.Items}
}

func (m *module) listReservations(ctx context.Context, in *struct {
	SalePath
	web.Paging
	UserID string `query:"user_id" maxLength:"128"`
},
) (page web.Page[reservation], err error) {
	var found []*sale.Reservation
	newest := func(q *bun.SelectQuery) *bun.SelectQuery { return in.Newest(q, "id") }
	if in.UserID != "" {
		found, err = byBuyer.List(ctx, m.journal, in.SaleID, in.UserID, newest)
	} else {
		found, err = reservations.List(ctx, m.journal.DB, func(q *bun.SelectQuery) *bun.SelectQuery {
			return newest(database.Within(q, "sale_id", in.SaleID, database.Descending))
		})
	}
	if err == nil && len(found) == 0 {
		_, err = m.board(ctx, in.SaleID)
	}
	if err != nil {
		return page, err
	}
	places, err := placesOf(ctx, m.journal.DB, found)
	return web.PageOf(in.Paging, found, func(r *sale.Reservation) id.ID { return r.ReservationID },
		func(r *sale.Reservation) reservation { return reservationOf(r, places[r.ReservationID]) }), err
}

type reservationPath struct {
	SalePath
	ReservationID string `path:"rid"`
}

func (m *module) getReservation(ctx context.Context, in *reservationPath) (reservation, error) {
	r, err := reservations.Find(ctx, m.journal.DB, id.Parse(in.ReservationID))
	if err != nil {
		return reservation{}, err
	} else if r == nil || r.SaleID != in.SaleID {
		return reservation{}, errReservationNotFound
	}
	places, err := placesOf(ctx, m.journal.DB, []*sale.Reservation{r})
	return reservationOf(r, places[r.ReservationID]), err
}

func (m *module) leave(ctx context.Context, in *reservationPath) (reservation, error) {
	key := id.Parse(in.ReservationID)
	return journal.Do(ctx, m.journal, journal.Command[reservation]{
		Want:    func(tx *journal.Tx) { sales.Want(tx, in.SaleID); reservations.Want(tx, key); waiters.Want(tx, key) },
		CatchUp: func(tx *journal.Tx) { moveQueue(tx, in.SaleID) },
		Decide: func(tx *journal.Tx) (reservation, error) {
			r := reservations.Get(tx, key)
			if r == nil || r.SaleID != in.SaleID {
				return reservation{}, errReservationNotFound
			}
			if w := waiters.Get(tx, key); w != nil {
				tx.Correlate(w.Story)
			}
			facts, err := r.Leave()
			tx.Emit(facts...)
			return reservationOf(r, 0), err
		},
	})
}
