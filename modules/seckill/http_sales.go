package seckill

import (
	"cmp"
	"context"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/v2"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

const defaultQueueLimit = 10_000

var errSaleExists = problem.Conflict("sale_exists", "There is a sale with this id already.")

type newSale struct {
	ID         web.Name   `json:"id"`
	Title      string     `json:"title" minLength:"1" maxLength:"200"`
	Currency   string     `json:"currency" doc:"ISO 4217."`
	Items      []newItem  `json:"items" minItems:"1" maxItems:"100"`
	StartsAt   clock.Time `json:"starts_at,omitzero" doc:"By default the sale is open at once."`
	EndsAt     clock.Time `json:"ends_at,omitzero" doc:"By default it has no end."`
	TimeZone   string     `json:"time_zone,omitempty" maxLength:"64" doc:"An IANA name. Daily stock renews at its midnight."`
	Regions    []web.Name `json:"regions,omitempty" maxItems:"1000" doc:"By default it serves everywhere."`
	QueueLimit *int       `json:"queue_limit,omitempty" minimum:"0" maximum:"50000" doc:"The most carts that may wait; 10000 by default."`
	ordering.TermsRequest
}

type newItem struct {
	SKU          web.Name `json:"sku"`
	Title        string   `json:"title" minLength:"1" maxLength:"200"`
	Price        int64    `json:"price" minimum:"0" maximum:"9007199254740991"`
	Stock        int64    `json:"stock" minimum:"0" maximum:"1000000000"`
	PerUserLimit int64    `json:"per_user_limit,omitempty" minimum:"1" maximum:"1000000000" doc:"1 by default."`
	DailyStock   int64    `json:"daily_stock,omitempty" minimum:"1" maximum:"1000000000" doc:"How much of the stock may go in one day. It needs the sale's time_zone."`
}

func (n *newSale) event() (created events.SaleCreated, err error) {
	created = events.SaleCreated{
		SaleRef:  events.SaleRef{SaleID: string(n.ID)},
		Details:  events.Details{Title: n.Title, StartsAt: n.StartsAt, EndsAt: n.EndsAt, Regions: web.Strings(n.Regions)},
		Currency: n.Currency, TimeZone: n.TimeZone, QueueLimit: *cmp.Or(n.QueueLimit, new(defaultQueueLimit)),
	}
	for _, item := range n.Items {
		created.Items = append(created.Items, events.Offer{
			SKU: string(item.SKU), Title: item.Title, Price: item.Price, Stock: item.Stock,
			PerUserLimit: cmp.Or(item.PerUserLimit, 1), DailyStock: item.DailyStock,
		})
	}
	created.Terms, err = n.Terms()
	return created, cmp.Or(err, sale.CheckNew(&created))
}

func (m *module) createSale(ctx context.Context, in *struct{ Body newSale }) (board, error) {
	created, err := in.Body.event()
	if err != nil {
		return board{}, err
	}
	return journal.Do(ctx, m.journal, journal.Command[board]{
		Want: func(tx *journal.Tx) { sales.Want(tx, created.SaleID) },
		Decide: func(tx *journal.Tx) (board, error) {
			if sales.Get(tx, created.SaleID) != nil {
				return board{}, errSaleExists
			}
			tx.Emit(created)
			return boardOf(sales.Get(tx, created.SaleID), tx.Now()), nil
		},
	})
}

type decision = func(s *sale.Sale, now clock.Time) ([]event.Fact, error)

// manage runs one of the shop's decisions about a sale, and answers with the board once the queue has moved.
func (m *module) manage(ctx context.Context, saleID string, decide decision) (board, error) {
	return journal.Do(ctx, m.journal, journal.Command[board]{
		Want:    func(tx *journal.Tx) { sales.Want(tx, saleID) },
		CatchUp: func(tx *journal.Tx) { moveQueue(tx, saleID) },
		Decide: func(tx *journal.Tx) (board, error) {
			s := sales.Get(tx, saleID)
			if s == nil {
				return board{}, errSaleNotFound
			}
			facts, err := decide(s, tx.Now())
			if err != nil {
				return board{}, err
			}
			tx.Emit(facts...)
			moveQueue(tx, saleID)
			return boardOf(s, tx.Now()), nil
		},
	})
}

type controlInput struct {
	SalePath
	web.NoBody
}

func (m *module) control(decide decision) func(context.Context, *controlInput) (board, error) {
	return func(ctx context.Context, in *controlInput) (board, error) { return m.manage(ctx, in.SaleID, decide) }
}

type stockChange struct {
	SKU   web.Name `json:"sku"`
	Delta int64    `json:"delta" minimum:"-1000000000" maximum:"1000000000" doc:"Units to add, or if negative, to take away."`
}

func (m *module) changeStock(ctx context.Context, in *struct {
	SalePath
	Body stockChange
},
) (board, error) {
	return m.manage(ctx, in.SaleID, func(s *sale.Sale, _ clock.Time) ([]event.Fact, error) {
		return s.ChangeStock(string(in.Body.SKU), in.Body.Delta)
	})
}

type saleEdit struct {
	Title    string        `json:"title,omitempty" minLength:"1" maxLength:"200"`
	StartsAt clock.Time    `json:"starts_at,omitzero"`
	EndsAt   removableTime `json:"ends_at,omitzero" doc:"Null removes the end."`
	Regions  []web.Name    `json:"regions,omitempty" maxItems:"1000" doc:"Replaces the list; an empty one serves everywhere."`
}

// removableTime tells null from absent.
type removableTime struct {
	given bool
	at    clock.Time
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *removableTime) UnmarshalJSON(data []byte) error {
	t.given = true
	return json.Unmarshal(data, &t.at)
}

// Schema implements huma.SchemaProvider.
func (removableTime) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "date-time", Nullable: true}
}

func (m *module) editSale(ctx context.Context, in *struct {
	SalePath
	Body saleEdit
},
) (board, error) {
	return m.manage(ctx, in.SaleID, func(s *sale.Sale, now clock.Time) ([]event.Fact, error) {
		edit, to := &in.Body, s.Details
		to.Title, to.StartsAt = cmp.Or(edit.Title, to.Title), cmp.Or(edit.StartsAt, to.StartsAt)
		if edit.EndsAt.given {
			to.EndsAt = edit.EndsAt.at
		}
		if edit.Regions != nil {
			to.Regions = web.Strings(edit.Regions)
		}
		return s.Edit(to, now)
	})
}
