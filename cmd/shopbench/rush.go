package main

import (
	"context"
	"errors"
	"time"

	"github.com/shopbell/shopbell/internal/load"
)

// rushScenario is a whole sale: far more buyers than units, with all that they and the winners do meanwhile.
type rushScenario struct {
	Attempts    int  `default:"200000" help:"Buyers, who each try once."`
	Stock       int  `default:"20000" help:"Units on sale."`
	PollEvery   int  `default:"4" help:"Attempts to each look at the sale's page."`
	Connections int  `default:"256" help:"Attempts in flight."`
	Followers   int  `default:"64" help:"Requests of each other kind in flight."`
	Keyed       bool `help:"Buy with idempotency keys."`
}

func (s *rushScenario) Validate() error {
	if min(s.Stock, s.PollEvery, s.Connections, s.Followers) < 1 || s.Attempts <= s.Stock {
		return errors.New("sizes and connections must be positive, and --attempts above --stock")
	}
	return nil
}

func (s *rushScenario) Run(ctx context.Context, b *bench) error {
	return b.race(b.Stacks, func(stack string, record recorder) error {
		return b.withFresh(stack, 0, func(c *contestant) error { return s.measure(ctx, c, record) })
	})
}

func (s *rushScenario) measure(ctx context.Context, c *contestant, record recorder) error {
	w := &crowd{
		sale:     sale{id: "rush", stock: s.Stock, keyed: s.Keyed},
		attempts: s.Attempts, pollEvery: s.PollEvery, buyers: s.Connections, followers: s.Followers,
	}
	if err := w.open(ctx, c); err != nil {
		return err
	}
	if err := w.run(ctx, c.client); err != nil {
		return err
	}
	answered := time.Since(w.bought.Started)
	if err := c.settleSince(ctx, w.bought.Started); err != nil {
		return err
	}
	record(figure{name: "Until every attempt is answered, in ms"}, milliseconds(w.bought.Elapsed))
	record(figure{name: "Until every request is answered, in ms"}, milliseconds(answered))
	record(figure{name: "Until settled, in ms"}, milliseconds(time.Since(w.bought.Started)))
	record(figure{name: "Attempts/s"}, w.bought.Rate())
	record(figure{name: "Requests/s of all kinds"}, float64(s.Attempts+3*s.Stock+len(w.polled.Latencies))/answered.Seconds())

	var wins, refusals load.Latencies
	for n, latency := range w.bought.Latencies {
		if w.orders[n] != "" {
			wins = append(wins, latency)
		} else {
			refusals = append(refusals, latency)
		}
	}
	kinds := []requestKind{{"Win", wins}, {"Sold out", refusals}, {"Sale page", w.polled.Latencies}}
	for _, kind := range append(kinds, w.winnersSteps()...) {
		record(figure{name: kind.name + " p50 in ms"}, milliseconds(kind.Percentile(50)))
		record(figure{name: kind.name + " p99 in ms"}, milliseconds(kind.Percentile(99)))
	}
	return w.audit(ctx, c)
}
