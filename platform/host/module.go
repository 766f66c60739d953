// Package host runs modules. It knows none of them by name: a module is a value
// that says what it stores, and mounts its routes, reactions and timers.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/timer"
	"github.com/shopbell/shopbell/platform/web"
)

// Module is one part of the product.
type Module struct {
	Schema journal.Schema
	// Mount declares what the module does in a server. It must start nothing itself.
	Mount func(*Host) error
}

// Host is what the platform gives one module.
type Host struct {
	Journal *journal.Journal
	Routes  *web.Routes
	Log     *slog.Logger
	// Zone is the shop's time zone.
	Zone *time.Location

	ctx     context.Context
	service *Service
	err     error
}

// React makes the module a consumer of another's events.
func (h *Host) React(source *event.Catalog, start bus.Start, reactions ...bus.Reaction) *bus.Consumer {
	from := h.service.Journal(source.Module)
	if from == nil {
		h.err = errors.Join(h.err, fmt.Errorf("it needs the module %s", source.Module))
		return nil
	}
	c, err := h.service.Bus.Consume(h.ctx, h.Journal, from, start, reactions...)
	h.err = errors.Join(h.err, err)
	return c
}

// Backlog is how many of this module's events its slowest consumer has yet to
// take. Bulk work holds back by it, so that what is urgent is not queued behind.
func (h *Host) Backlog(ctx context.Context) (events int64, err error) {
	head := h.Journal.Mark().Position
	for _, c := range h.service.Bus.Consumers() {
		if c.Source == h.Journal {
			done, err := c.Checkpoint(ctx)
			if err != nil {
				return 0, err
			}
			events = max(events, head-done)
		}
	}
	return events, nil
}

// Go runs work beside the server. Its context ends once the last request has
// been answered, and the journals stay open until it returns.
func (h *Host) Go(work func(context.Context)) { h.service.work = append(h.service.work, work) }

// Timer fires a kind of deadline.
func Timer[K cmp.Ordered, S any](h *Host, d timer.Deadlines[K, S]) *timer.Timer {
	t := timer.New(h.Journal, h.Log, h.service.checkClock, d)
	h.service.Timers = append(h.service.Timers, t)
	h.Go(t.Run)
	return t
}

// ReadModel keeps a kind of read in memory and in Redis.
func ReadModel[T any](h *Host, d readmodel.Definition[T]) *readmodel.Model[T] {
	m := readmodel.New(h.Journal, h.service.shared, d)
	h.service.refills[h.Journal.Module] = append(h.service.refills[h.Journal.Module], m.Refill)
	return m
}
