package seckill

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/readmodel"
)

// boards holds each sale, for the product pages that poll it.
var boards = readmodel.Definition[*sale.Sale]{
	Name: "board",
	Touches: func(e *event.Event, touch func(string)) {
		if f, ok := e.Fact.(ofSale); ok {
			touch(f.Sale())
		}
	},
	Fill: func(ctx context.Context, db bun.IDB, saleID string, _ clock.Time) (*sale.Sale, clock.Time, error) {
		s, err := sales.Find(ctx, db, saleID)
		return s, 0, err
	},
}
