package main

import (
	"context"
	"log"
)

// sellOut has all of an open sale's stock won through the batch route, the
// fastest public way to make orders, and waits for them and their messages.
func (s sale) sellOut(ctx context.Context, c *contestant) error {
	if _, err := c.load(ctx, s.batchedWinners(4, 1000)); err != nil {
		return err
	}
	return c.settle(ctx)
}

// seed fills the store with unpaid orders, one a buyer, in the sale that it returns.
func seed(ctx context.Context, c *contestant, orders int) (sale, error) {
	log.Printf("storing %d orders", orders)
	history := sale{id: "history", stock: orders, firstBuyer: 1 << 30}
	if err := history.open(ctx, c); err != nil {
		return history, err
	}
	return history, history.sellOut(ctx, c)
}
