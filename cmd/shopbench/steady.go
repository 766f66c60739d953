package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"golang.org/x/sync/errgroup"
)

const samplesInAPeriod = 120

// steadyScenario sells at a fixed rate whatever the server does, to show whether lag, memory and latency stay level.
type steadyScenario struct {
	Duration    time.Duration `default:"5m" help:"How long it goes on: a whole number of periods."`
	Period      time.Duration `default:"1m" help:"What one column covers."`
	Rate        int           `default:"2000" help:"Purchases a second. Each is followed by a wait for the order, a payment and an inbox page."`
	Connections int           `default:"256" help:"The most requests of each kind in flight."`
	Keyed       bool          `help:"Buy with idempotency keys."`
}

func (s *steadyScenario) Validate() error {
	if min(s.Rate, s.Connections) < 1 || s.Period < time.Second || s.Duration < s.Period || s.Duration%s.Period != 0 {
		return errors.New("--rate and --connections must be positive, --period at least 1s, and --duration a multiple of it")
	}
	return nil
}

func (s *steadyScenario) Run(ctx context.Context, b *bench) error {
	return b.tableForEachStack(func(stack string, figures *table) (err error) {
		for round := 0; round < b.rounds(1) && err == nil; round++ {
			err = b.withFresh(stack, 0, func(c *contestant) error { return s.measure(ctx, c, figures) })
		}
		return err
	})
}

func (s *steadyScenario) periods() int { return int(s.Duration / s.Period) }

func (s *steadyScenario) heading(period int) string {
	return fmt.Sprint("To ", time.Duration(period+1)*s.Period)
}

func (s *steadyScenario) measure(ctx context.Context, c *contestant, figures *table) error {
	each := int(float64(s.Rate) * s.Period.Seconds())
	connections := min(s.Connections, s.Rate) // the server closes one that stays idle
	w := &crowd{sale: sale{id: "steady", stock: each * s.periods(), keyed: s.Keyed}, rate: float64(s.Rate), buyers: connections, followers: connections}
	w.attempts = w.stock
	if err := w.open(ctx, c); err != nil {
		return err
	}
	patient := c.client
	patient.timeout += s.Duration
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return w.run(running, patient) })
	group.Go(func() error { return s.watch(running, c, w, figures) })
	if err := group.Wait(); err != nil {
		return err
	}
	if err := c.settle(ctx); err != nil {
		return err
	}
	overrun := time.Since(w.bought.Started) - s.Duration

	for _, kind := range append([]requestKind{{"Win", w.bought.Latencies}}, w.winnersSteps()...) {
		for period := range s.periods() {
			p99 := kind.Latencies[period*each : (period+1)*each].Percentile(99)
			figures.column(s.heading(period))(figure{name: kind.name + " p99 in ms"}, milliseconds(p99))
		}
	}
	figures.column(s.heading(s.periods()-1))(figure{name: "Settled after the end, in ms"}, milliseconds(overrun))
	return w.audit(ctx, c)
}

// watch samples what would grow if the server could not keep up.
func (s *steadyScenario) watch(ctx context.Context, c *contestant, w *crowd, figures *table) error {
	began, tick := time.Now(), time.Tick(s.Period/samplesInAPeriod)
	for period := range s.periods() {
		var lags []float64
		var mostLag, mostBacklog, mostMemory float64
		for len(lags) == 0 || time.Since(began) < time.Duration(period+1)*s.Period {
			<-tick
			status, statusErr := c.get(ctx, "/v1/status")
			resident, _, memoryErr := memory(c.server.Pid())
			if err := errors.Join(statusErr, memoryErr); err != nil {
				return err
			}
			var lag float64
			for _, consumer := range status.Get("consumers.#.lag").Array() {
				lag += consumer.Num
			}
			lags = append(lags, lag)
			mostLag, mostBacklog, mostMemory = max(mostLag, lag), max(mostBacklog, float64(w.backlog())), max(mostMemory, resident)
		}
		log.Printf("%s: lag up to %.0f events, %.0f MB", s.heading(period), mostLag, mostMemory)
		record := figures.column(s.heading(period))
		record(figure{name: "Lag of all consumers in events, median"}, median(lags))
		record(figure{name: "Lag of all consumers in events, most"}, mostLag)
		record(figure{name: "Winners waiting for a connection, most"}, mostBacklog)
		record(figure{name: "Resident MB, most"}, mostMemory)
	}
	return nil
}
