package seckill

import (
	"context"
	"errors"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/web"
)

// Purchase is the body of a purchase.
type Purchase struct {
	UserID web.Name   `json:"user_id"`
	Items  []cartLine `json:"items,omitempty" minItems:"1" maxItems:"100" doc:"By default, one unit of a one-item sale."`
}

type cartLine struct {
	SKU      web.Name `json:"sku"`
	Quantity int64    `json:"quantity" minimum:"1" maximum:"1000000000"`
}

func (p *Purchase) cart() sale.Cart {
	cart := sale.Cart{UserID: string(p.UserID)}
	for _, line := range p.Items {
		cart.Items = append(cart.Items, events.Line{SKU: string(line.SKU), Quantity: line.Quantity})
	}
	return cart
}

type reservation struct {
	ID      id.ID  `json:"id"`
	OrderID id.ID  `json:"order_id"`
	UserID  string `json:"user_id"`
	Status  string `json:"status"`
}

func reserve(saleID string, cart sale.Cart) journal.Command[reservation] {
	buyer := id.Join(saleID, cart.UserID)
	return journal.Command[reservation]{
		Want: func(tx *journal.Tx) { sales.Want(tx, saleID); byBuyer.Want(tx, buyer) },
		Decide: func(tx *journal.Tx) (reservation, error) {
			s := sales.Get(tx, saleID)
			if s == nil {
				return reservation{}, errSaleNotFound
			}
			held, err := s.Reserve(cart, byBuyer.All(tx, buyer), tx.NewID)
			if err != nil {
				return reservation{}, err
			}
			tx.Emit(held)
			return reservation{held.ReservationID, held.OrderID, held.UserID, sale.Held}, nil
		},
	}
}

func (m *module) buy(ctx context.Context, in *struct {
	SalePath
	Body Purchase
},
) (reservation, error) {
	cart := in.Body.cart()
	if refusal := m.doors.refusal(in.SaleID, cart); refusal != nil && m.journal.KeyUnused(ctx) {
		return reservation{}, refusal
	}
	r, err := journal.Do(ctx, m.journal, reserve(in.SaleID, cart))
	if errors.Is(err, sale.ErrSoldOut) {
		m.doors.want(in.SaleID)
	}
	return r, err
}

type batchPurchase struct {
	Purchase
	web.Keyed
}

func (m *module) buyBatch(ctx context.Context, in *struct {
	SalePath
	Body struct {
		Requests []batchPurchase `json:"requests" minItems:"1" maxItems:"1000"`
	}
},
) (web.Results[reservation], error) {
	return web.Batch(ctx, m.journal, in.Body.Requests, func(p *batchPurchase) journal.Command[reservation] {
		return reserve(in.SaleID, p.cart())
	})
}
