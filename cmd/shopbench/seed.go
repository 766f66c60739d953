package main

import (
	"context"
	"log"
	"time"
)

// No deadline that is set to these falls due during a run.
const (
	longEnough = "30d"
	farOff     = "2999-01-01T00:00:00Z"
)

// sellOut has all of an open sale's stock won through the batch route, the
// fastest public way to make orders, and waits for them and their messages.
func (s sale) sellOut(ctx context.Context, c *contestant) error {
	if _, err := c.load(ctx, s.batchedWinners(4, 1000)); err != nil {
		return err
	}
	return c.settle(ctx)
}

// store opens the sale and sells it out, which leaves each buyer an unpaid order and a message.
func (s sale) store(ctx context.Context, c *contestant) error {
	log.Printf("storing %d orders", s.stock)
	if err := s.openWith(ctx, c, object{"pay_within": longEnough}); err != nil {
		return err
	}
	patient := *c
	patient.timeout *= time.Duration(1 + s.stock/250_000)
	return s.sellOut(ctx, &patient)
}
