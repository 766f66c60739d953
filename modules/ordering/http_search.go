package ordering

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/web"
)

var listDoc = web.Doc("Newest first. `Accept: text/csv` streams every match, whatever `limit` and `cursor` say.")

type orderQuery struct {
	web.Paging
	Period
	UserID    string   `query:"user_id" maxLength:"128"`
	SaleID    string   `query:"sale_id" maxLength:"128"`
	Status    string   `query:"status" enum:"unpaid,paid,shipped,received,completed,closed,refunded"`
	PaymentID string   `query:"payment_id" maxLength:"128"`
	RefundDue web.Flag `query:"refund_due" doc:"Whether stray money has yet to be given back."`
}

func (m *module) searchOrders(in *orderQuery) search[id.ID, order.Order] {
	return search[id.ID, order.Order]{
		db: m.journal.DB, table: orders, period: in.Period, narrow: in.narrow,
		placeOf: func(o *order.Order) place { return place{o.PlacedAt, int64(o.OrderID)} },
	}
}

// narrow lets only the most selective filter use its index, and hides the rest
// in expressions. A planner with no statistics might look for one user's paid
// orders among all that are paid.
func (in *orderQuery) narrow(q *bun.SelectQuery) *bun.SelectQuery {
	narrowed := in.PaymentID != ""
	if narrowed {
		q.Where("id IN (?)", ledger.From(q.DB()).Column("order_id").Where("payment_id = ?", in.PaymentID))
		q.OrderExpr("at + 0 DESC") // they are few, and no index should be walked to spare their sort
	}
	for _, filter := range []struct {
		given  bool
		column string
		value  any
	}{
		{in.UserID != "", "user_id", in.UserID},
		{in.RefundDue.True, "refund_due", 1},
		{in.SaleID != "", "sale_id", in.SaleID},
		{in.Status != "", "status", in.Status},
	} {
		if filter.given && narrowed {
			q.Where("COALESCE(? = ?, FALSE)", bun.Ident(filter.column), filter.value)
		} else if filter.given {
			database.Within(q, filter.column, filter.value, database.Descending)
			narrowed = true
		}
	}
	if !narrowed {
		database.Along(q, "at")
	}
	if in.RefundDue.False {
		q.Where("COALESCE(refund_due, 0) <> 1")
	}
	return q
}

func (m *module) listOrders(ctx context.Context, in *orderQuery) (web.Page[view], error) {
	if err := in.check(); err != nil {
		return web.Page[view]{}, err
	}
	return pageOf(ctx, m.searchOrders(in), in.Paging, viewOf)
}

func (m *module) exportOrders(_ context.Context, in *orderQuery) (*web.Streamed, error) {
	return export("orders.csv", m.searchOrders(in), viewOf, orderColumns), in.check()
}

type paymentQuery struct {
	web.Paging
	Period
	SaleID string `query:"sale_id" maxLength:"128"`
}

func (m *module) searchPayments(in *paymentQuery) search[int64, entry] {
	return search[int64, entry]{
		db: m.journal.DB, table: ledger, period: in.Period,
		narrow: func(q *bun.SelectQuery) *bun.SelectQuery {
			if in.SaleID != "" {
				return database.Within(q, "sale_id", in.SaleID, database.Descending)
			}
			return database.Along(q, "at")
		},
		placeOf: func(e *entry) place { return place{e.At, e.Position} },
	}
}

func showEntry(e *entry) entry { return *e }

func (m *module) listPayments(ctx context.Context, in *paymentQuery) (web.Page[entry], error) {
	if err := in.check(); err != nil {
		return web.Page[entry]{}, err
	}
	return pageOf(ctx, m.searchPayments(in), in.Paging, showEntry)
}

func (m *module) exportPayments(_ context.Context, in *paymentQuery) (*web.Streamed, error) {
	return export("payments.csv", m.searchPayments(in), showEntry, entryColumns), in.check()
}
