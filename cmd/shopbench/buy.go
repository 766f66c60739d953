package main

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/shopbell/shopbell/internal/load"
)

const (
	soldOutRate   = "Sold-out answers/s"
	winRate       = "Durable wins/s"
	completedRate = "Completed purchases/s"
	warmUpWins    = 2000
)

// buyScenario sells out one hot sale, waits for the orders and messages, then turns latecomers away.
type buyScenario struct {
	Wins        int      `default:"50000" help:"Units on sale."`
	SoldOut     int      `default:"100000" help:"Requests after the stock has gone."`
	Connections int      `default:"256" help:"Requests in flight."`
	Keys        []string `default:"without,with" enum:"without,with" help:"Buy without idempotency keys, with them, or both."`
	Only        string   `default:"" enum:",recipe,embedded,postgres,mariadb" placeholder:"NAME" help:"Run one contestant alone: the recipe or a stack."`

	Batch            bool `help:"Also measure the batch route."`
	BatchSize        int  `default:"100" help:"Purchases in a batch."`
	BatchConnections int  `default:"16" help:"Batches in flight."`
}

func (s *buyScenario) Validate() error {
	if min(s.Wins, s.SoldOut, s.Connections, s.BatchSize, s.BatchConnections) < 1 {
		return errors.New("sizes and connections must be positive")
	}
	return nil
}

func (s *buyScenario) Run(ctx context.Context, b *bench) error {
	contestants := append([]string{theRecipe}, b.Stacks...)
	if s.Only != "" {
		contestants = []string{s.Only}
	}
	return b.race(contestants, func(name string, record recorder) error {
		heats := []heat{s.single}
		if s.Batch && name != theRecipe {
			heats = append(heats, s.batched)
		}
		for _, keys := range s.Keys {
			for _, measure := range heats {
				err := b.withFresh(name, s.Connections, func(c *contestant) error {
					return s.run(ctx, c, keys == "with", measure, record)
				})
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// heat sells all of an open sale and leaves the contestant settled. Each has fresh stores.
type heat func(context.Context, *contestant, sale, recorder) error

func (s *buyScenario) run(ctx context.Context, c *contestant, keyed bool, measure heat, record recorder) error {
	warmUp := sale{id: "warm-up", stock: min(warmUpWins, s.Wins), firstBuyer: s.Wins + s.SoldOut, keyed: keyed}
	if err := warmUp.open(ctx, c); err != nil {
		return err
	}
	if _, _, err := s.sell(ctx, c, warmUp.winners(s.Connections)); err != nil {
		return err
	}
	if _, err := c.load(ctx, warmUp.latecomers(s.Connections, warmUp.stock)); err != nil {
		return err
	}

	hot := sale{id: "hot", stock: s.Wins, keyed: keyed}
	if err := hot.open(ctx, c); err != nil {
		return err
	}
	if err := measure(ctx, c, hot, record); err != nil {
		return err
	}
	return hot.audit(ctx, c)
}

func (s *buyScenario) single(ctx context.Context, c *contestant, hot sale, record recorder) error {
	wins, completed, err := s.sell(ctx, c, hot.winners(s.Connections))
	if err != nil {
		return err
	}
	refusals, err := c.load(ctx, hot.latecomers(s.Connections, s.SoldOut))
	if err != nil {
		return err
	}
	record(figure{name: hot.label(soldOutRate)}, refusals.Rate())
	record(figure{name: hot.label(winRate)}, wins.Rate())
	record(figure{name: hot.label("Win p50 in ms")}, milliseconds(wins.Percentile(50)))
	record(figure{name: hot.label("Win p99 in ms")}, milliseconds(wins.Percentile(99)))
	record(figure{name: hot.label(completedRate)}, float64(hot.stock)/completed.Seconds())
	if c.name == theRecipe || hot.keyed {
		return nil
	}
	return s.ceiling(ctx, c, record)
}

func (s *buyScenario) batched(ctx context.Context, c *contestant, hot sale, record recorder) error {
	wins, completed, err := s.sell(ctx, c, hot.batchedWinners(s.BatchConnections, s.BatchSize))
	if err != nil {
		return err
	}
	record(figure{name: hot.label("Wins/s through the batch route, against single ones"), against: hot.label(winRate)},
		float64(hot.stock)/wins.Elapsed.Seconds())
	record(figure{name: hot.label("Completed purchases/s through the batch route"), against: hot.label(completedRate)},
		float64(hot.stock)/completed.Seconds())
	return nil
}

// ceiling measures the same server with a handler that does nothing.
func (s *buyScenario) ceiling(ctx context.Context, c *contestant, record recorder) error {
	answers, err := c.load(ctx, load.Job{
		Connections: s.Connections, Count: s.SoldOut, Check: expect(http.StatusOK, ""),
		Build: func(_ int, r *load.Request) { r.Path = append(r.Path, "/healthz"...) },
	})
	if err != nil {
		return err
	}
	record(figure{name: "Ceiling: `GET /healthz` answers/s", against: soldOutRate}, answers.Rate())
	return nil
}

// sell also gives the time from the first request until the last order and message exist.
func (s *buyScenario) sell(ctx context.Context, c *contestant, winners load.Job) (load.Result, time.Duration, error) {
	wins, err := c.load(ctx, winners)
	if err == nil {
		err = c.settleSince(ctx, wins.Started)
	}
	return wins, time.Since(wins.Started), err
}

func (s sale) label(name string) string {
	if s.keyed {
		return name + ", keyed"
	}
	return name
}
