package ordering

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var errOrderNotFound = problem.NotFound("order_not_found", "There is no order with this id.")

type view struct {
	ID          id.ID         `json:"id"`
	UserID      string        `json:"user_id"`
	SaleID      string        `json:"sale_id,omitempty"`
	Status      string        `json:"status"`
	CloseReason string        `json:"close_reason,omitempty"`
	Items       []events.Item `json:"items"`
	Total       int64         `json:"total"`
	AmountDue   int64         `json:"amount_due"`
	Currency    string        `json:"currency"`
	PayBy       clock.Time    `json:"pay_by"`
}

func viewOf(o *order.Order) view {
	return view{o.OrderID, o.UserID, o.SaleID, o.Status, o.CloseReason, o.Items, o.Total, o.Total, o.Currency, o.PayBy}
}

// OrderPath is embedded in the input of each route of one order.
type OrderPath struct {
	OrderID string `path:"id"`
}

func (m *module) getOrder(ctx context.Context, in *OrderPath) (view, error) {
	o, err := orders.Find(ctx, m.journal.DB, id.Parse(in.OrderID))
	if err != nil {
		return view{}, err
	} else if o == nil {
		return view{}, errOrderNotFound
	}
	return viewOf(o), nil
}

func (m *module) listOrders(ctx context.Context, in *struct {
	web.Paging
	SaleID string `query:"sale_id"`
},
) (web.Page[view], error) {
	found, err := orders.List(ctx, m.journal.DB, func(q *bun.SelectQuery) *bun.SelectQuery {
		if in.SaleID != "" {
			q.Where("sale_id = ?", in.SaleID)
		}
		return in.Newest(q, "id")
	})
	return web.PageOf(in.Paging, found, func(o *order.Order) id.ID { return o.OrderID }, viewOf), err
}

type payment struct {
	PaymentID web.Name `json:"payment_id"`
	Amount    int64    `json:"amount" minimum:"0" maximum:"9007199254740991"`
	Currency  string   `json:"currency"`
}

type paymentOutcome struct {
	Outcome string `json:"outcome"`
}

func (m *module) pay(ctx context.Context, in *struct {
	OrderPath
	Body payment
},
) (paymentOutcome, error) {
	orderID := id.Parse(in.OrderID)
	return journal.Do(ctx, m.journal, journal.Command[paymentOutcome]{
		Want: func(tx *journal.Tx) { orders.Want(tx, orderID) },
		Decide: func(tx *journal.Tx) (paymentOutcome, error) {
			o := orders.Get(tx, orderID)
			if o == nil {
				return paymentOutcome{}, errOrderNotFound
			}
			facts, err := o.Pay(string(in.Body.PaymentID), in.Body.Amount, in.Body.Currency, tx.Now())
			tx.Correlate(o.Story)
			tx.Emit(facts...)
			return paymentOutcome{"accepted"}, err
		},
	})
}
