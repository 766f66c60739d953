package ordering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/ordering/internal/order"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/money"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

const maxWait = 30 * clock.Second

var (
	placeDoc  = web.Doc("An ordinary order, outside any sale. One with nothing to pay is paid at once.")
	getDoc    = orderDoc("With `wait`, holds the request until a just-reserved order exists.")
	cancelDoc = orderDoc("Closes an unpaid order; a closed one stays as it is. Once paid, 409 `order_STATUS`, such as `order_paid`.")
)

func orderDoc(text string) web.Option {
	return web.Doc(text + "\n\nAn unknown order is 404 `order_not_found` or, while ordering is behind seckill, 503 `order_pending`.")
}

type newOrder struct {
	UserID   web.Name  `json:"user_id"`
	Currency string    `json:"currency" doc:"ISO 4217."`
	Items    []newItem `json:"items" minItems:"1" maxItems:"200"`
	events.TermsRequest
	CheckoutRequest
}

type newItem struct {
	SKU      web.Name `json:"sku"`
	Title    string   `json:"title" minLength:"1" maxLength:"200"`
	Price    int64    `json:"price" minimum:"0" maximum:"9007199254740991" doc:"Of one unit, in minor units."`
	Quantity int64    `json:"quantity" minimum:"1" maximum:"1000000000"`
}

func (n *newOrder) draft() (d order.Draft, err error) {
	d = order.Draft{Ref: events.Ref{UserID: string(n.UserID)}, Currency: n.Currency}
	var total int64
	for i, item := range n.Items {
		line, ok := money.Multiply(item.Price, item.Quantity)
		if ok {
			total, ok = money.Add(total, line)
		}
		if !ok {
			return d, problem.Invalid(fmt.Sprintf("body.items[%d]", i), "its price × quantity takes the total above %d", money.Max)
		}
		d.Items = append(d.Items, events.Item{SKU: string(item.SKU), Title: item.Title, Price: item.Price, Quantity: item.Quantity})
	}
	if d.Terms, err = n.Terms(); err != nil {
		return d, err
	}
	d.Checkout, err = n.change()
	return d, cmp.Or(err, money.CheckCurrency("body.currency", n.Currency))
}

func (m *module) place(ctx context.Context, in *struct{ Body newOrder }) (view, error) {
	draft, err := in.Body.draft()
	if err != nil {
		return view{}, err
	}
	return journal.Do(ctx, m.journal, journal.Command[view]{Decide: func(tx *journal.Tx) (view, error) {
		draft.OrderID = tx.NewID(ordinaryKind)
		facts, err := draft.Place(tx.Now())
		if err != nil {
			return view{}, err
		}
		tx.Emit(facts...)
		return viewOf(orders.Get(tx, draft.OrderID)), nil
	}})
}

func (m *module) getOrder(ctx context.Context, in *struct {
	OrderPath
	Wait string `query:"wait" example:"2s" doc:"How long to wait for the order to exist. More than 30s counts as 30s."`
},
) (view, error) {
	var wait clock.Duration
	if in.Wait != "" && wait.UnmarshalText([]byte(in.Wait)) != nil {
		return view{}, problem.Invalid("query.wait", `expected a duration such as "2s"`)
	}
	orderID := in.id()
	if wait > 0 && mayBeFromSale(orderID) {
		if v, err := m.await(ctx, orderID, min(wait, maxWait)); !errors.Is(err, errOrderNotFound) {
			return v, err
		}
	}
	return unlessPending(ctx, m, orderID, func() (view, error) { return m.look(ctx, orderID) })
}

func (m *module) look(ctx context.Context, orderID id.ID) (view, error) {
	if orderID == 0 {
		return view{}, errOrderNotFound
	}
	o, err := m.orders.Get(ctx, orderID.String())
	if o == nil {
		return view{}, cmp.Or(err, error(errOrderNotFound))
	}
	return viewOf(o), nil
}

func (m *module) await(ctx context.Context, orderID id.ID, wait clock.Duration) (view, error) {
	placed, stop := m.arrivals.watch(orderID)
	defer stop()
	for timeout := time.After(wait.Std()); ; {
		v, err := m.look(ctx, orderID)
		if !errors.Is(err, errOrderNotFound) {
			return v, err
		}
		select {
		case <-placed:
			continue
		case <-timeout:
		case <-web.Closing(ctx):
		case <-ctx.Done():
		}
		return v, err
	}
}

type cancellation struct {
	Reason string `json:"reason,omitempty" maxLength:"500"`
}

func (m *module) cancel(ctx context.Context, in *struct {
	OrderPath
	Body *cancellation
},
) (view, error) {
	return m.change(ctx, in.id(), order.Cancel(cmp.Or(in.Body, &cancellation{}).Reason))
}
