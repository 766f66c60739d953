package seckill

import (
	"cmp"
	"context"
	"fmt"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/money"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var errSaleNotFound = problem.NotFound("sale_not_found", "There is no sale with this id.")

type newSale struct {
	ID       web.Name  `json:"id"`
	Title    string    `json:"title" minLength:"1" maxLength:"200"`
	Currency string    `json:"currency" doc:"ISO 4217."`
	Items    []newItem `json:"items" minItems:"1" maxItems:"100"`
	ordering.TermsRequest
}

type newItem struct {
	SKU          web.Name `json:"sku"`
	Title        string   `json:"title" minLength:"1" maxLength:"200"`
	Price        int64    `json:"price" minimum:"0" maximum:"9007199254740991"`
	Stock        int64    `json:"stock" minimum:"0" maximum:"1000000000"`
	PerUserLimit int64    `json:"per_user_limit,omitempty" minimum:"1" maximum:"1000000000" doc:"1 by default."`
}

type board struct {
	ID         string      `json:"id"`
	Title      string      `json:"title"`
	Currency   string      `json:"currency"`
	Status     string      `json:"status"`
	ServerTime clock.Time  `json:"server_time"`
	Items      []boardItem `json:"items"`
	ordering.Terms
}

type boardItem struct {
	events.Offer
	Available int64 `json:"available"`
	Held      int64 `json:"held"`
	Sold      int64 `json:"sold"`
}

func boardOf(s *sale.Sale, now clock.Time) board {
	b := board{ID: s.ID, Title: s.Title, Currency: s.Currency, Status: "open", ServerTime: now, Terms: s.Terms}
	for _, item := range s.Items {
		b.Items = append(b.Items, boardItem{item.Offer, item.Available(), item.Held, item.Sold})
	}
	return b
}

func (n *newSale) event() (created events.SaleCreated, err error) {
	created = events.SaleCreated{SaleRef: events.SaleRef{SaleID: string(n.ID)}, Title: n.Title, Currency: n.Currency}
	if created.Terms, err = n.Terms(); err != nil {
		return created, err
	}
	seen, largest := map[web.Name]bool{}, int64(0)
	for i, item := range n.Items {
		offer := events.Offer{SKU: string(item.SKU), Title: item.Title, Price: item.Price, Stock: item.Stock, PerUserLimit: cmp.Or(item.PerUserLimit, 1)}
		if seen[item.SKU] {
			return created, problem.Invalid(fmt.Sprintf("body.items[%d].sku", i), "the sale has this item twice")
		}
		line, ok := money.Multiply(offer.Price, offer.PerUserLimit)
		if ok {
			largest, ok = money.Add(largest, line)
		}
		if !ok {
			return created, problem.Invalid(fmt.Sprintf("body.items[%d].price", i), "the largest cart would cost more than %d", money.Max)
		}
		seen[item.SKU], created.Items = true, append(created.Items, offer)
	}
	return created, money.CheckCurrency("body.currency", n.Currency)
}

func (m *module) createSale(ctx context.Context, in *struct{ Body newSale }) (board, error) {
	created, err := in.Body.event()
	if err != nil {
		return board{}, err
	}
	return journal.Do(ctx, m.journal, journal.Command[board]{Decide: func(tx *journal.Tx) (board, error) {
		if sales.Get(tx, created.SaleID) != nil {
			return board{}, problem.Conflict("sale_exists", "There is a sale with this id already.")
		}
		tx.Emit(created)
		return boardOf(sales.Get(tx, created.SaleID), tx.Now()), nil
	}})
}

// SalePath is embedded in the input of each route of one sale.
type SalePath struct {
	SaleID string `path:"id"`
}

func (m *module) getSale(ctx context.Context, in *SalePath) (board, error) {
	s, err := m.boards.Get(ctx, in.SaleID)
	if s == nil {
		return board{}, cmp.Or(err, error(errSaleNotFound))
	}
	return boardOf(s, m.journal.Clock()), nil
}
