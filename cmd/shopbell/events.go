package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/journal"
)

type events struct {
	List  eventsList  `cmd:"" default:"withargs" help:"List, filter and follow events, oldest first (the default)."`
	Trace eventsTrace `cmd:"" help:"Show one purchase or send through all modules."`
	State eventsState `cmd:"" help:"Show an order, a sale or the like as it was at a time or position."`
	Types eventsTypes `cmd:"" help:"List the event types."`
}

func (*events) Help() string {
	return `Examples:

	shopbell events ordering --type order.paid --since 1h
	shopbell events --follow --since 0s --json
	shopbell events trace o_1k3f9x2m4a7q
	shopbell events state seckill spring --at 2030-03-01T10:00:05Z`
}

// moment is a time, or a span that has passed since.
type moment clock.Time

func (m *moment) UnmarshalText(text []byte) error {
	var ago clock.Duration
	if ago.UnmarshalText(text) == nil {
		*m = moment(clock.System().Add(-ago))
	} else if (*clock.Time)(m).UnmarshalText(text) != nil {
		return errors.New("expected a time such as 2030-01-02T15:04:05Z, or how long ago, such as 15m")
	}
	return nil
}

type eventsTrace struct {
	ID    string     `arg:"" help:"A correlation id, or the id of an order, a reservation, a notification or a message."`
	JSON  bool       `help:"Print JSON Lines."`
	Store storeFlags `embed:""`
}

func (t *eventsTrace) Run(ctx context.Context, log *slog.Logger) error {
	return withStorage(ctx, t.Store.config(), log, func(s *host.Storage) error {
		list := eventsList{JSON: t.JSON}
		for _, f := range []journal.Filter{{Stream: t.ID, Limit: 1}, {Correlation: id.Parse(t.ID), Limit: 1}} {
			for _, j := range s.Journals {
				if f.Stream == "" && f.Correlation == 0 {
					break
				} else if first, err := j.Read(ctx, f); err != nil {
					return err
				} else if len(first) > 0 {
					list.CorrelationID = first[0].Correlation
					return list.print(ctx, s)
				}
			}
		}
		return finding{fmt.Errorf("no event is about %q", t.ID)}
	})
}

type eventsState struct {
	Module   string     `arg:""`
	ID       string     `arg:"" help:"Such as an order's or a sale's."`
	At       moment     `placeholder:"TIME" help:"A time, or how long ago; now if not given."`
	Position *int64     `placeholder:"N" help:"The last event of the module's log that counts."`
	Store    storeFlags `embed:""`
}

func (e *eventsState) Run(ctx context.Context, log *slog.Logger) error {
	return withStorage(ctx, e.Store.config(), log, func(s *host.Storage) error {
		chosen, err := s.Choose(e.Module)
		if err != nil {
			return err
		}
		c, err := chosen[0].Condition(ctx)
		if err != nil {
			return err
		}
		if e.Position == nil {
			e.Position = &c.Position
		} else if *e.Position < 1 || *e.Position > c.Position {
			return fmt.Errorf("--position: the log of %s runs from 1 to %d", e.Module, c.Position)
		}
		past, err := chosen[0].AsOf(ctx, e.ID, *e.Position, clock.Time(e.At))
		if err != nil {
			return err
		} else if len(past.Rows) == 0 {
			return finding{fmt.Errorf("%s had no %q at that point", e.Module, e.ID)}
		}
		defer fmt.Println()
		return json.MarshalWrite(os.Stdout, past, json.Deterministic(true), jsontext.WithIndent("  "))
	})
}

type eventsTypes struct {
	Store storeFlags `embed:""`
}

func (e *eventsTypes) Run() error {
	for _, m := range shopbell.Modules(e.Store.config()) {
		for _, t := range m.Schema.Events.Types {
			fmt.Printf("%-13s %-30s version %d\n", m.Schema.Events.Module, t.Name, t.Version)
		}
	}
	return nil
}
