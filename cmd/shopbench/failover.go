package main

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell/internal/launch"
)

// failoverScenario kills the Redis master when a quarter of a sale has gone, and
// buys on until the standby has taken over and the sale is sold out.
type failoverScenario struct {
	Stock  int           `default:"5000" help:"Units on sale."`
	Buyers int           `default:"32" help:"Requests in flight."`
	Lag    time.Duration `default:"100ms" help:"How long before the kill replication breaks; with 0 it does not."`
}

func (s *failoverScenario) Validate() error {
	if min(s.Stock, s.Buyers) < 4 {
		return errors.New("--stock and --buyers must be at least 4")
	}
	return nil
}

func (s *failoverScenario) Run(ctx context.Context, b *bench) error {
	b.underSentinel = true
	contestants := slices.DeleteFunc(append([]string{theRecipe}, b.Stacks...), func(name string) bool { return name == stackEmbedded })
	return b.race(contestants, func(name string, record recorder) error {
		return b.withFresh(name, s.Buyers, func(c *contestant) error { return s.measure(ctx, c, record) })
	})
}

func (s *failoverScenario) measure(ctx context.Context, c *contestant, record recorder) error {
	hot := sale{id: "hot", stock: s.Stock}
	if err := hot.open(ctx, c); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	group, buying := errgroup.WithContext(ctx)
	var asked, won, failed atomic.Int64
	var failedOver atomic.Bool
	failOver := sync.OnceFunc(func() {
		group.Go(func() error { defer failedOver.Store(true); return c.sentinel.FailOver(s.Lag) })
	})
	for range s.Buyers {
		group.Go(func() error {
			for buying.Err() == nil {
				last := failedOver.Load()
				answer, err := c.call(buying, http.MethodPost, hot.path()+"/reservations", object{"user_id": hot.winner(int(asked.Add(1)))})
				if err == nil {
					if won.Add(1) >= int64(s.Stock/4) {
						failOver()
					}
					continue
				} else if answer.Get("code").Str != "sold_out" {
					failed.Add(1)
				} else if last {
					return nil
				}
				time.Sleep(20 * time.Millisecond)
			}
			return buying.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := launch.Until(func(context.Context) error { return c.settle(ctx) }); err != nil {
		return err
	}
	orders, err := hot.countOrders(ctx, c)
	count := func(name string, n int64) { record(figure{name: name, alone: true}, float64(n)) }
	count("Units on sale", int64(s.Stock))
	count("Buyers told that they won", won.Load())
	count("Orders stored", orders)
	count("Requests that failed", failed.Load())
	return err
}
