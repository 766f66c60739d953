package seckill

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	ordering "github.com/shopbell/shopbell/modules/ordering/events"
	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/readmodel"
)

type board struct {
	ID string `json:"id"`
	events.Details
	Currency   string      `json:"currency"`
	TimeZone   string      `json:"time_zone,omitempty"`
	Status     string      `json:"status" enum:"scheduled,open,paused,ended"`
	ServerTime clock.Time  `json:"server_time"`
	Waiting    int         `json:"waiting" doc:"Carts in the queue."`
	QueueLimit int         `json:"queue_limit"`
	Items      []boardItem `json:"items"`
	ordering.Terms
}

type boardItem struct {
	events.Offer
	Available      int64  `json:"available"`
	Held           int64  `json:"held"`
	Sold           int64  `json:"sold"`
	AvailableToday *int64 `json:"available_today,omitzero" doc:"With daily_stock, how many of the available units can be had today."`
}

func boardOf(s *sale.Sale, now clock.Time) board {
	b := board{
		ID: s.ID, Details: s.Details, Currency: s.Currency, TimeZone: s.TimeZone, Status: s.Status(now), ServerTime: now,
		Waiting: s.Queue.Length, QueueLimit: s.Queue.Limit, Items: make([]boardItem, len(s.Items)), Terms: s.Terms,
	}
	for i, item := range s.Items {
		b.Items[i] = boardItem{Offer: item.Offer, Available: item.Available(), Held: item.Held, Sold: item.Sold}
		if item.DailyStock > 0 {
			b.Items[i].AvailableToday = new(item.OnOffer(s.NewDay(now)))
		}
	}
	return b
}

// taggedBoard's tag is a hash of all but the server's time, so every replica gives the same.
type taggedBoard struct {
	Board board
	ETag  string
}

// boards holds each sale, for the product pages that poll it.
var boards = readmodel.Definition[*taggedBoard]{
	Name: "board",
	Touches: func(e *event.Event, touch func(string)) {
		switch f := e.Fact.(type) {
		case events.ReminderSet, events.ReminderCancelled, events.ReminderDue:
		case ofSale:
			touch(f.Sale())
		}
	},
	Fill: func(ctx context.Context, db bun.IDB, saleID string, now clock.Time) (*taggedBoard, clock.Time, error) {
		s, err := sales.Find(ctx, db, saleID)
		if s == nil {
			return nil, 0, err
		}
		b := boardOf(s, now)
		timeless := b
		timeless.ServerTime = 0
		data, err := json.Marshal(&timeless)
		sum := sha256.Sum256(data)
		return &taggedBoard{b, fmt.Sprintf(`W/"%x"`, sum[:12])}, s.NextChange(now), err
	},
}
