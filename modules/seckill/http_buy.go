package seckill

import (
	"context"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/web"
)

const buyDoc = "201 when the stock is held; with `wait` and no stock, 202 and a place in the queue. " +
	"409 `not_started`, `paused`, `ended`, `region_not_served`, `limit_reached` (with the user's `order_id`), " +
	"`sold_out`, `daily_stock_sold_out`, `queue_full`; 404 `sale_not_found`; 429 `rate_limited`."

// Purchase is the body of a purchase.
type Purchase struct {
	UserID web.Name   `json:"user_id"`
	Items  []cartLine `json:"items,omitempty" minItems:"1" maxItems:"100" doc:"By default, one unit of a one-item sale."`
	Region *web.Name  `json:"region,omitempty" doc:"Needed where the sale has regions."`
	Wait   bool       `json:"wait,omitzero" doc:"Join the queue if there is no stock."`
}

type cartLine struct {
	SKU      web.Name `json:"sku"`
	Quantity int64    `json:"quantity" minimum:"1" maximum:"1000000000"`
}

func (p *Purchase) cart() sale.Cart {
	cart := sale.Cart{UserID: string(p.UserID), Region: p.Region.OrEmpty(), Wait: p.Wait}
	for _, line := range p.Items {
		cart.Items = append(cart.Items, events.Line{SKU: string(line.SKU), Quantity: line.Quantity})
	}
	return cart
}

// Outcome is where a cart stands.
type Outcome struct {
	ID      id.ID  `json:"id"`
	OrderID id.ID  `json:"order_id,omitzero" doc:"Present once stock has been held."`
	UserID  string `json:"user_id"`
	Status  string `json:"status" enum:"waiting,held,sold,released,left"`
	Place   int    `json:"place,omitzero" doc:"In the queue, from 1, while waiting."`
}

// bought is the reply to a purchase.
type bought Outcome

// Deferred implements web.Deferrable.
func (b bought) Deferred() bool { return b.Status == sale.Waiting }

func reserve(saleID string, cart sale.Cart) journal.Command[bought] {
	return journal.Command[bought]{
		Want:    func(tx *journal.Tx) { sales.Want(tx, saleID); byBuyer.Want(tx, saleID, cart.UserID) },
		CatchUp: func(tx *journal.Tx) { moveQueue(tx, saleID) },
		Decide: func(tx *journal.Tx) (bought, error) {
			s := sales.Get(tx, saleID)
			if s == nil {
				return bought{}, errSaleNotFound
			}
			fact, err := s.Reserve(cart, byBuyer.All(tx, saleID, cart.UserID), tx.Now(), tx.NewID)
			if err != nil {
				return bought{}, err
			}
			tx.Emit(fact)
			if held, ok := fact.(events.Reserved); ok {
				return bought{ID: held.ReservationID, OrderID: held.OrderID, UserID: cart.UserID, Status: sale.Held}, nil
			}
			return bought{ID: fact.(events.Queued).ReservationID, UserID: cart.UserID, Status: sale.Waiting, Place: s.Queue.Length}, nil
		},
	}
}

func (m *module) buy(ctx context.Context, in *struct {
	SalePath
	Body Purchase
},
) (bought, error) {
	cart, now := in.Body.cart(), m.journal.Clock()
	var refusal error = errTooFast
	if m.pace.allows(cart.UserID, now) {
		refusal = m.doors.refusal(in.SaleID, cart, now)
	}
	if refusal != nil && m.journal.MayRefuse(ctx) {
		return bought{}, refusal
	}
	b, err := journal.Do(ctx, m.journal, reserve(in.SaleID, cart))
	if err != nil {
		m.doors.heard(in.SaleID, err)
	}
	return b, err
}

type batchPurchase struct {
	Purchase
	web.Keyed
}

// tooFast still goes to the writer, which answers a key that it knows without deciding.
var tooFast = journal.Command[bought]{Decide: func(*journal.Tx) (bought, error) { return bought{}, errTooFast }}

func (m *module) buyBatch(ctx context.Context, in *struct {
	SalePath
	Body web.Requests[batchPurchase]
},
) (web.Results[bought], error) {
	now := m.journal.Clock()
	return web.Batch(ctx, m.journal, in.Body, func(_ string, p *batchPurchase) journal.Command[bought] {
		if !m.pace.allows(string(p.UserID), now) {
			return tooFast
		}
		return reserve(in.SaleID, p.cart())
	})
}
