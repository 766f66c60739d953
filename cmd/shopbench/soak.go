package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/shopbell/shopbell/internal/load"
)

// soakScenario brings ever new users to the embedded default. Each buys, and looks at their inbox.
type soakScenario struct {
	Users int `default:"1000000" help:"Distinct users."`
	Sales int `default:"10" help:"Sales that they come in; memory is read after each."`
	CapMB int `default:"2048" help:"Fail if the resident memory ever passes this."`
}

func (s *soakScenario) Validate() error {
	if s.Sales < 1 || s.Users < s.Sales {
		return errors.New("there must be a sale, and a user for each")
	}
	return nil
}

func (s *soakScenario) Run(ctx context.Context, b *bench) error {
	return b.race([]string{stackEmbedded}, func(name string, record recorder) error {
		return b.withFresh(name, 0, func(c *contestant) error { return s.measure(ctx, c, record) })
	})
}

func (s *soakScenario) measure(ctx context.Context, c *contestant, record recorder) error {
	var wave sale
	for n := range s.Sales {
		wave = sale{id: fmt.Sprint("wave-", n), stock: s.Users / s.Sales, firstBuyer: n * (s.Users / s.Sales)}
		if err := s.visit(ctx, c, wave); err != nil {
			return err
		}
		if err := s.weigh(c, "after "+humanize.Comma(int64(wave.firstBuyer+wave.stock))+" users", record); err != nil {
			return err
		}
	}
	for _, end := range []struct {
		name string
		do   func() error
	}{{"a crash", c.server.Kill}, {"a stop", c.server.Stop}} {
		if err := end.do(); err != nil {
			return err
		}
		began := time.Now()
		if err := c.server.Start(); err != nil {
			return err
		}
		record(figure{name: "Start in ms, after " + end.name}, milliseconds(time.Since(began)))
	}
	return errors.Join(s.weigh(c, "after a start", record), wave.auditStock(ctx, c), wave.auditInboxes(ctx, c))
}

func (s *soakScenario) visit(ctx context.Context, c *contestant, wave sale) error {
	if err := wave.open(ctx, c); err != nil {
		return err
	}
	if err := wave.sellOut(ctx, c); err != nil {
		return err
	}
	if _, err := c.load(ctx, wave.latecomers(64, min(wave.stock, 1000))); err != nil {
		return err
	}
	_, err := c.load(ctx, load.Job{
		Connections: 64, Count: wave.stock, Check: expect(http.StatusOK, `"unread":1`),
		Build: func(n int, r *load.Request) {
			r.Path = append(appendBuyer(append(r.Path, "/v1/inbox/users/"...), wave.firstBuyer+n), "/unread"...)
		},
	})
	return err
}

func (s *soakScenario) weigh(c *contestant, when string, record recorder) error {
	now, peak, err := memory(c.server.Pid())
	if err != nil {
		return err
	}
	record(figure{name: "Resident MB " + when}, now)
	if peak > float64(s.CapMB) {
		return fmt.Errorf("memory reached %.0f MB %s", peak, when)
	}
	return nil
}
