package main

import (
	"context"
	"errors"
	"time"

	"github.com/dustin/go-humanize"
)

// ordersScenario times ordering's routes on a new store and on a full one, and a mass expiry.
type ordersScenario struct {
	Requests    int           `default:"3000" help:"Requests to each route."`
	Stored      int           `default:"1000000" help:"Orders stored before the routes are timed again; 0 leaves the routes out."`
	Expiring    int           `default:"100000" help:"Orders that fall due together; 0 leaves that out."`
	ExpireAfter time.Duration `default:"20s" help:"Their time to pay, which must be enough to place them all."`
	Connections int           `default:"64" help:"Requests in flight."`
}

func (s *ordersScenario) Validate() error {
	if min(s.Requests, s.Connections) < 1 || min(s.Stored, s.Expiring) < 0 || s.ExpireAfter <= 0 {
		return errors.New("--requests, --connections and --expire-after must be positive, and no size negative")
	}
	return nil
}

func (s *ordersScenario) Run(ctx context.Context, b *bench) error {
	return b.race(b.Stacks, func(stack string, record recorder) (err error) {
		if s.Stored > 0 {
			err = b.withFresh(stack, s.Connections, func(c *contestant) error { return s.routes(ctx, c, record) })
		}
		if s.Expiring > 0 && err == nil {
			err = b.withFresh(stack, s.Connections, func(c *contestant) error { return s.expiry(ctx, c, record) })
		}
		return err
	})
}

func (s *ordersScenario) routes(ctx context.Context, c *contestant, record recorder) error {
	var names []string
	rates := map[string][]float64{}
	measure := func(name string, rate float64) {
		if rates[name] = append(rates[name], rate); len(rates[name]) == 1 {
			names = append(names, name)
		}
	}
	tour := func(name string, requests int, measure func(string, float64)) error {
		return (&orderTour{ctx: ctx, c: c, name: name, requests: requests, connections: s.Connections, measure: measure}).run()
	}
	if err := tour("warm-up", min(s.Requests, 200), func(string, float64) {}); err != nil {
		return err
	}
	if err := tour("new", s.Requests, measure); err != nil {
		return err
	}
	if _, err := seed(ctx, c, s.Stored); err != nil {
		return err
	}
	if err := tour("full", s.Requests, measure); err != nil {
		return err
	}
	for _, name := range names {
		record(figure{name: name + ", new store"}, rates[name][0])
		record(figure{name: name + ", " + humanize.Comma(int64(s.Stored)) + " stored"}, rates[name][1])
	}
	return nil
}
