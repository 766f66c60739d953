package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

const inboxSample = 200

// audit checks a settled sale whose stock was all won: an order and its messages a winner, and no more.
func (s sale) audit(ctx context.Context, c *contestant) error {
	if c.name == theRecipe {
		books, err := c.get(ctx, "/books/"+s.id)
		if err != nil {
			return err
		}
		return wantCounts(books, map[string]int{"available": 0, "orders": s.stock, "buyers": s.stock, "messages": s.stock})
	}
	return errors.Join(s.auditStock(ctx, c), s.auditOrders(ctx, c), s.auditInboxes(ctx, c))
}

func (s sale) auditStock(ctx context.Context, c *contestant) error {
	board, err := c.get(ctx, s.path())
	if err != nil {
		return err
	}
	want := map[string]int{"available": 0, "held": s.stock, "sold": 0}
	if s.paid {
		want["held"], want["sold"] = 0, s.stock
	}
	return wantCounts(board.Get("items.0"), want)
}

func (s sale) auditOrders(ctx context.Context, c *contestant) error {
	total, ordersOf := 0, map[string]int{}
	err := c.each(ctx, "/v1/ordering/orders?sale_id="+s.id, func(order gjson.Result) {
		total++
		if (order.Get("status").Str == "paid") == s.paid {
			ordersOf[order.Get("user_id").String()]++
		}
	})
	if err != nil {
		return err
	}
	if total != s.stock {
		return fmt.Errorf("%d orders for %d wins", total, s.stock)
	}
	for n := range s.stock {
		if user := s.winner(n); ordersOf[user] != 1 {
			return fmt.Errorf("winner %s has %d orders in the right status", user, ordersOf[user])
		}
	}
	return nil
}

// auditInboxes samples back from the last winner, whose message is the likeliest to be missing.
func (s sale) auditInboxes(ctx context.Context, c *contestant) error {
	messages := 1
	if s.paid {
		messages++
	}
	for n := s.stock - 1; n >= 0; n -= max(1, s.stock/inboxSample) {
		counts, err := c.get(ctx, "/v1/inbox/users/"+s.winner(n)+"/unread")
		if err != nil {
			return err
		}
		if err := wantCounts(counts, map[string]int{"unread": messages}); err != nil {
			return fmt.Errorf("winner %s: %w", s.winner(n), err)
		}
	}
	return nil
}

func (s sale) winner(n int) string {
	if s.winning != nil {
		n = s.winning[n]
	}
	return string(appendBuyer(nil, s.firstBuyer+n))
}

func wantCounts(answer gjson.Result, want map[string]int) error {
	for field, count := range want {
		if got := answer.Get(field); got.Type != gjson.Number || got.Int() != int64(count) {
			return fmt.Errorf("want %s to be %d in %s", field, count, answer.Raw)
		}
	}
	return nil
}

func (s sale) countOrders(ctx context.Context, c *contestant) (orders int64, err error) {
	if c.name == theRecipe {
		books, err := c.get(ctx, "/books/"+s.id)
		return books.Get("orders").Int(), err
	}
	err = c.each(ctx, "/v1/ordering/orders?sale_id="+s.id, func(gjson.Result) { orders++ })
	return orders, err
}
