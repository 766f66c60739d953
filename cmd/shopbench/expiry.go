package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/shopbell/shopbell/platform/clock"
)

const orderingPath = "/v1/ordering"

// expiryScenario lets a whole sale's orders fall due while the server is stopped. Were
// it running, they would close one by one, only as fast as they were placed.
type expiryScenario struct {
	Expiring    int           `default:"100000" help:"Orders that fall due together."`
	ExpireAfter time.Duration `default:"20s" help:"Their time to pay, which must be enough to place them all."`
}

func (s *expiryScenario) Validate() error {
	if s.Expiring < 1 || s.ExpireAfter <= 0 {
		return errors.New("--expiring and --expire-after must be positive")
	}
	return nil
}

func (s *expiryScenario) Run(ctx context.Context, b *bench) error {
	return b.race(b.Stacks, func(stack string, record recorder) error {
		return b.withFresh(stack, 0, func(c *contestant) error { return s.measure(ctx, c, record) })
	})
}

func (s *expiryScenario) measure(ctx context.Context, c *contestant, record recorder) error {
	unpaid := sale{id: "unpaid", stock: s.Expiring}
	if err := unpaid.openWith(ctx, c, object{"pay_within": s.ExpireAfter.String(), "pay_grace": "0s"}); err != nil {
		return err
	}
	began := time.Now()
	if err := unpaid.sellOut(ctx, c); err != nil {
		return err
	}
	if err := c.server.Stop(); err != nil {
		return err
	}
	if took := time.Since(began); took > s.ExpireAfter {
		return fmt.Errorf("placing the orders took %s; raise --expire-after above that", took.Round(time.Second))
	}
	log.Printf("waiting %s for them to fall due", s.ExpireAfter)
	if err := clock.Pause(ctx, s.ExpireAfter); err != nil {
		return err
	}
	if err := c.server.Start(); err != nil {
		return err
	}

	// The log is new, so it holds an event to place each order and then one to close each.
	if err := c.awaitOrdering(ctx, 2*s.Expiring); err != nil {
		return err
	}
	closed := time.Now()
	if err := c.settle(ctx); err != nil {
		return err
	}
	settled := time.Now()
	first, err := c.get(ctx, fmt.Sprintf("%s/events?limit=1&after=%d", orderingPath, s.Expiring))
	if err != nil {
		return err
	} else if first.Get("items.0.type").Str != "order.closed" {
		return fmt.Errorf("want the first order.closed, got %s", first.Raw)
	}
	started := first.Get("items.0.at").Time()
	record(figure{name: "Due orders closed a second"}, float64(s.Expiring)/closed.Sub(started).Seconds())
	record(figure{name: "Due orders closed, restocked and told a second"}, float64(s.Expiring)/settled.Sub(started).Seconds())
	board, err := c.get(ctx, unpaid.path())
	return errors.Join(err, wantCounts(board.Get("items.0"), map[string]int{"available": s.Expiring, "held": 0}))
}

func (c *client) awaitOrdering(ctx context.Context, position int) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	for ; ; time.Sleep(10 * time.Millisecond) {
		page, err := c.get(ctx, fmt.Sprintf("%s/events?limit=1&after=%d", orderingPath, position-1))
		if err != nil || page.Get("items.0").Exists() {
			return err
		}
	}
}
