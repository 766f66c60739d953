package ordering

import (
	"context"
	"errors"

	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
)

// ordinaryKind starts the ids that this module mints. Seckill mints those of its own orders.
const ordinaryKind = 'o'

var (
	errOrderNotFound = problem.NotFound("order_not_found", "There is no order with this id.")
	errOrderPending  = problem.Unavailable("order_pending", "Orders are still being made from a sale's wins, and this may be one; try again shortly.")
)

// OrderPath is embedded in the input of each route of one order.
type OrderPath struct {
	OrderID string `path:"id"`
}

func (p OrderPath) id() id.ID { return id.Parse(p.OrderID) }

func mayBeFromSale(orderID id.ID) bool { return orderID != 0 && orderID.Kind() != ordinaryKind }

// change applies a rule to an order, and answers with the order.
func (m *module) change(ctx context.Context, orderID id.ID, rule order.Rule) (view, error) {
	return command(ctx, m, orderID, journal.Command[view]{
		Want: func(tx *journal.Tx) { orders.Want(tx, orderID) },
		Decide: func(tx *journal.Tx) (view, error) {
			if _, err := apply(tx, orderID, rule); err != nil {
				return view{}, err
			}
			return viewOf(orders.Get(tx, orderID)), nil
		},
	})
}

// apply emits, in the order's own story, what a rule decides.
func apply(tx *journal.Tx, orderID id.ID, rule order.Rule) ([]event.Fact, error) {
	o := orders.Get(tx, orderID)
	if o == nil {
		return nil, errOrderNotFound
	}
	facts, err := o.Decide(tx.Now(), rule)
	tx.Correlate(o.Story)
	tx.Emit(facts...)
	return facts, err
}

// command is journal.Do for an order that may be on its way.
func command[R any](ctx context.Context, m *module, orderID id.ID, c journal.Command[R]) (R, error) {
	return unlessPending(ctx, m, orderID, func() (R, error) { return journal.Do(ctx, m.journal, c) })
}

// unlessPending lets an attempt end in "not found" only if no sale has yet to
// hand the order over. The order may arrive while that is being asked, so the
// answer counts only for an attempt that is made after it.
func unlessPending[R any](ctx context.Context, m *module, orderID id.ID, attempt func() (R, error)) (R, error) {
	reply, err := attempt()
	if orderID == 0 || !errors.Is(err, errOrderNotFound) {
		return reply, err
	}
	behind, err := m.sales.Behind(ctx)
	if err == nil {
		_, err = m.journal.Refresh() // another replica may have placed it
	}
	if err != nil {
		return reply, err
	}
	reply, err = attempt()
	return reply, orPending(err, orderID, behind)
}

func orPending(err error, orderID id.ID, behind bool) error {
	if behind && mayBeFromSale(orderID) && errors.Is(err, errOrderNotFound) {
		return errOrderPending
	}
	return err
}
