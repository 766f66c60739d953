package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"

	"github.com/google/wire"

	"github.com/shopbell/shopbell/platform/access"
	"github.com/shopbell/shopbell/platform/bus"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/deployment"
	"github.com/shopbell/shopbell/platform/readmodel"
	"github.com/shopbell/shopbell/platform/redis"
	"github.com/shopbell/shopbell/platform/subscription"
	"github.com/shopbell/shopbell/platform/timer"
	"github.com/shopbell/shopbell/platform/web"
)

// Config is the platform's settings.
type Config struct {
	Database   database.Config     `embed:""`
	Redis      redis.Config        `embed:""`
	Deployment deployment.Config   `embed:""`
	Access     access.Config       `embed:""`
	Web        web.Config          `embed:""`
	Hooks      subscription.Config `embed:""`
}

// Providers builds a Storage or a Service from a Config, modules, a clock and a logger.
var Providers = wire.NewSet(
	wire.FieldsOf(new(Config), "Database", "Redis", "Deployment", "Access", "Web", "Hooks"),
	database.Open, deployment.Load, OpenStorage,
	redis.Open, bus.New, readmodel.NewShared,
	Subscribe, access.NewGuard, web.New, NewService,
)

// Service is one replica, assembled and not yet running.
type Service struct {
	*Storage
	Deployment *deployment.Deployment
	Guard      *access.Guard
	API        *web.API
	Bus        *bus.Bus
	Timers     []*timer.Timer

	shared  *readmodel.Shared
	hooks   *subscription.Set
	refills map[string][]refill
	work    []func(context.Context)
}

// NewService mounts every module.
func NewService(ctx context.Context, storage *Storage, d *deployment.Deployment, guard *access.Guard,
	api *web.API, b *bus.Bus, shared *readmodel.Shared, hooks *subscription.Set, log *slog.Logger,
) (*Service, error) {
	s := &Service{Storage: storage, Deployment: d, Guard: guard, API: api, Bus: b, shared: shared, hooks: hooks, refills: map[string][]refill{}}
	s.work = append(s.work, b.Run, hooks.Run, func(ctx context.Context) { guard.Watch(ctx, log) })
	s.mountStatus(api.System())
	s.mountTokens(api.System())
	s.mountParked(api.System())
	s.mountMetrics(api.System())
	for i, j := range s.Journals {
		h := &Host{Journal: j, Routes: api.Module(j), Log: log.With("module", j.Module), Zone: d.Zone, ctx: ctx, service: s}
		h.Go(j.Poll)
		s.mountFeed(h)
		err := s.Modules[i].Mount(h)
		if err := errors.Join(err, h.err); err != nil {
			return nil, fmt.Errorf("%s: %w", j.Module, err)
		}
	}
	return s, nil
}

// Subscribe makes the event webhooks of a Storage.
func Subscribe(ctx context.Context, cfg subscription.Config, storage *Storage, log *slog.Logger) (*subscription.Set, error) {
	return subscription.New(cfg, storage.Journals, log)
}

// Serve runs until ctx ends. It then finishes the requests that it has accepted
// before it stops the work that they may be waiting for.
func (s *Service) Serve(ctx context.Context, listener net.Listener) error {
	for _, j := range s.Journals {
		if err := j.Renew(); err != nil {
			return err
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	for _, work := range s.work {
		running.Go(func() { work(background) })
	}
	return s.API.Serve(ctx, listener)
}
